//! The spellings and precedences of RPython. Strings are UTF-8 bytes, which order as code points do.

use passmill_framework::emit::{Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, Primitive, element_type, type_of};

use crate::emitter::{
    Declarations, Narrowing, comparison, is_integer, is_mutable, is_natural, is_own_member, is_rounded,
};

pub const CHOICE: Level = 1;
pub const OR: Level = 2;
pub const AND: Level = 3;
pub const NOT: Level = 4;
pub const COMPARISON: Level = 5;
const BIT_OR: Level = 6;
const BIT_XOR: Level = 7;
const BIT_AND: Level = 8;
const SHIFT: Level = 9;
pub const SUM: Level = 10;
pub const PRODUCT: Level = 11;
pub const PREFIX: Level = 12;

pub fn expr(program: &Declarations, expr: Expr) -> Option<Pattern<'static>> {
    Some(match expr.view() {
        Cond(..) => Pattern::right(CHOICE, "$1 if $0 else $2"),
        Binary(BinOp::Or, ..) => Pattern::left(OR, "$0 or $1"),
        Binary(BinOp::And, ..) => Pattern::left(AND, "$0 and $1"),
        Not(_) => Pattern::right(NOT, "not $0"),
        IsPresent(_) => Pattern::operator(COMPARISON, "$0 is not None"),
        Builtin(Primitive::Concat, _) => Pattern::left(SUM, "$0 + $1"),
        Builtin(Primitive::Contains, _) => Pattern::operator(COMPARISON, "$0.find($1) >= 0"),
        Binary(op, _, right) if op.is_comparison() => match (op, type_of(right).view()) {
            (BinOp::Eq, HandleType(_)) => Pattern::operator(COMPARISON, "$0 is $1"),
            (BinOp::Ne, HandleType(_)) => Pattern::operator(COMPARISON, "$0 is not $1"),
            _ => Pattern::operator(COMPARISON, comparison(op)),
        },
        Bits(BitOp::Or, ..) => Pattern::left(BIT_OR, "$0 | $1"),
        Bits(BitOp::Xor, ..) => Pattern::left(BIT_XOR, "$0 ^ $1"),
        Bits(BitOp::And, ..) => Pattern::left(BIT_AND, "$0 & $1"),
        Binary(BinOp::Div, a, b) if is_natural(a) && is_natural(b) => Pattern::left(PRODUCT, "$0 // $1"),
        Negate(operand) if !is_integer(operand) => Pattern::operator(PREFIX, "-$0"),
        NewArray(_, ty) if !is_mutable(element_type(ty)) => Pattern::operator(PRODUCT, "[$Z] * $0"),
        Long(i64::MIN) => Pattern::left(SUM, "-9223372036854775807 - 1"),
        Float(f32::NEG_INFINITY) | Double(f64::NEG_INFINITY) => Pattern::operator(PREFIX, "-INFINITY"),
        _ => return atom(program, expr).map(Pattern::atom),
    })
}

pub const NARROWING: Narrowing = Narrowing {
    levels: [SHIFT, SUM, PRODUCT, PREFIX],
    masks_longs: false,
    functions: ["int32", "intmask", "float32"],
};

fn atom(program: &Declarations, expr: Expr) -> Option<&'static str> {
    Some(match expr.view() {
        Bool(true) => "True",
        Bool(false) => "False",
        Float(f32::INFINITY) | Double(f64::INFINITY) => "INFINITY",
        Double(value) if value.is_nan() => "NAN",
        Float(value) if value.is_nan() => "NAN",
        Float(value) if is_rounded(value) => "float32($N)",
        Zero(ty) => match ty.view() {
            CollectionType(..) | ArrayType(_) => "[]",
            DictType(..) => "{}",
            ObjectType | ContainerType(_) => "$T()",
            NativeType(text) if ["int", "long"].contains(&text.as_str()) => "0",
            _ => "None",
        },
        StateVar(..) => "self.$N",
        FieldOf(..) if is_own_member(expr) => "self.$N",
        Invoke(name, ..) if program.function(name).takes_object() => "self.$N($*)",
        Construct(arguments) if !arguments.is_empty() => "$T.from_state($*)",
        Binary(BinOp::Div, ..) => "quotient($0, $1)",
        Binary(BinOp::Rem, ..) => "remainder($0, $1)",
        Bits(BitOp::ShiftRight, ..) => "shr64($0, $1)",
        TrailingZeros(_) => "trailing_zeros($0)",
        Convert(from, to) => match (type_of(from).view(), to.view()) {
            (FloatType, _) => "float_to_bits($0)",
            (_, FloatType) => "bits_to_float($0)",
            (DoubleType, _) => "double_to_bits($0)",
            (_, DoubleType) => "bits_to_double($0)",
            _ => "$0",
        },
        HashOf(value) if type_of(value) == string_type() => "compute_hash($0)",
        HashOf(value) if let HandleType(_) = type_of(value).view() => "hash_handle($0)",
        HashOf(_) => "hash_object($0)",
        Deref(..) => "$0._val",
        IsHeld(_) => "$0._held",
        Admitted(given) => match type_of(given).view() {
            BoolType => "bool($0)",
            IntType => "int32($0)",
            LongType => "intmask($0)",
            FloatType => "float32(float($0))",
            DoubleType => "float($0)",
            _ => "utf8_bytes($0)",
        },
        Filled(value) => boxing(type_of(value)).unwrap_or("$0"),
        Contents(_) if boxing(type_of(expr)).is_some() => "$0.value",
        Contents(_) => "$0",
        Builtin(primitive, _) => match primitive {
            Primitive::Length => "text_length($0)",
            Primitive::Substring => "substring($0, $1, $2)",
            Primitive::StartsWith => "$0.startswith($1)",
            Primitive::EndsWith => "$0.endswith($1)",
            Primitive::AsciiLower => "ascii_lower($0)",
            Primitive::CodePoints => "code_points($0)",
            Primitive::Character => "character($0)",
            Primitive::DoubleOfLong => "float($0)",
            Primitive::DoubleOfFloat => "$0",
            Primitive::FloatOfDouble => "float32($0)",
            Primitive::LongOfDouble => "int($0)",
            _ => return None,
        },
        Length(_) | UnitCount(_) => "len($0)",
        NewArray(..) => "[$Z for _ in range($0)]",
        NewHandle(..) => "$T($0)",
        DictGet(..) => "$0.get($1, $2)",
        Duplicate(_) => "$0[:]",
        ReadLong => "console.read_long()",
        Entropy => "entropy()",
        UnitAt(..) => "ord($0[$1])",
        _ => return None,
    })
}

/// RPython cannot mix `None` with a number, so an optional one is in a box.
pub fn boxing(held: Type) -> Option<&'static str> {
    match held.view() {
        BoolType => Some("SomeBool($0)"),
        IntType | LongType | EnumType(_) => Some("SomeInt($0)"),
        FloatType | DoubleType => Some("SomeFloat($0)"),
        NativeType(text) if ["int", "long"].contains(&text.as_str()) => Some("SomeInt($0)"),
        NativeType(text) if text.as_str() == "float" => Some("SomeFloat($0)"),
        _ => None,
    }
}

pub fn stmt(program: &Declarations, stmt: Stmt) -> Option<&'static str> {
    Some(match stmt.view() {
        Insert(..) => "$0.append($1)",
        DeleteBack(_) => "$0.pop()",
        DictDelete(..) => "del $0[$1]",
        ForEach(..) => "for $N in $0:\n$B",
        ForRange(_, start, ..) if start == int(0) => "for $N in range($1):\n$B",
        ForRange(..) => "for $N in range($0, $1):\n$B",
        While(..) => "while $0:\n$B",
        Hold(_) => "$0._held = True",
        Yield(_) => "$C($0)",
        Receive(..) if program.walked(stmt).is_some() => "for $N in $0.$C($*):\n$B",
        // RPython has no closures, so the elements are gathered first.
        Receive(_, _, arguments, ..) if arguments.is_empty() => {
            "$V = []\n$0.$C($V.append)\nfor $N in $V:\n$B"
        }
        Receive(..) => "$V = []\n$0.$C($*, $V.append)\nfor $N in $V:\n$B",
        Print(value) if is_integer(value) => "console.printed.append(str($0))",
        Print(_) => "console.printed.append($0)",
        Fail(_) => "raise ValueError($0)",
        Refuse(_) => "raise RuntimeError($0)",
        _ => return None,
    })
}
