//! The spellings and precedences of Rust.

use passmill_framework::emit::Pattern;
use passmill_ir::analysis::is_lvalue;
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, Primitive, element_type, is_floating, type_of};

use super::values::{Variables, extreme, is_lent, or_else};
use crate::cxx::spellings::{AND, SUM, operator};
pub use crate::cxx::spellings::{COMPARISON, PREFIX};
use crate::emitter::is_integer;
use crate::emitter::unspelled;

/// The standard library implements its traits for no longer tuples.
const LONGEST_TUPLE: usize = 12;

/// Whether the type is one of Rust's own tuples, rather than a struct.
pub fn is_native_tuple(ty: Type) -> bool {
    matches!(ty.view(), TupleType(parts) if parts.len() <= LONGEST_TUPLE)
}

/// The Int literal with which an operation starts, if it would leave the type open.
pub fn needs_suffix(expr: Expr) -> Option<i32> {
    match expr.view() {
        Binary(op, ..) if op.is_comparison() => None,
        Binary(_, first, _) | Bits(_, first, _) | Convert(first, _) | TrailingZeros(first) => {
            if let Int(literal) = first.view() { Some(literal) } else { None }
        }
        _ => None,
    }
}

/// Whether a choice is an `i32::from`, a `min`, a `max` or an `unwrap_or`, and no `if`.
pub fn is_spelled_as_call(choice: Expr) -> bool {
    extreme(choice).is_some()
        || or_else(choice).is_some()
        || matches!(choice.view(), Cond(_, yes, no) if (yes, no) == (int(1), int(0)))
}

/// The spelling and the last operand of an assignment such as `x |= y`.
pub fn compound(place: Expr, value: Expr) -> Option<(&'static str, Expr)> {
    let (spelling, commutes, a, b) = match value.view() {
        Binary(BinOp::Add, a, b) if !is_integer(a) => ("$0 += $1;", true, a, b),
        Binary(BinOp::Sub, a, b) if !is_integer(a) => ("$0 -= $1;", false, a, b),
        Binary(BinOp::Mul, a, b) if !is_integer(a) => ("$0 *= $1;", true, a, b),
        Unwrapped(BinOp::Add, a, b) => ("$0 += $1;", true, a, b),
        Unwrapped(BinOp::Sub, a, b) => ("$0 -= $1;", false, a, b),
        Unwrapped(BinOp::Mul, a, b) => ("$0 *= $1;", true, a, b),
        Binary(BinOp::Div, a, b) | Unwrapped(BinOp::Div, a, b) => ("$0 /= $1;", false, a, b),
        Binary(BinOp::Rem, a, b) => ("$0 %= $1;", false, a, b),
        Bits(BitOp::And, a, b) => ("$0 &= $1;", true, a, b),
        Bits(BitOp::Or, a, b) => ("$0 |= $1;", true, a, b),
        Bits(BitOp::Xor, a, b) => ("$0 ^= $1;", true, a, b),
        Bits(BitOp::ShiftLeft, a, b) => ("$0 <<= $1;", false, a, b),
        _ => return None,
    };
    match place.view() {
        Element(array, _) if type_of(array) == array_type(byte_type()) => None,
        _ if a == place => Some((spelling, b)),
        _ => (commutes && b == place).then_some((spelling, a)),
    }
}

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    let cast = |text| Some(Pattern::operator(SUM, text).bracketing_below(PREFIX));
    let is_cast = |value: Expr| match value.view() {
        Builtin(primitive, _) => {
            primitive == Primitive::Length
                || primitive.is_conversion() && primitive != Primitive::DoubleOfFloat
        }
        Convert(_, to) => !is_floating(to),
        other => matches!(other, Length(_) | UnitCount(_) | TrailingZeros(_)),
    };
    let is_literal = |value: Expr| matches!(value.view(), Int(0..));
    Some(Pattern::atom(match expr.view() {
        Long(i64::MIN) => "i64::MIN",
        Long(i64::MAX) => "i64::MAX",
        Long(value) if value < 0 => return Some(Pattern::operator(PREFIX, "$N_i64")),
        Long(_) => "$N_i64",
        Float(value) if value.is_nan() => "f32::NAN",
        Float(f32::INFINITY) => "f32::INFINITY",
        Float(f32::NEG_INFINITY) => "f32::NEG_INFINITY",
        Float(value) if value.is_sign_negative() => return Some(Pattern::operator(PREFIX, "$N_f32")),
        Float(_) => "$N_f32",
        Double(value) if value.is_nan() => "f64::NAN",
        Double(f64::INFINITY) => "f64::INFINITY",
        Double(f64::NEG_INFINITY) => "f64::NEG_INFINITY",
        Double(value) if value.is_sign_negative() => return Some(Pattern::operator(PREFIX, "$N_f64")),
        Double(_) => "$N_f64",
        Filled(_) => "Some($0)",
        IsPresent(_) => "$0.is_some()",
        Contents(_) => "$0.unwrap()",
        Builtin(primitive, _) => match primitive {
            Primitive::Length => return cast("$0.chars().count() as i32"),
            Primitive::Substring => "text_slice($0, $1, $2)",
            Primitive::StartsWith => "$0.starts_with($1)",
            Primitive::EndsWith => "$0.ends_with($1)",
            Primitive::Contains => "$0.contains($1)",
            Primitive::AsciiLower => "$0.to_ascii_lowercase()",
            Primitive::CodePoints => "text_code_points($0)",
            Primitive::Character => "text_of_code_point($0)",
            Primitive::DoubleOfFloat => "f64::from($0)",
            Primitive::DoubleOfLong | Primitive::FloatOfDouble | Primitive::LongOfDouble => {
                return cast("$0 as $T");
            }
            _ => return None,
        },
        EnumCase(..) => "$T::$N",
        StateVar(..) => "self.$N",
        Zero(ty) => match ty.view() {
            HandleType(_) => "$T::NULL",
            CollectionType(..) | ArrayType(_) => "Vec::<$E>::new()",
            OptionType(_) => "None",
            NativeType(_) => "<$T>::default()",
            _ => "$T::default()",
        },
        MakeTuple(_) if is_native_tuple(type_of(expr)) => "($*)",
        Negate(operand) if is_integer(operand) => "$0.wrapping_neg()",
        Binary(BinOp::Add, _, right) if is_integer(right) => "$0.wrapping_add($1)",
        Binary(BinOp::Sub, _, right) if is_integer(right) => "$0.wrapping_sub($1)",
        Binary(BinOp::Mul, _, right) if is_integer(right) => "$0.wrapping_mul($1)",
        Binary(BinOp::Ne, a, b) if a == b => "$0.is_nan()",
        Binary(BinOp::Eq, a, b) if a == b => return Some(Pattern::operator(PREFIX, "!$0.is_nan()")),
        // After a type, `<` would open its arguments.
        Binary(BinOp::Lt, left, _) if is_cast(left) => {
            return Some(Pattern::operator(COMPARISON, "($0) < $1"));
        }
        Bits(BitOp::Xor, _, ones) if matches!(ones.view(), Int(-1) | Long(-1)) => {
            return Some(Pattern::operator(PREFIX, "!$0"));
        }
        Bits(BitOp::ShiftLeft, ..) => {
            return Some(Pattern::operator(AND, "$0 << $1").bracketing_below(PREFIX));
        }
        Bits(BitOp::ShiftRight, ..) if type_of(expr) == int_type() => "shr32($0, $1)",
        Bits(BitOp::ShiftRight, ..) => "shr64($0, $1)",
        TrailingZeros(_) => return cast("$0.trailing_zeros() as i32"),
        Convert(_, to) if to == float_type() => "f32::from_bits($0 as u32)",
        Convert(_, to) if to == double_type() => "f64::from_bits($0 as u64)",
        Convert(from, _) if is_floating(type_of(from)) => return cast("$0.to_bits() as $T"),
        Convert(..) => return cast("$0 as i32"),
        Length(_) | UnitCount(_) => return cast("$0.len() as i32"),
        Matches(..) => "matches16(&$0, $1, $2)",
        CountBelow(..) => "count_below16(&$0, $1, $2)",
        Widen(_) => "i64::from($0)",
        HashOf(_) => "$0.position()",
        Deref(..) => "handles[$0]",
        Element(_, at) if !is_literal(at) => "$0[$1 as usize]",
        NewArray(_, ty) if ty == array_type(byte_type()) => "vec![0; $0 as usize]",
        NewArray(length, _) if is_literal(length) => "vec![$Z; $0]",
        NewArray(..) => "vec![$Z; $0 as usize]",
        Take(place) if matches!(place.view(), Var(..)) => "$0",
        Extended(..) => "extended($0, $1, $Z)",
        Take(_) => "std::mem::take(&mut $0)",
        ReadLong => "read_long()",
        Entropy => "entropy()",
        UnitAt(..) => "i32::from($0.as_bytes()[$1 as usize])",
        _ => return operator(expr),
    }))
}

pub fn stmt(stmt: Stmt, variables: &Variables, is_last: bool) -> &'static str {
    let is_open = |value: Expr| {
        matches!(
            value.view(),
            Int(_)
                | Zero(_)
                | Filled(_)
                | MakeTuple(_)
                | NewArray(..)
                | Pushed(..)
                | CallExtern(..)
                | Cond(..)
        ) && !(is_lent(type_of(value)) && is_lvalue(value))
            && !is_spelled_as_call(value)
    };
    match stmt.view() {
        Declare(_, value, _) if type_of(value) == object_type() => "#[allow(unused_mut)]\nlet mut $U$N = $0;",
        Bind(name, value, _) | Declare(name, value, _) => {
            match (variables.written.contains(&name), is_open(value)) {
                (true, true) => "let mut $U$N: $T = $0;",
                (true, false) => "let mut $U$N = $0;",
                (false, true) => "let $U$N: $T = $0;",
                (false, false) => "let $U$N = $0;",
            }
        }
        Assign(place, value) => compound(place, value).map_or("$0 = $1;", |(spelling, _)| spelling),
        Insert(..) => "$0.push($1);",
        DeleteBack(_) => "$0.pop();",
        ForEach(_, source, _) if is_lent(element_type(type_of(source))) => "for $U$N in $0 {\n$B\n}",
        ForEach(..) => "for &$U$N in $0 {\n$B\n}",
        ForRange(..) => "for $U$N in $0..$1 {\n$B\n}",
        While(test, _) if test == bool(true) => "loop {\n$B\n}",
        While(..) => "while $0 {\n$B\n}",
        Break => "break;",
        Return(None) => "return;",
        Return(Some(_)) if is_last => "$0",
        Return(Some(_)) => "return $0;",
        Yield(_) => "$C($0);",
        Perform(_) => "$0;",
        // Safe Rust has no prefetch, but nothing waits for this read.
        Prefetch(_) => "std::hint::black_box($0);",
        Receive(..) => "$0.$C($1|$U$N| {\n$B\n});",
        Print(_) => "print_value($0);",
        Fail(_) | Refuse(_) => "panic!($0);",
        _ => unspelled(stmt),
    }
}
