//! The spellings and precedences of Haskell. A form that is an action stands alone in its statement.

use passmill_framework::emit::{Code, Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, Primitive, element_type, given_parts, is_action, is_container, type_of};

use crate::emitter::functional::{APPLICATION, applied, call, is_array, is_negative, with_initial};
use crate::emitter::{Common, Declarations, Emitter, Target, comparison, is_empty, is_integer};

const ANNOTATED: Level = 0;
const CHOICE: Level = 1;
const OR: Level = 2;
const AND: Level = 3;
const COMPARISON: Level = 4;
const BIT_OR: Level = 5;
const SUM: Level = 6;
const PRODUCT: Level = 7;

pub const CONSTRUCTORS: [&str; 2] = ["create", "fromState"];

/// A type where it is not an argument. A Native's text may need its brackets anywhere.
pub fn unbracketed(ty: String) -> String {
    let is_applied = ty.starts_with("(Seq.Seq ") || ty.starts_with("(Maybe ");
    if is_applied { ty[1..ty.len() - 1].to_owned() } else { ty }
}

pub fn is_unboxed(element: Type) -> bool {
    matches!(element.view(), BoolType | ByteType | IntType | LongType | FloatType | DoubleType)
}

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    let annotated = |text| Pattern::operator(ANNOTATED, text).bracketing_below(APPLICATION + 1);
    Some(match expr.view() {
        Cond(..) => Pattern::right(CHOICE, "if $0 then $1 else $2"),
        Binary(BinOp::Or, ..) => Pattern::right(OR, "$0 || $1"),
        Binary(BinOp::And, ..) => Pattern::right(AND, "$0 && $1"),
        Binary(BinOp::Ne, ..) => Pattern::operator(COMPARISON, "$0 /= $1"),
        Binary(op, ..) if op.is_comparison() => Pattern::operator(COMPARISON, comparison(op)),
        Binary(op, _, right) | Unwrapped(op, _, right) => match op {
            BinOp::Add => Pattern::left(SUM, "$0 + $1"),
            BinOp::Sub => Pattern::left(SUM, "$0 - $1"),
            BinOp::Mul => Pattern::left(PRODUCT, "$0 * $1"),
            BinOp::Div => Pattern::left(PRODUCT, if is_integer(right) { "$0 `quot` $1" } else { "$0 / $1" }),
            _ => Pattern::left(PRODUCT, "$0 `rem` $1"),
        },
        Bits(BitOp::Or, ..) => Pattern::left(BIT_OR, "$0 Bits..|. $1"),
        Bits(BitOp::Xor, ..) => Pattern::left(SUM, "$0 `Bits.xor` $1"),
        Bits(BitOp::And, ..) => Pattern::left(PRODUCT, "$0 Bits..&. $1"),
        Bits(BitOp::ShiftLeft, ..) => call("Bits.unsafeShiftL $0 (toIndex $1)"),
        Bits(..) => {
            call(if type_of(expr) == int_type() { "shiftRight32 $0 $1" } else { "shiftRight64 $0 $1" })
        }
        Not(_) => call("not $0"),
        Negate(_) => call("negate $0"),
        Bool(value) => Pattern::atom(if value { "True" } else { "False" }),
        Str(_) => call("Text.pack $N"),
        Builtin(primitive, _) => call(builtin(primitive)?),
        Filled(_) => Pattern::operator(ANNOTATED, "Just $$! $0").bracketing_below(APPLICATION),
        IsPresent(_) => call("isPresent $0"),
        Contents(_) => call("presentValue $0"),
        Float(value) if !value.is_finite() => non_finite(value.into()),
        Double(value) if !value.is_finite() => non_finite(value),
        _ if is_negative(expr) => Pattern::atom("($N)"),
        Zero(ty) => match ty.view() {
            CollectionType(..) => Pattern::atom("Seq.empty"),
            HandleType(_) => Pattern::atom("Null"),
            OptionType(_) => Pattern::atom("Nothing"),
            ArrayType(_) => annotated("newEmpty :: IO $T"),
            _ => annotated("mempty :: $T"),
        },
        NewArray(_, ty) if is_action(zero(element_type(ty))) => {
            annotated("newFilled $0 =<< newEmpty :: IO $T")
        }
        NewArray(..) => annotated("newFilled $0 $Z :: IO $T"),
        Element(whole, _) => call(if is_array(whole) { "readAt $0 $1" } else { "Seq.index $0 (toIndex $1)" }),
        Length(whole) => call(if is_array(whole) { "readSize $0" } else { "toInt32 (Seq.length $0)" }),
        Pushed(..) => Pattern::operator(BIT_OR, "$0 Seq.|> $1"),
        Popped(_) => call("withoutLast $0"),
        Replaced(..) => call("Seq.update (toIndex $1) $2 $0"),
        Deref(..) => call("readHandle $0"),
        IsHeld(_) => call("isHeld $0"),
        NewHandle(..) => call("newHandle $0"),
        Widen(_) => call("toInt64 $0"),
        TrailingZeros(_) => call("toInt32 (Bits.countTrailingZeros $0)"),
        HashOf(value) => call(match type_of(value).view() {
            HandleType(_) => "hashHandle $0",
            StringType => "hashText $0",
            _ => "hashText (Text.pack (show $0))",
        }),
        Convert(from, to) => call(match (type_of(from).view(), to.view()) {
            (FloatType, _) => "toInt32 (Cast.castFloatToWord32 $0)",
            (_, FloatType) => "Cast.castWord32ToFloat (fromIntegral $0)",
            (DoubleType, _) => "doubleToBits $0",
            (_, DoubleType) => "Cast.castWord64ToDouble (fromIntegral $0)",
            (EnumType(_), _) => "toInt32 (fromEnum $0)",
            _ => "toInt32 $0",
        }),
        ReadLong => annotated("readLn :: IO Int64"),
        Entropy => Pattern::atom("entropy"),
        UnitCount(_) => call("unitCount $0"),
        UnitAt(..) => call("unitAt $0 $1"),
        _ => return None,
    })
}

fn non_finite(value: f64) -> Pattern<'static> {
    Pattern::atom(match value {
        f64::INFINITY => "(1 / 0)",
        f64::NEG_INFINITY => "(-1 / 0)",
        _ => "(0 / 0)",
    })
}

fn builtin(primitive: Primitive) -> Option<&'static str> {
    Some(match primitive {
        Primitive::Concat => "Text.append $0 $1",
        Primitive::Length => "toInt32 (Text.length $0)",
        Primitive::Substring => "sliceText $0 $1 $2",
        Primitive::StartsWith => "Text.isPrefixOf $1 $0",
        Primitive::EndsWith => "Text.isSuffixOf $1 $0",
        Primitive::Contains => "Text.isInfixOf $1 $0",
        Primitive::AsciiLower => "asciiLower $0",
        Primitive::CodePoints => "toCodePoints $0",
        Primitive::Character => "fromCodePoint $0",
        Primitive::DoubleOfLong => "longToDouble $0",
        Primitive::DoubleOfFloat => "floatToDouble $0",
        Primitive::FloatOfDouble => "doubleToFloat $0",
        Primitive::LongOfDouble => "doubleToLong $0",
        _ => return None,
    })
}

/// Whether nothing in the expression fixes its type of number, or what an empty value would hold.
fn is_overloaded(expr: Expr) -> bool {
    match expr.view() {
        Int(_) | Long(_) | Float(_) | Double(_) => true,
        Zero(ty) => matches!(ty.view(), OptionType(_) | CollectionType(..) | HandleType(_)),
        Element(whole, _) => is_overloaded(whole),
        Filled(a) | Contents(a) | Negate(a) | Bits(BitOp::ShiftLeft, a, _) => is_overloaded(a),
        Cond(_, a, b) | Bits(_, a, b) | Unwrapped(_, a, b) => is_overloaded(a) && is_overloaded(b),
        Binary(op, a, b) => !op.is_comparison() && is_overloaded(a) && is_overloaded(b),
        _ => false,
    }
}

/// The expression, with its type if that would otherwise be left to a default.
fn typed(e: &mut Emitter, expr: Expr) -> Code {
    let code = e.expr(expr);
    if is_overloaded(expr) {
        Code::new(ANNOTATED, format!("{} :: {}", code.at(OR), e.ty(type_of(expr))))
    } else {
        code
    }
}

/// The name of a record's field. No name of the spec has an apostrophe, so it clashes with none.
/// A field of an internal type may never be read.
pub fn selector(program: &Declarations, record: Type, field: &str) -> String {
    let unused = if program.is_public(record) { "" } else { "_" };
    format!("{unused}{}'{field}", with_initial(program.type_name(record).to_owned(), false))
}

/// The action that makes a container. Like a selector, its name clashes with none.
pub fn maker(program: &Declarations, container: Type) -> String {
    format!("{}'new", with_initial(program.type_name(container).to_owned(), false))
}

/// The action that reads a field of a type.
pub fn reader(program: &Declarations, ty: Type) -> String {
    program.reworded(if is_unboxed(ty) { "readCell" } else { "Ref.readIORef" }).into()
}

/// What a field of the state or of a container holds: a `Cell`, an `IORef`, or else a container.
fn reference(e: &mut Emitter, field: Expr) -> Code {
    e.spell(call(if let StateVar(..) = field.view() { "$N self" } else { "$N $0" }), field)
}

/// Calls, records, and the forms that would leave the type of an operand open.
pub fn named(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let program = e.program;
    let spelling = || Some(self::expr(expr)?.reworded(|text| program.reworded(text)));
    let (function, operands) = match expr.view() {
        _ if let Some((whole, field)) = program.field_read(expr) => {
            (selector(program, type_of(whole), field), vec![whole])
        }
        _ if let Some(parts) = given_parts(expr) => (e.ty(type_of(expr)), parts),
        StateVar(..) | FieldOf(..) if is_container(expr) => return Some(reference(e, expr)),
        StateVar(..) | FieldOf(..) => {
            return Some(applied(reader(program, type_of(expr)), [reference(e, expr)]));
        }
        Binary(op, left, right) if op.is_comparison() && is_overloaded(left) && is_overloaded(right) => {
            return Some(spelling()?.apply([typed(e, left), e.expr(right)]));
        }
        Convert(operand, _) | TrailingZeros(operand) | IsPresent(operand) => {
            return Some(spelling()?.apply([typed(e, operand)]));
        }
        Pushed(whole, item) => return Some(spelling()?.apply([e.expr(whole), typed(e, item)])),
        NewHandle(value, _) => return Some(spelling()?.apply([typed(e, value)])),
        _ => return e.call_parts(expr, CONSTRUCTORS).map(|(name, arguments)| applied(name, arguments)),
    };
    Some(applied(function, operands.into_iter().map(|operand| e.expr(operand))))
}

pub fn stmt(e: &mut Emitter, stmt: Stmt) {
    let (function, operands) = match stmt.view() {
        _ if is_empty(stmt) => return e.line("pure ()"),
        Block(_) => return Common.stmt(e, stmt),
        If(test, yes, no) => return branches(e, test, yes, no),
        Bind(_, value, _) if is_action(value) => return e.spell_stmt("!$U$N <- $0", stmt),
        Bind(_, value, _) if is_overloaded(value) => return e.spell_stmt("let !($U$N :: $T) = $0", stmt),
        Bind(..) => return e.spell_stmt("let !$U$N = $0", stmt),
        Label(label, params, body, scope) => {
            let local = e.local_function(label, params, body, 2);
            let params = local
                .params
                .iter()
                .map(|param| Code::atom(format!("!({} :: {})", e.parameter_name(param), e.ty(param.ty))));
            e.line(format!("let {} = do", applied(local.name, params)));
            e.page.verbatim(&local.body);
            return e.stmt(scope);
        }
        Jump(label, arguments) => (e.label_name(label), arguments.to_vec()),
        Receive(object, method, arguments, ..) => {
            let (program, lazy) = (e.program, e.program.walked(stmt));
            let name = lazy.map_or_else(|| program.function_name(method), |lazy| lazy.name);
            let call = applied(name, [object].into_iter().chain(arguments).map(|operand| e.expr(operand)));
            let call =
                if lazy.is_some() { applied(program.reworded("forEachOfStream"), [call]) } else { call };
            return e.spell_stmt_with("$0 $$ \\ $U$N -> do\n$B", stmt, vec![call]);
        }
        Assign(place, value) => match place.view() {
            StateVar(..) | FieldOf(..) => {
                let writer = if is_unboxed(type_of(place)) { "writeCell" } else { "writeState" };
                let line = applied(e.program.reworded(writer), [reference(e, place), e.expr(value)]);
                return e.line(line);
            }
            Deref(handle, _) => (e.program.reworded("writeVal").into(), vec![handle, value]),
            Element(whole, at) => (e.program.reworded("writeAt").into(), vec![whole, at, value]),
            _ => unreachable!("values are immutable"),
        },
        Hold(handle) => (e.program.reworded("holdHandle").into(), vec![handle]),
        Yield(value) => (e.callback.clone(), vec![value]),
        Fail(_) | Refuse(_) => return e.spell_stmt("errorWithoutStackTrace $0", stmt),
        Print(value) if type_of(value) == string_type() => ("TextIO.putStr".into(), vec![value]),
        Print(value) => {
            let shown = applied("show", [typed(e, value)]);
            return e.line(applied("putStr", [shown]));
        }
        Return(Some(value)) if !is_action(value) => return e.spell_stmt("pure $$! $0", stmt),
        Perform(value) if type_of(value) != tuple_type([]) => ("Monad.void".into(), vec![value]),
        _ => return e.spell_stmt("$0", stmt),
    };
    let call = applied(function, operands.into_iter().map(|operand| e.expr(operand)));
    e.line(call);
}

/// Every `if` has an `else`, so a chain's last branch may be a `when`.
fn branches(e: &mut Emitter, test: Expr, yes: Stmt, no: Stmt) {
    let mut last = no;
    while let If(.., next) = last.view() {
        last = next;
    }
    if is_empty(no) {
        let line = applied("Monad.when", [e.expr(test)]);
        e.line(format_args!("{line} $ do"));
        return e.block(yes);
    }
    e.branches(test, yes, no);
    if is_empty(last) {
        e.line("else pure ()");
    }
}
