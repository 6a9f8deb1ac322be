//! The spellings and precedences of Java, where they are not those of C++.

use passmill_framework::emit::{Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, Misuse, Primitive, container_name, element_type, type_of};

use super::api::{holds_collection, is_collection, primitive};
use super::saving::has_unstable_hash;
use super::types::has_fields;
use crate::cxx::spellings::{COMPARISON, PREFIX, SUM, operator};

pub const CAST: Level = PREFIX;

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    // A shift is looser than a sum and tighter than a comparison, but reads best in brackets.
    let shift = |text| Pattern::operator(COMPARISON, text).bracketing_below(PREFIX);
    Some(match expr.view() {
        Binary(op, _, right) if op.is_comparison() => {
            return compare(op, type_of(right)).or_else(|| operator(expr));
        }
        Bits(BitOp::ShiftLeft, ..) => shift("$0 << $1"),
        Bits(BitOp::ShiftRight, ..) => shift("$0 >>> $1"),
        Widen(_) => Pattern::right(CAST, "(long) $0"),
        UnitAt(..) => Pattern::operator(CAST, "(int) $0.charAt($1)"),
        Convert(from, to) if (type_of(from), to) == (long_type(), int_type()) => {
            Pattern::right(CAST, "(int) $0")
        }
        Builtin(primitive, _) => builtin(primitive)?,
        IsPresent(_) => Pattern::operator(COMPARISON, "$0 != null"),
        HashOf(value) if type_of(value) == string_type() => Pattern::operator(CAST, "(long) $0.hashCode()"),
        HashOf(value) if let HandleType(_) = type_of(value).view() => Pattern::atom("$S.hashOf($0)"),
        HashOf(value) if has_unstable_hash(type_of(value)) => Pattern::atom("hashNative($0)"),
        HashOf(_) => Pattern::operator(CAST, "(long) java.util.Objects.hashCode($0)"),
        Long(value) if value < 0 => Pattern::operator(PREFIX, "$NL"),
        Float(value) if value.is_finite() && value.is_sign_negative() => Pattern::operator(PREFIX, "$Nf"),
        Double(value) if value.is_finite() && value.is_sign_negative() => Pattern::operator(PREFIX, "$N"),
        // Were it an atom, an index after it would read as a second dimension.
        NewArray(_, ty) if starts_as_default(element_type(ty)) && !may_be_generic(element_type(ty)) => {
            Pattern::operator(CAST, "new $E[$0]")
        }
        _ => return atom(expr).map(Pattern::atom).or_else(|| operator(expr)),
    })
}

/// A String's own positions count UTF-16 units.
fn builtin(primitive: Primitive) -> Option<Pattern<'static>> {
    Some(match primitive {
        Primitive::Concat => Pattern::left(SUM, "$0 + $1"),
        Primitive::Length => Pattern::atom("codePointLength($0)"),
        Primitive::Substring => Pattern::atom("codePointSlice($0, $1, $2)"),
        Primitive::StartsWith => Pattern::atom("$0.startsWith($1)"),
        Primitive::EndsWith => Pattern::atom("$0.endsWith($1)"),
        Primitive::Contains => Pattern::atom("$0.contains($1)"),
        Primitive::AsciiLower => Pattern::atom("toAsciiLower($0)"),
        Primitive::CodePoints => Pattern::atom("codePointsOf($0)"),
        Primitive::Character => Pattern::atom("Character.toString($0)"),
        Primitive::DoubleOfLong | Primitive::DoubleOfFloat => Pattern::right(CAST, "(double) $0"),
        Primitive::FloatOfDouble => Pattern::right(CAST, "(float) $0"),
        Primitive::LongOfDouble => Pattern::right(CAST, "(long) $0"),
        _ => return None,
    })
}

/// Whether a new array is full of its default.
pub fn starts_as_default(ty: Type) -> bool {
    primitive(ty).is_some() || matches!(ty.view(), HandleType(_) | OptionType(_))
}

/// `new` makes no array of a generic type.
fn may_be_generic(ty: Type) -> bool {
    matches!(ty.view(), OptionType(held) if matches!(held.view(), CollectionType(..) | NativeType(_)))
}

fn compare(op: BinOp, ty: Type) -> Option<Pattern<'static>> {
    let choose = |[equal, unequal, less, at_most, greater, at_least]: [&'static str; 6]| match op {
        BinOp::Eq => Pattern::atom(equal),
        BinOp::Ne => Pattern::operator(PREFIX, unequal),
        BinOp::Lt => Pattern::operator(COMPARISON, less),
        BinOp::Le => Pattern::operator(COMPARISON, at_most),
        BinOp::Gt => Pattern::operator(COMPARISON, greater),
        _ => Pattern::operator(COMPARISON, at_least),
    };
    match ty.view() {
        StringType => Some(choose([
            "$0.equals($1)",
            "!$0.equals($1)",
            "compareText($0, $1) < 0",
            "compareText($0, $1) <= 0",
            "compareText($0, $1) > 0",
            "compareText($0, $1) >= 0",
        ])),
        NativeType(_) if primitive(ty).is_none() => Some(choose([
            "java.util.Objects.equals($0, $1)",
            "!java.util.Objects.equals($0, $1)",
            "compareNative($0, $1) < 0",
            "compareNative($0, $1) <= 0",
            "compareNative($0, $1) > 0",
            "compareNative($0, $1) >= 0",
        ])),
        _ => None,
    }
}

fn atom(expr: Expr) -> Option<&'static str> {
    Some(match expr.view() {
        Long(_) => "$NL",
        Float(value) if value.is_nan() => "Float.NaN",
        Float(f32::INFINITY) => "Float.POSITIVE_INFINITY",
        Float(f32::NEG_INFINITY) => "Float.NEGATIVE_INFINITY",
        Float(_) => "$Nf",
        Double(value) if value.is_nan() => "Double.NaN",
        Double(f64::INFINITY) => "Double.POSITIVE_INFINITY",
        Double(f64::NEG_INFINITY) => "Double.NEGATIVE_INFINITY",
        Double(_) => "$N",
        Filled(_) => "$0",
        EnumCase(..) => "$T.$N",
        Zero(ty) if is_collection(ty) || container_name(ty).is_some() => "new $T()",
        Zero(_) => "null",
        Deref(_, ty) if has_fields(ty) => "$0.value()",
        Element(xs, _) if is_collection(type_of(xs)) => "$0.get($1)",
        Length(xs) if is_collection(type_of(xs)) => "$0.size()",
        Length(_) => "$0.length",
        NewArray(_, ty) if may_be_generic(element_type(ty)) => "arrayOf($0, ($E) null)",
        NewArray(_, ty) if holds_collection(element_type(ty)) => "arrayOfNew($0, () -> $Z)",
        NewArray(..) => "arrayOf($0, $Z)",
        Extended(array, _) if starts_as_default(element_type(type_of(array))) => {
            "java.util.Arrays.copyOf($0, $1)"
        }
        Extended(..) => "extended($0, $1, () -> $Z)",
        Duplicate(_) => "new $T($0)",
        TrailingZeros(value) if type_of(value) == int_type() => "Integer.numberOfTrailingZeros($0)",
        TrailingZeros(_) => "Long.numberOfTrailingZeros($0)",
        Convert(from, to) => match type_of(from).view() {
            EnumType(_) => "$0.ordinal()",
            FloatType => "Float.floatToRawIntBits($0)",
            _ if to == float_type() => "Float.intBitsToFloat($0)",
            DoubleType => "Double.doubleToRawLongBits($0)",
            _ if to == double_type() => "Double.longBitsToDouble($0)",
            _ => "$0",
        },
        ReadLong => "readLong()",
        Entropy => "new java.security.SecureRandom().nextLong()",
        UnitCount(_) => "$0.length()",
        _ => return None,
    })
}

pub fn stmt(stmt: Stmt) -> &'static str {
    match stmt.view() {
        Bind(_, value, _) | Declare(_, value, _) => match value.view() {
            Zero(ty) if is_collection(ty) => "var $N = $0;",
            MakeTuple(_) | MakeRecord(_) | Duplicate(_) => "var $N = $0;",
            _ => "$T $N = $0;",
        },
        Insert(..) => "$0.add($1);",
        DeleteBack(xs) if primitive(element_type(type_of(xs))).is_some() => "$0.removeLast();",
        DeleteBack(_) => "removeLastOf($0);",
        ForEach(..) => "for ($T $N : $0) {\n$B\n}",
        Prefetch(place) if let HandleType(_) = type_of(place).view() => "prefetchHandle($0);",
        Prefetch(_) => "prefetch($0);",
        Print(_) => "TRACE_OUTPUT.print($0);",
        Fail(_) => "throw new IllegalArgumentException($0);",
        Refuse(Misuse::ChangedInCallback) => "throw new java.util.ConcurrentModificationException($0);",
        Refuse(Misuse::Interrupted) => "throw new java.lang.IllegalStateException($0);",
        _ => crate::cxx::spellings::stmt(stmt),
    }
}
