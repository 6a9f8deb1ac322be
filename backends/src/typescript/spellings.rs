//! The spellings and precedences of TypeScript. A Long is a `bigint`, and a case of an enum is its position.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_framework::{cases, exists};
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, BitOp, Primitive, element_type, type_of};

use super::types;
use crate::emitter::{
    Declarations, Emitter, cannot_wrap, comparison, has_steady_limit, is_natural, is_rounded,
};

const CHOICE: Level = 1;
const OR: Level = 2;
const AND: Level = 3;
const BITS: Level = 4;
/// That of `as` too.
pub const COMPARISON: Level = 5;
const SUM: Level = 6;
const PRODUCT: Level = 7;
const PREFIX: Level = 8;

pub fn expr(program: &Declarations, expr: Expr) -> Option<Pattern<'static>> {
    Some(match expr.view() {
        Cond(..) => Pattern::right(CHOICE, "$0 ? $1 : $2"),
        Binary(BinOp::Or, ..) => Pattern::left(OR, "$0 || $1"),
        Binary(BinOp::And, ..) => Pattern::left(AND, "$0 && $1"),
        Binary(op, _, right) if op.is_comparison() => compare(op, type_of(right)),
        IsPresent(_) => Pattern::operator(COMPARISON, "$0 !== null"),
        Not(_) => Pattern::operator(PREFIX, "!$0"),
        Binary(op, a, b) | Unwrapped(op, a, b) if type_of(expr) == int_type() => match op {
            BinOp::Mul if cannot_wrap(expr) && [a, b].iter().any(|by| matches!(by.view(), Int(1..))) => {
                arithmetic(op)
            }
            BinOp::Mul => Pattern::atom("Math.imul($0, $1)"),
            BinOp::Add | BinOp::Sub if cannot_wrap(expr) => arithmetic(op),
            BinOp::Add => Pattern::operator(BITS, "($0 + $1) | 0").bracketing_below(PRODUCT),
            BinOp::Sub => Pattern::operator(BITS, "($0 - $1) | 0").bracketing_below(PRODUCT),
            BinOp::Div => Pattern::operator(BITS, "($0 / $1) | 0").bracketing_below(PREFIX),
            _ => Pattern::operator(BITS, "($0 % $1) | 0").bracketing_below(PREFIX),
        },
        Binary(op, ..) | Unwrapped(op, ..) if type_of(expr) == float_type() => {
            arithmetic(op).inside("Math.fround")
        }
        // An engine works in 64 bits only where it sees the result narrowed.
        Binary(op, ..) | Unwrapped(op, ..) if type_of(expr) == long_type() => {
            let text = match op {
                BinOp::Add => "BigInt.asIntN(64, $0 + $1)",
                BinOp::Sub => "BigInt.asIntN(64, $0 - $1)",
                BinOp::Mul => "BigInt.asIntN(64, $0 * $1)",
                _ => return Some(arithmetic(op)),
            };
            Pattern::atom(text).bracketing_below(PREFIX)
        }
        Binary(op, ..) => arithmetic(op),
        Negate(_) => match type_of(expr).view() {
            IntType => Pattern::operator(BITS, "-$0 | 0"),
            LongType => Pattern::atom("BigInt.asIntN(64, -$0)"),
            _ => Pattern::operator(PREFIX, "-$0"),
        }
        .bracketing_below(Level::MAX),
        Bits(BitOp::Xor, _, ones) if ones == int(-1) || ones == long(-1) => Pattern::operator(PREFIX, "~$0"),
        Bits(op, value, count) => bitwise(op, value, count).bracketing_below(PREFIX),
        Admitted(given) if type_of(given) == int_type() => {
            Pattern::operator(BITS, "$0 | 0").bracketing_below(PREFIX)
        }
        Long(value) if value < 0 => Pattern::operator(Level::MAX - 1, "$Nn").bracketing_below(0),
        Float(f32::NEG_INFINITY) | Double(f64::NEG_INFINITY) => Pattern::operator(PREFIX, "-Infinity"),
        // The containers keep only numbers in dicts.
        DictGet(..) => Pattern::operator(CHOICE, "$0.get($1) ?? $2").bracketing_below(BITS),
        Builtin(Primitive::Concat, _) => arithmetic(BinOp::Add),
        _ => Pattern::atom(atom(program, expr)?),
    })
}

pub fn compare(op: BinOp, ty: Type) -> Pattern<'static> {
    let text = match op {
        BinOp::Eq => "$0 === $1",
        BinOp::Ne => "$0 !== $1",
        _ if ty != string_type() => comparison(op),
        BinOp::Lt => "compareText($0, $1) < 0",
        BinOp::Le => "compareText($0, $1) <= 0",
        BinOp::Gt => "compareText($0, $1) > 0",
        _ => "compareText($0, $1) >= 0",
    };
    Pattern::operator(COMPARISON, text)
}

fn arithmetic(op: BinOp) -> Pattern<'static> {
    match op {
        BinOp::Add => Pattern::left(SUM, "$0 + $1"),
        BinOp::Sub => Pattern::left(SUM, "$0 - $1"),
        BinOp::Mul => Pattern::left(PRODUCT, "$0 * $1"),
        BinOp::Div => Pattern::left(PRODUCT, "$0 / $1"),
        _ => Pattern::left(PRODUCT, "$0 % $1"),
    }
}

fn bitwise(op: BitOp, value: Expr, count: Expr) -> Pattern<'static> {
    let (is_int, is_known) = (type_of(value) == int_type(), matches!(count.view(), Int(1..)));
    let text = match op {
        BitOp::And => "$0 & $1",
        BitOp::Or => "$0 | $1",
        BitOp::Xor => "$0 ^ $1",
        BitOp::ShiftLeft if is_int => "$0 << $1",
        BitOp::ShiftRight if is_int && (is_known || is_natural(value)) => "$0 >>> $1",
        BitOp::ShiftRight if is_int => "($0 >>> $1) | 0",
        BitOp::ShiftLeft if is_known => return Pattern::atom("BigInt.asIntN(64, $0 << $1n)"),
        BitOp::ShiftLeft => return Pattern::atom("BigInt.asIntN(64, $0 << BigInt($1))"),
        BitOp::ShiftRight if is_known => "BigInt.asUintN(64, $0) >> $1n",
        BitOp::ShiftRight => return Pattern::atom("BigInt.asIntN(64, BigInt.asUintN(64, $0) >> BigInt($1))"),
    };
    Pattern::operator(BITS, text)
}

fn atom(program: &Declarations, expr: Expr) -> Option<&'static str> {
    Some(match expr.view() {
        Long(_) => "$Nn",
        Float(f32::INFINITY) | Double(f64::INFINITY) => "Infinity",
        Float(value) if is_rounded(value) => "Math.fround($N)",
        EnumCase(..) => "$T.$N",
        Zero(ty) => match ty.view() {
            _ if let Some(array) = types::typed_array(ty) => array.empty,
            CollectionType(..) | ArrayType(_) => "[]",
            DictType(..) => "new Map()",
            ObjectType | ContainerType(_) => "new $T()",
            NativeType(text) => types::native_default(text.as_str()),
            _ => "null",
        },
        StateVar(..) => "this.#$N",
        Invoke(name, ..) if program.function(name).takes_object() => "this.#$N($*)",
        Construct(_) => "new $T($*)",
        Filled(_) | Contents(_) => "$0",
        Deref(..) => "$0._val",
        IsHeld(_) => "$0._held",
        Admitted(given) if type_of(given) == long_type() => "wrapLong($0)",
        Admitted(_) => "Math.fround($0)",
        Widen(_) => "BigInt($0)",
        Convert(from, to) => match (type_of(from).view(), to.view()) {
            (FloatType, _) => "bitsOfFloat($0)",
            (DoubleType, _) => "bitsOfDouble($0)",
            (_, FloatType) => "floatOfBits($0)",
            (_, DoubleType) => "doubleOfBits($0)",
            (LongType, _) => "lowHalf($0)",
            _ => "$0",
        },
        Builtin(primitive, _) => builtin(primitive)?,
        TrailingZeros(value) if type_of(value) == int_type() => "trailingZeros($0)",
        TrailingZeros(_) => "trailingZerosOfLong($0)",
        Length(whole) if let DictType(..) = type_of(whole).view() => "$0.size",
        Length(_) | UnitCount(_) => "$0.length",
        UnitAt(..) => "$0.charCodeAt($1)",
        NewArray(_, ty) if types::typed_array(ty).is_some() => "new $T($0)",
        NewArray(_, ty) if can_change(element_type(ty)) => "extended([], $0, () => ($Z))",
        NewArray(..) => "new Array($0).fill($Z)",
        Extended(array, _) if types::typed_array(type_of(array)).is_some() => "startingWith(new $T($1), $0)",
        Extended(array, _) if can_change(element_type(type_of(array))) => "extended($0, $1, () => ($Z))",
        Extended(..) => "padded($0, $1, $Z)",
        Duplicate(_) => "$0.slice()",
        ReadLong => "readLong()",
        Entropy => "entropy()",
        _ => return None,
    })
}

/// Whether two places may not share one value of the type. No record is written in place.
fn can_change(ty: Type) -> bool {
    exists!(ty, low { CollectionType(..) | ArrayType(_) | DictType(..) => true })
}

fn builtin(primitive: Primitive) -> Option<&'static str> {
    Some(match primitive {
        Primitive::Length => "textLength($0)",
        Primitive::Substring => "textSlice($0, $1, $2)",
        Primitive::StartsWith => "$0.startsWith($1)",
        Primitive::EndsWith => "$0.endsWith($1)",
        Primitive::Contains => "$0.includes($1)",
        Primitive::AsciiLower => "asciiLower($0)",
        Primitive::CodePoints => "codePoints($0)",
        Primitive::Character => "String.fromCodePoint($0)",
        Primitive::DoubleOfLong => "Number($0)",
        Primitive::DoubleOfFloat => "$0",
        Primitive::FloatOfDouble => "Math.fround($0)",
        Primitive::LongOfDouble => "BigInt(Math.trunc($0))",
        _ => return None,
    })
}

/// The forms that need more than their own operands.
pub fn rearranged(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let ty = || type_of(expr);
    Some(match expr.view() {
        MakeTuple(_) | MakeRecord(_) => {
            let parts = passmill_ir::given_parts(expr)?.into_iter().map(|part| e.stored(part)).collect();
            types::literal(e.program, ty(), parts)
        }
        GetPart(whole, at) => {
            types::field(e.program, type_of(whole), e.expr(whole), e.program.part_name(at as usize))
        }
        NewHandle(val, ty) => {
            Code::atom(format!("new {}({})", e.program.type_name(ty), Code::list([e.stored(val)])))
        }
        HashOf(value) => Pattern::atom("BigInt($0)").apply([hash(e, value)]),
        // These need no `bigint` on the way.
        Convert(whole, to) if to == int_type() => match whole.view() {
            HashOf(value) => hash(e, value),
            Widen(value) => e.expr(value),
            Bits(BitOp::ShiftRight, value, by) if by == int(32) => {
                Pattern::atom("highHalf($0)").apply([e.expr(value)])
            }
            _ => return None,
        },
        Bits(BitOp::Or, ..) if let Some(halves) = halves(expr) => {
            Pattern::atom("fromHalves($0, $1)").apply(halves.map(|half| e.expr(half)))
        }
        Cond(test, yes, no) if (yes, no) == (int(1), int(0)) => {
            Pattern::operator(PREFIX, "+$0").apply([e.expr(test)])
        }
        // To compare two `bigint`s takes a call.
        Cond(test, yes, no) if let Some(stored) = nonzero_long(test) => {
            Pattern::right(CHOICE, "$0 ? $1 : $2").apply([stored, yes, no].map(|part| e.expr(part)))
        }
        // `a < b, c > (d)` would read as a call with type arguments.
        Binary(BinOp::Gt, left, right) if type_of(right) != string_type() => {
            let (left, right) = (e.expr(left), e.expr(right));
            match right.clone().at(SUM).flat().starts_with('(') {
                true => Pattern::operator(COMPARISON, "$0 < $1").apply([right, left]),
                false => Pattern::operator(COMPARISON, "$0 > $1").apply([left, right]),
            }
        }
        _ => return None,
    })
}

/// The stored Long that a test asks not to be 0.
fn nonzero_long(test: Expr) -> Option<Expr> {
    cases!(test, low { Binary(BinOp::Ne, stored @ (FieldOf(..) | Element(..)), Long(0)) => Some(stored), _ => None })
}

/// The constant that holds the default of a record, if the statement clears an element with that. No client gets an
/// element but as a copy, so they can all share one.
pub fn shared_default(program: &Declarations, stmt: Stmt) -> Option<String> {
    let Assign(place, value) = stmt.view() else { return None };
    let (Element(..), MakeRecord(_), ty) = (place.view(), value.view(), type_of(value)) else { return None };
    (value == zero(ty) && !can_change(ty)).then(|| format!("$blank{}", program.type_name(ty)))
}

/// The two Ints of which a Long is made.
fn halves(whole: Expr) -> Option<[Expr; 2]> {
    cases!(whole, low {
        Bits(BitOp::Or, Bits(BitOp::ShiftLeft, Widen(high), Int(32)), Bits(BitOp::And, Widen(low), NamedConstant(_, Long(0xffff_ffff)))) => {
            Some([high, low])
        }
        _ => None,
    })
}

/// As an Int.
fn hash(e: &mut Emitter, value: Expr) -> Code {
    let spelling = match type_of(value).view() {
        HandleType(_) => "hashHandle($0)",
        StringType => "hashText($0)",
        _ => "hashNative($0)",
    };
    Pattern::atom(spelling).apply([e.expr(value)])
}

/// Whether a loop over it is quicker by positions than by its iterator.
pub fn is_counted(items: Expr) -> bool {
    types::typed_array(type_of(items)).is_some()
}

pub fn stmt(program: &Declarations, stmt: Stmt) -> &'static str {
    match stmt.view() {
        Bind(..) => "const $N«: $T» = $0;",
        Declare(..) => "let $N«: $T» = $0;",
        Assign(..) => "$0 = $1;",
        Insert(..) => "$0.push($1);",
        DeleteBack(_) => "$0.pop();",
        DictSet(..) => "$0.set($1, $2);",
        DictDelete(..) => "$0.delete($1);",
        ForEach(..) => "for (const $N of $0) {\n$B\n}",
        ForRange(..) if has_steady_limit(stmt) => "for (let $N«: number» = $0; $N < $1; $N++) {\n$B\n}",
        ForRange(..) => "for (let $N«: number» = $0, $V«: number» = $1; $N < $V; $N++) {\n$B\n}",
        While(..) => "while ($0) {\n$B\n}",
        Hold(_) => "$0«!»._held = true;",
        Break => "break;",
        Return(None) => "return;",
        Return(Some(_)) => "return $0;",
        Yield(_) => "$C($0);",
        Receive(..) if program.walked(stmt).is_some() => "for (const $N of $0.$C($*)) {\n$B\n}",
        Receive(_, _, arguments, ..) if arguments.is_empty() => "$0.$C(($N) => {\n$B\n});",
        Receive(..) => "$0.$C($*, ($N) => {\n$B\n});",
        Print(_) => "printed.push($0);",
        Fail(_) => "throw new RangeError($0);",
        Refuse(_) => "throw new Error($0);",
        Perform(_) => "$0;",
        _ => crate::emitter::unspelled(stmt),
    }
}
