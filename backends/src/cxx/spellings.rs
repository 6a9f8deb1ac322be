//! The spellings and precedences of C++.

use passmill_framework::emit::{Level, Pattern, words};
use passmill_framework::exists;
use passmill_ir::analysis::is_lvalue;
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, BitOp, Primitive, element_type, is_floating, type_of};

use crate::emitter::functional::is_array;
use crate::emitter::{cannot_wrap, comparison, has_steady_limit, is_integer, is_natural, unspelled};

pub const CHOICE: Level = 1;
const OR: Level = 2;
pub const AND: Level = 3;
const BIT_OR: Level = 4;
const BIT_XOR: Level = 5;
const BIT_AND: Level = 6;
pub const COMPARISON: Level = 7;
pub const SUM: Level = 8;
const PRODUCT: Level = 9;
pub const PREFIX: Level = 10;

pub const REFERENCE: &str = "$Uconst $T& $N = $0;";

/// Whether a copy of the type allocates.
pub fn allocates(ty: Type) -> bool {
    exists!(ty, low { StringType => true, CollectionType(..) => true, ArrayType(_) => true })
}

/// Whether it holds a Native that may be a class, which may be dear or impossible to copy, and have no default.
pub fn holds_object(ty: Type) -> bool {
    exists!(ty, low { NativeType(text) => is_object(text.as_str()) })
}

pub fn is_object(native: &str) -> bool {
    !is_scalar(native.trim())
}

fn is_scalar(native: &str) -> bool {
    let is_number = |word: &str| {
        matches!(
            word,
            "bool" | "char" | "short" | "int" | "long" | "signed" | "unsigned" | "float" | "double"
        ) || matches!(word, "std" | "size_t")
            || word.trim_start_matches('u').starts_with("int") && word.ends_with("_t")
    };
    native.ends_with(['*', '&']) || words(native).all(is_number)
}

/// Whether the type is better referred to than copied. One that says `const` itself cannot be given another.
pub fn is_heavy(ty: Type) -> bool {
    match ty.view() {
        NativeType(text) if text.as_str().split_whitespace().next() == Some("const") => false,
        _ => allocates(ty) || holds_object(ty),
    }
}

fn has_own_string(ty: Type) -> bool {
    exists!(ty, low { stop CollectionType(..) | ArrayType(_) => false, StringType => true })
}

/// The operators as C and its heirs spell them, with the brackets for which compilers ask.
pub fn operator(expr: Expr) -> Option<Pattern<'static>> {
    let bitwise = |level, text| Pattern::left(level, text).bracketing_below(PREFIX);
    Some(match expr.view() {
        Cond(..) => Pattern::right(CHOICE, "$0 ? $1 : $2"),
        Not(_) => Pattern::operator(PREFIX, "!$0"),
        Negate(_) => Pattern::operator(PREFIX, "-$0").bracketing_below(Level::MAX),
        Binary(BinOp::Or, ..) => Pattern::left(OR, "$0 || $1").bracketing_below(COMPARISON),
        Binary(BinOp::And, ..) => Pattern::left(AND, "$0 && $1").bracketing_below(COMPARISON),
        Binary(op, left, _) | Unwrapped(op, left, _) => {
            let pattern = match op {
                BinOp::Add => Pattern::left(SUM, "$0 + $1"),
                BinOp::Sub => Pattern::left(SUM, "$0 - $1"),
                BinOp::Mul => Pattern::left(PRODUCT, "$0 * $1"),
                BinOp::Div => Pattern::left(PRODUCT, "$0 / $1"),
                BinOp::Rem => Pattern::left(PRODUCT, "$0 % $1"),
                _ => Pattern::operator(COMPARISON, comparison(op)),
            };
            if let Not(_) = left.view() { pattern.bracketing_below(PREFIX + 1) } else { pattern }
        }
        Bits(BitOp::Xor, _, ones) if ones == int(-1) || ones == long(-1) => Pattern::operator(PREFIX, "~$0"),
        Bits(BitOp::Or, ..) => bitwise(BIT_OR, "$0 | $1"),
        Bits(BitOp::Xor, ..) => bitwise(BIT_XOR, "$0 ^ $1"),
        Bits(BitOp::And, ..) => bitwise(BIT_AND, "$0 & $1"),
        _ => return None,
    })
}

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    let by_width = |int, long| if type_of(expr) == int_type() { int } else { long };
    let by_precision = |float, double| if type_of(expr) == float_type() { float } else { double };
    let is_native = |value: Expr| matches!(type_of(value).view(), NativeType(_));
    Some(Pattern::atom(match expr.view() {
        Var(..) => "$N",
        Int(i32::MIN) => "INT32_MIN",
        Long(i64::MIN) => "INT64_MIN",
        Long(i64::MAX) => "INT64_MAX",
        Long(value) if value < 0 => return Some(Pattern::operator(PREFIX, "$NLL")),
        Long(_) => "$NLL",
        Float(value) if value.is_nan() => "std::numeric_limits<float>::quiet_NaN()",
        Float(f32::INFINITY) => "std::numeric_limits<float>::infinity()",
        Float(f32::NEG_INFINITY) => "(-std::numeric_limits<float>::infinity())",
        Float(value) if value.is_sign_negative() => return Some(Pattern::operator(PREFIX, "$Nf")),
        Float(_) => "$Nf",
        Double(value) if value.is_nan() => "std::numeric_limits<double>::quiet_NaN()",
        Double(f64::INFINITY) => "std::numeric_limits<double>::infinity()",
        Double(f64::NEG_INFINITY) => "(-std::numeric_limits<double>::infinity())",
        Double(value) if value.is_sign_negative() => return Some(Pattern::operator(PREFIX, "$N")),
        Str(_) => "std::string($N)",
        Filled(_) => "$T($0)",
        IsPresent(_) => "$0.has_value()",
        Contents(_) => return Some(Pattern::operator(PREFIX, "*$0")),
        Builtin(primitive, _) => return builtin(primitive),
        Zero(ty) => match ty.view() {
            HandleType(_) => "nullptr",
            NativeType(_) => "default_of<$T>()",
            _ => "$T()",
        },
        Binary(op, _, right) if op.is_comparison() && is_native(right) => {
            return Some(native_comparison(op));
        }
        Negate(_) | Binary(..) if cannot_wrap(expr) => return operator(expr),
        // Signed overflow is undefined, so integers wrap as unsigned ones.
        Negate(operand) if is_integer(operand) => by_width("sub32(0, $0)", "sub64(0, $0)"),
        Binary(BinOp::Add, _, right) if is_integer(right) => by_width("add32($0, $1)", "add64($0, $1)"),
        Binary(BinOp::Sub, _, right) if is_integer(right) => by_width("sub32($0, $1)", "sub64($0, $1)"),
        Binary(BinOp::Mul, _, right) if is_integer(right) => by_width("mul32($0, $1)", "mul64($0, $1)"),
        Binary(BinOp::Add, ..) => by_precision("addf32($0, $1)", "addf64($0, $1)"),
        Binary(BinOp::Sub, ..) => by_precision("subf32($0, $1)", "subf64($0, $1)"),
        Binary(BinOp::Mul, ..) => by_precision("mulf32($0, $1)", "mulf64($0, $1)"),
        Binary(BinOp::Div, _, right) if !is_integer(right) => {
            by_precision("divf32($0, $1)", "divf64($0, $1)")
        }
        Bits(BitOp::ShiftLeft, ..) => by_width("shl32($0, $1)", "shl64($0, $1)"),
        Bits(BitOp::ShiftRight, value, _) if is_natural(value) => {
            return Some(Pattern::operator(AND, "$0 >> $1").bracketing_below(PREFIX));
        }
        Bits(BitOp::ShiftRight, ..) => by_width("shr32($0, $1)", "shr64($0, $1)"),
        TrailingZeros(operand) if type_of(operand) == int_type() => "trailing_zeros($0)",
        TrailingZeros(_) => "trailing_zeros64($0)",
        Convert(from, to) if is_floating(to) || is_floating(type_of(from)) => "cast_bits<$T>($0)",
        Widen(_) => "std::int64_t{$0}",
        Convert(_, to) if to == passmill_ir::any_handle() => "$0",
        Convert(..) => "static_cast<$T>($0)",
        CallExtern(..) => "static_cast<$T>($N)",
        HashOf(value) if type_of(value) == string_type() => "hash_text($0)",
        HashOf(_) => "hash_of($0)",
        Deref(..) => "$0->val",
        Element(whole, _) if is_array(whole) && is_lvalue(whole) => "$0[$1]",
        // An element of a temporary must not be referred to after it.
        Element(whole, _) if !is_lvalue(whole) && is_array(whole) => "static_cast<$T>($0[$1])",
        Element(whole, _) if !is_lvalue(whole) && is_native(expr) => "static_cast<$T>(item_at($0, $1))",
        Element(whole, _) if !is_lvalue(whole) && is_heavy(type_of(expr)) => "$T(item_at($0, $1))",
        Element(_, at) if matches!(at.view(), Int(0..)) => "$0[$1]",
        Element(..) => "item_at($0, $1)",
        Length(whole) if is_array(whole) => "$0.size()",
        Length(_) => "length_of($0)",
        NewArray(..) => "$T($0)",
        Extended(..) => "extended($0, $1)",
        Duplicate(original) if is_native(original) && is_heavy(type_of(original)) => "static_cast<$T>($0)",
        Duplicate(original) if is_heavy(type_of(original)) => "$T($0)",
        Duplicate(_) => "$0",
        Take(_) => "std::move($0)",
        Matches(..) => "matches16(&$0[$1], $2)",
        CountBelow(..) => "count_below16(&$0[$1], $2)",
        ReadLong => "read_long()",
        Entropy => "entropy()",
        UnitCount(_) => "static_cast<int>($0.size())",
        UnitAt(..) => "unit_at($0, $1)",
        _ => return operator(expr),
    }))
}

/// A string holds UTF-8.
fn builtin(primitive: Primitive) -> Option<Pattern<'static>> {
    Some(Pattern::atom(match primitive {
        Primitive::Concat => return Some(Pattern::left(SUM, "$0 + $1")),
        Primitive::Length => "text_length($0)",
        Primitive::Substring => "text_slice($0, $1, $2)",
        Primitive::StartsWith => "text_starts_with($0, $1)",
        Primitive::EndsWith => "text_ends_with($0, $1)",
        Primitive::Contains => "text_contains($0, $1)",
        Primitive::AsciiLower => "text_in_lower_case($0)",
        Primitive::CodePoints => "text_code_points($0)",
        Primitive::Character => "text_of_code_point($0)",
        Primitive::DoubleOfLong => "roundf64(static_cast<double>($0))",
        Primitive::DoubleOfFloat => "static_cast<double>($0)",
        Primitive::FloatOfDouble => "roundf32(static_cast<float>($0))",
        Primitive::LongOfDouble => "static_cast<std::int64_t>($0)",
        _ => return None,
    }))
}

/// A Native type need have only `==` and `<`, and C++17 derives no others from them.
fn native_comparison(op: BinOp) -> Pattern<'static> {
    let (level, text) = match op {
        BinOp::Ne => (PREFIX, "!($0 == $1)"),
        BinOp::Le => (PREFIX, "!($1 < $0)"),
        BinOp::Ge => (PREFIX, "!($0 < $1)"),
        BinOp::Gt => (COMPARISON, "$1 < $0"),
        _ => (COMPARISON, comparison(op)),
    };
    Pattern::operator(level, text).bracketing_below(COMPARISON + 1)
}

pub fn stmt(stmt: Stmt) -> &'static str {
    match stmt.view() {
        Bind(_, value, _) if is_lvalue(value) && is_heavy(type_of(value)) => REFERENCE,
        // A copy only guards the item from an op in the callback, which is no reason to refuse a Native.
        Bind(name, value, scope)
            if matches!(value.view(), Duplicate(_))
                && holds_object(type_of(value))
                && is_heavy(type_of(value))
                && scope == yield_(var(name, type_of(value))) =>
        {
            "const $T& $N = copy_if_possible($0);"
        }
        Bind(_, value, _) | Declare(_, value, _) => match value.view() {
            Zero(ty) if allocates(ty) => "$U$T $N;",
            NewArray(..) | Construct(_) | MakeTuple(_) | MakeRecord(_) => "$Uauto $N = $0;",
            _ => "$U$T $N = $0;",
        },
        // A string that is assigned a short one keeps its buffer.
        Assign(_, value) if value == zero(type_of(value)) && has_own_string(type_of(value)) => {
            "std::exchange($0, $1);"
        }
        Assign(..) => "$0 = $1;",
        Insert(..) => "$0.push_back($1);",
        DeleteBack(_) => "$0.pop_back();",
        ForEach(_, source, _) if is_heavy(element_type(type_of(source))) => {
            "for ($Uconst $T& $N : $0) {\n$B\n}"
        }
        ForEach(..) => "for ($U$T $N : $0) {\n$B\n}",
        ForRange(..) if has_steady_limit(stmt) => "for (int $N = $0; $N < $1; ++$N) {\n$B\n}",
        ForRange(..) => "for (int $N = $0, $V = $1; $N < $V; ++$N) {\n$B\n}",
        While(..) => "while ($0) {\n$B\n}",
        Break => "break;",
        Return(None) => "return;",
        Return(Some(_)) => "return $0;",
        Yield(_) => "$C(read_only($0));",
        Perform(_) => "$0;",
        Prefetch(_) => "prefetch(&$0);",
        Receive(_, _, arguments, ..) if arguments.is_empty() => "$0.$C([&]($U$T const& $N) {\n$B\n});",
        Receive(..) => "$0.$C($*, [&]($U$T const& $N) {\n$B\n});",
        Print(value) if is_integer(value) => "std::printf(\"%lld\", static_cast<long long>($0));",
        Print(_) => "print_text($0);",
        Fail(_) => "reject_call($0);",
        Refuse(_) => "throw std::logic_error($0);",
        _ => unspelled(stmt),
    }
}
