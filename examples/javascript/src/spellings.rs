//! The spellings and precedences of JavaScript. A Long is a BigInt.

use passmill::backends::emitter::{Declarations, comparison};
use passmill::ir::low::{self, *};
use passmill::ir::{BinOp, BitOp, type_of};
use passmill_framework::emit::{Level, Pattern};
use passmill_framework::exists;

const CHOICE: Level = 1;
const OR: Level = 2;
const AND: Level = 3;
const BITS: Level = 4;
const COMPARISON: Level = 5;
const SUM: Level = 6;
const PRODUCT: Level = 7;
const PREFIX: Level = 8;

pub fn expr(program: &Declarations, expr: Expr) -> Option<Pattern<'static>> {
    Some(match expr.view() {
        Cond(..) => Pattern::right(CHOICE, "$0 ? $1 : $2"),
        Binary(BinOp::Or, ..) => Pattern::left(OR, "$0 || $1"),
        Binary(BinOp::And, ..) => Pattern::left(AND, "$0 && $1"),
        Binary(BinOp::Eq, ..) => Pattern::operator(COMPARISON, "$0 === $1"),
        Binary(BinOp::Ne, ..) => Pattern::operator(COMPARISON, "$0 !== $1"),
        // `<` on strings goes by UTF-16 units, not by code points.
        Binary(op, _, text) if type_of(text) == string_type() => Pattern::operator(
            COMPARISON,
            match op {
                BinOp::Lt => "order($0, $1) < 0",
                BinOp::Le => "order($0, $1) <= 0",
                BinOp::Gt => "order($0, $1) > 0",
                _ => "order($0, $1) >= 0",
            },
        ),
        Binary(op, ..) if op.is_comparison() => Pattern::operator(COMPARISON, comparison(op)),
        Not(_) => Pattern::operator(PREFIX, "!$0"),
        Unwrapped(BinOp::Div, ..) if type_of(expr) == int_type() => operation(expr).inside("int32"),
        Unwrapped(..) => operation(expr),
        Binary(BinOp::Mul, ..) if type_of(expr) == int_type() => Pattern::atom("Math.imul($0, $1)"),
        Binary(..) | Bits(..) | Negate(_) => operation(expr).inside(match type_of(expr).view() {
            IntType => "int32",
            LongType => "int64",
            _ => "Math.fround",
        }),
        Long(value) if value < 0 => Pattern::operator(PREFIX, "$Nn").bracketing_below(0),
        _ => Pattern::atom(atom(program, expr)?),
    })
}

/// The operation before its result is narrowed.
fn operation(expr: Expr) -> Pattern<'static> {
    let (is_long, bits) =
        (type_of(expr) == long_type(), |text| Pattern::operator(BITS, text).bracketing_below(PREFIX));
    match expr.view() {
        Binary(op, ..) | Unwrapped(op, ..) => match op {
            BinOp::Add => Pattern::left(SUM, "$0 + $1"),
            BinOp::Sub => Pattern::left(SUM, "$0 - $1"),
            BinOp::Mul => Pattern::left(PRODUCT, "$0 * $1"),
            BinOp::Div => Pattern::left(PRODUCT, "$0 / $1"),
            _ => Pattern::left(PRODUCT, "$0 % $1"),
        },
        Bits(BitOp::And, ..) => bits("$0 & $1"),
        Bits(BitOp::Or, ..) => bits("$0 | $1"),
        Bits(BitOp::Xor, ..) => bits("$0 ^ $1"),
        Bits(BitOp::ShiftLeft, ..) => bits(if is_long { "$0 << BigInt($1)" } else { "$0 << $1" }),
        Bits(..) => bits(if is_long { "BigInt.asUintN(64, $0) >> BigInt($1)" } else { "$0 >>> $1" }),
        _ => Pattern::operator(PREFIX, "-($0)"),
    }
}

fn atom(program: &Declarations, expr: Expr) -> Option<&'static str> {
    Some(match expr.view() {
        Long(_) => "$Nn",
        Float(value) if value.is_infinite() => {
            if value < 0.0 {
                "(-Infinity)"
            } else {
                "Infinity"
            }
        }
        Float(_) => "Math.fround($N)",
        Zero(ty) => match ty.view() {
            CollectionType(..) | ArrayType(_) => "[]",
            DictType(..) => "new Map()",
            ContainerType(_) => "new $T()",
            _ => "null",
        },
        StateVar(..) => "this.#$N",
        Invoke(name, ..) if program.function(name).takes_object() => "this.#$N($*)",
        Construct(state) => {
            if state.is_empty() {
                "new $T()"
            } else {
                "new $T().fromState($*)"
            }
        }
        NewHandle(..) => "({ val: $0 })",
        IsHeld(_) => "held.has($0)",
        Admitted(given) => match type_of(given).view() {
            BoolType => "Boolean($0)",
            IntType => "int32($0)",
            LongType => "int64(BigInt($0))",
            _ => "Math.fround($0)",
        },
        Widen(_) => "BigInt($0)",
        Convert(from, to) => match (type_of(from).view(), to.view()) {
            (_, StringType) if exists!(type_of(from), low { LongType => true }) => "keyText($0)",
            (_, StringType) => "JSON.stringify($0)",
            (FloatType, _) => "floatBits($0)",
            (_, FloatType) => "floatOfBits($0)",
            (LongType, _) => "Number(BigInt.asIntN(32, $0))",
            _ => "$0",
        },
        TrailingZeros(_) => "trailingZeros(BigInt($0))",
        HashOf(_) => "hashOf($0)",
        Length(whole) => {
            if let DictType(..) = type_of(whole).view() {
                "$0.size"
            } else {
                "$0.length"
            }
        }
        NewArray(..) => "Array.from({ length: $0 }, () => $Z)",
        DictGet(..) => "($0.get($1) ?? ($2))",
        Duplicate(_) => "$0.slice()",
        ReadLong => "readLong()",
        _ => return None,
    })
}

pub fn stmt(stmt: Stmt) -> &'static str {
    match stmt.view() {
        Bind(..) => "const $N = $0;",
        Declare(..) => "let $N = $0;",
        Assign(..) => "$0 = $1;",
        Insert(..) => "$0.push($1);",
        DeleteBack(_) => "$0.pop();",
        DictSet(..) => "$0.set($1, $2);",
        DictDelete(..) => "$0.delete($1);",
        ForEach(..) => "for (const $N of $0) {\n$B\n}",
        ForRange(..) => "for (let $N = $0, $V = $1; $N < $V; $N++) {\n$B\n}",
        While(..) => "while ($0) {\n$B\n}",
        Hold(_) => "held.add($0);",
        Break => "break;",
        Return(None) => "return;",
        Return(Some(_)) => "return $0;",
        Yield(_) => "$C($0);",
        Receive(_, _, arguments, ..) if arguments.is_empty() => "$0.$C(($N) => {\n$B\n});",
        Receive(..) => "$0.$C($*, ($N) => {\n$B\n});",
        Print(_) => "process.stdout.write(String($0));",
        Fail(_) | Refuse(_) => "throw new Error($0);",
        _ => "$0;",
    }
}
