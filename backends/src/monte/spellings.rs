//! The spellings of Monte. Typhon misreads some mixes of operators, so all but `&&` and `||` have one level here.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{Access, ArrayOp, BinOp, BitOp, Primitive, element_type, is_floating, type_of};

use crate::emitter::functional::is_negative;
use crate::emitter::{
    Declarations, Definition, Emitter, Role, cannot_wrap, comparison, is_integer, is_own_member, is_rounded,
};

const CHOICE: Level = 1;
const OR: Level = 2;
const AND: Level = 3;
const OPERATOR: Level = 4;

const fn operator(text: &'static str) -> Pattern<'static> {
    Pattern::operator(OPERATOR, text)
}

pub fn expr(program: &Declarations, expr: Expr) -> Option<Pattern<'static>> {
    Some(match expr.view() {
        Cond(..) => Pattern::operator(CHOICE, "if ($0) { $1 } else { $2 }"),
        Binary(BinOp::Or, ..) => Pattern::left(OR, "$0 || $1").bracketing_below(OPERATOR),
        Binary(BinOp::And, ..) => Pattern::left(AND, "$0 && $1"),
        // A prefix binds tighter than a call.
        Not(_) => operator("!($0)"),
        // `==` is sameness, by which NaN equals itself, and 0 differs from -0.
        Binary(BinOp::Eq, _, right) if is_floating(type_of(right)) => operator("$0 <=> $1"),
        Binary(BinOp::Ne, _, right) if is_floating(type_of(right)) => operator("!($0 <=> $1)"),
        Binary(BinOp::Eq, _, zero) if zero == int(0) => Pattern::atom("$0.isZero()"),
        Binary(BinOp::Ne, _, zero) if zero == int(0) => operator("!($0.isZero())"),
        // `<` and its like call a helper that is written in Monte, and take seven times as long.
        Binary(op @ (BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge), _, right) if is_integer(right) => {
            let [of_sign, of_two] = match op {
                BinOp::Lt => ["$0.belowZero()", "$0.op__cmp($1).belowZero()"],
                BinOp::Le => ["$0.atMostZero()", "$0.op__cmp($1).atMostZero()"],
                BinOp::Gt => ["$0.aboveZero()", "$0.op__cmp($1).aboveZero()"],
                _ => ["$0.atLeastZero()", "$0.op__cmp($1).atLeastZero()"],
            };
            Pattern::atom(if matches!(right.view(), Int(0) | Long(0)) { of_sign } else { of_two })
        }
        Binary(op, ..) if op.is_comparison() => operator(comparison(op)),
        Bits(BitOp::Or, ..) => operator("$0 | $1"),
        Bits(BitOp::Xor, ..) => operator("$0 ^ $1"),
        Bits(BitOp::And, ..) => operator("$0 & $1"),
        Negate(operand) if !is_integer(operand) => operator("-($0)"),
        Float(f32::NEG_INFINITY) | Double(f64::NEG_INFINITY) => operator("-Infinity"),
        Builtin(Primitive::Concat, _) => operator("$0 + $1"),
        IsPresent(_) => operator("$0 != null"),
        _ => return arithmetic(expr).or_else(|| atom(program, expr).map(Pattern::atom)),
    })
}

/// Whether it needs no state, so that the containers and the driver may call it too.
pub fn is_shared(function: Definition) -> bool {
    function.role() == Role::Function && function.access == Access::Private
}

/// An operation is done on unbounded integers or doubles, and its result then narrowed.
fn arithmetic(expr: Expr) -> Option<Pattern<'static>> {
    let ty = type_of(expr);
    let operation = operator(match expr.view() {
        Negate(_) => "-($0)",
        Binary(BinOp::Add, ..) | Unwrapped(BinOp::Add, ..) => "$0 + $1",
        Binary(BinOp::Sub, ..) | Unwrapped(BinOp::Sub, ..) => "$0 - $1",
        Binary(BinOp::Mul, ..) | Unwrapped(BinOp::Mul, ..) => "$0 * $1",
        Binary(BinOp::Div, ..) if is_floating(ty) => "$0 / $1",
        Unwrapped(..) => "$0 // $1",
        Bits(BitOp::ShiftLeft, ..) => "$0 << $1",
        Bits(BitOp::ShiftRight, ..) if ty == int_type() => "($0 & 0xffffffff) >> $1",
        Bits(BitOp::ShiftRight, ..) => "($0 & 0xffffffffffffffff) >> $1",
        _ => return None,
    });
    Some(operation.inside(match ty.view() {
        _ if cannot_wrap(expr) => return Some(operation),
        DoubleType => return Some(operation),
        IntType => "int32",
        LongType => "int64",
        _ => "float32",
    }))
}

fn atom(program: &Declarations, expr: Expr) -> Option<&'static str> {
    Some(match expr.view() {
        Float(f32::INFINITY) | Double(f64::INFINITY) => "Infinity",
        Double(value) if value.is_nan() => "NaN",
        Builtin(primitive, _) => builtin(primitive)?,
        Filled(_) | Contents(_) => "$0",
        Float(value) if value.is_nan() => "NaN",
        Float(value) if is_rounded(value) => "float32($N)",
        _ if is_negative(expr) => "($N)",
        Zero(ty) => match ty.view() {
            CollectionType(..) => "[]",
            ArrayType(_) => "[].diverge()",
            DictType(..) => "[].asMap().diverge()",
            ContainerType(_) => "make$T()",
            _ => "null",
        },
        MakeTuple(_) => "[$*]",
        FieldOf(..) => {
            if is_own_member(expr) {
                "$N"
            } else {
                "$0.$N()"
            }
        }
        Invoke(name, ..) => match program.function(name) {
            function if function.container.is_some() => "$0.$N($*)",
            function if is_shared(function) => "functions.$N($*)",
            _ => "helpers.$N($*)",
        },
        Deref(..) => "$0.getVal()",
        IsHeld(_) => "$0.isHeld()",
        Admitted(given) if type_of(given) == int_type() => "int32($0)",
        Admitted(given) if type_of(given) == long_type() => "int64($0)",
        Admitted(given) if type_of(given) == double_type() => "$0.multiply(1.0)",
        Admitted(_) => "float32($0.multiply(1.0))",
        NewHandle(..) => "makeHandle($0)",
        Binary(BinOp::Div, ..) => "quotient($0, $1)",
        Binary(BinOp::Rem, ..) => "remainder($0, $1)",
        TrailingZeros(_) => "trailingZeros($0)",
        Convert(from, _) if type_of(from) == float_type() => "int32(floatBits($0))",
        Convert(_, to) if to == float_type() => "floatOfBits($0)",
        Convert(from, _) if type_of(from) == double_type() => "int64(doubleBits($0))",
        Convert(_, to) if to == double_type() => "doubleOfBits($0)",
        Convert(..) if cannot_wrap(expr) => "$0",
        Convert(..) => "int32($0)",
        HashOf(value) if matches!(type_of(value).view(), HandleType(_)) => "hashHandle($0)",
        HashOf(_) => "hashText(M.toString($0))",
        Length(_) => "$0.size()",
        NewArray(_, ty) if matches!(element_type(ty).view(), ArrayType(_) | DictType(..)) => {
            "[for _ in ([null].multiply($0)) $Z].diverge()"
        }
        NewArray(..) => "[$Z].multiply($0).diverge()",
        OnArray(ArrayOp::Bisect, _) => "bisect($0, $1, 0, $0.size())",
        OnArray(ArrayOp::Find, _) => "$0.indexOf($1)",
        OnArray(ArrayOp::Sort, _) => "$0.sort()",
        OnArray(ArrayOp::Section, _) => "$0.slice($1, $2)",
        OnArray(ArrayOp::Sum, _) if type_of(expr) == int_type() => "int32(sumOf($0.slice($1, $2)))",
        OnArray(ArrayOp::Sum, _) => "int64(sumOf($0.slice($1, $2)))",
        Pushed(..) => "$0.with($1)",
        Popped(_) => "withoutLast($0)",
        Replaced(..) => "$0.with($1, $2)",
        DictGet(.., otherwise) if otherwise == int(-1) => "$0.fetch($1, notFound)",
        DictGet(..) => "$0.fetch($1, fn { $2 })",
        ReadLong => "readLong()",
        _ => return None,
    })
}

/// A `Str` is a sequence of code points.
fn builtin(primitive: Primitive) -> Option<&'static str> {
    Some(match primitive {
        Primitive::Length => "$0.size()",
        Primitive::Substring => "$0.slice($1, $2)",
        Primitive::StartsWith => "$0.startsWith($1)",
        Primitive::EndsWith => "$0.endsWith($1)",
        Primitive::Contains => "$0.contains($1)",
        Primitive::AsciiLower => "toAsciiLower($0)",
        Primitive::CodePoints => "codePointsOf($0)",
        Primitive::Character => "'\\x00'.add($0).asString()",
        Primitive::DoubleOfLong => "$0.asDouble()",
        Primitive::DoubleOfFloat => "$0",
        Primitive::FloatOfDouble => "float32($0)",
        Primitive::LongOfDouble => "towardZero($0)",
        _ => return None,
    })
}

/// The forms that are spelled with the spec's own names, as text.
pub fn named(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let program = e.program;
    let text = |name: passmill_framework::Name| e.syntax.quotes.literal(name.as_str());
    Some(Code::atom(match expr.view() {
        GetField(record, name) => format!("{1}[{0}]", text(name), e.expr(record).at(Level::MAX)),
        EnumCase(name, _) => text(name),
        GetPart(tuple, at) => format!("{}[{at}]", e.expr(tuple).at(Level::MAX)),
        MakeRecord(fields) if fields.is_empty() => "[].asMap()".to_owned(),
        MakeRecord(_) if let Some((like, changed)) = resemblance(expr) => {
            let like = e.expr(like).at(Level::MAX);
            match changed.map(FieldValue::view) {
                Some(FieldValue(name, value)) => {
                    format!("{like}.with({}, {})", text(name), e.arguments([value]))
                }
                None => like.to_string(),
            }
        }
        MakeRecord(fields) => {
            format!(
                "[{}]",
                by_name(e, fields.iter().map(FieldValue::view).map(|FieldValue(name, value)| (name, value)))
            )
        }
        Convert(case, _) if let EnumType(cases) = type_of(case).view() => {
            let all = e.arguments(cases.iter().map(|name| enum_case(name, type_of(case))));
            format!("[{all}].indexOf({})", e.arguments([case]))
        }
        Construct(state) => {
            let constructor =
                program.items.iter().filter_map(Definition::of).find(|own| own.access == Access::Constructor);
            let names = constructor
                .into_iter()
                .flat_map(|own| own.params)
                .map(Param::view)
                .map(|Param(name, _)| name);
            format!("make{}({})", program.class, by_name(e, names.zip(state)))
        }
        _ => return None,
    }))
}

/// A record that has the fields of this one, and the one field that differs, if any does.
fn resemblance(record: Expr) -> Option<(Expr, Option<FieldValue>)> {
    let MakeRecord(fields) = record.view() else { return None };
    let source = |field: FieldValue| {
        let FieldValue(name, value) = field.view();
        let GetField(whole, own) = value.view() else { return None };
        (own == name && type_of(whole) == type_of(record)).then_some(whole)
    };
    let like = fields.iter().find_map(source)?;
    let mut changed = fields.iter().filter(|&field| source(field) != Some(like));
    let first = changed.next();
    changed.next().is_none().then_some((like, first))
}

/// `"name" => value, ..`
fn by_name(e: &mut Emitter, values: impl Iterator<Item = (passmill_framework::Name, Expr)>) -> Code {
    Code::list(values.map(|(name, value)| {
        Code::atom(format!(
            "{} => {}",
            e.syntax.quotes.literal(name.as_str()),
            e.expr(value).at(OPERATOR + 1)
        ))
    }))
}

pub fn stmt(stmt: Stmt) -> Option<&'static str> {
    Some(match stmt.view() {
        Bind(..) => "def $N := $0",
        Declare(..) => "var $N := $0",
        Assign(..) => "$0 := $1",
        DictSet(..) => "$0.put($1, $2)",
        Insert(..) => "$0.push($1)",
        DeleteBack(_) => "$0.pop()",
        InsertAt(..) => "$0 := withAt($0, $1, $2)",
        DeleteAt(..) => "$0 := withoutAt($0, $1)",
        DictDelete(..) => "$0.removeKey($1)",
        ForEach(..) => "for $N in ($0):\n$B",
        // A region is written in Monte, and `while` is slow too.
        ForRange(_, start, ..) if start == int(0) => "for $N => _ in ([null].multiply($1)):\n$B",
        ForRange(..) => "for $N in (($0)..!($1)):\n$B",
        While(..) => "while ($0):\n$B",
        Hold(_) => "$0.hold()",
        Yield(_) => "$C($0)",
        Receive(_, _, arguments, ..) if arguments.is_empty() => "def $V($N):\n$B\n$0.$C($V)",
        Receive(..) => "def $V($N):\n$B\n$0.$C($*, $V)",
        Print(_) => "printed.push(M.toString($0))",
        Fail(_) | Refuse(_) => "throw($0)",
        _ => return None,
    })
}
