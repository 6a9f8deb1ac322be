//! The spellings and precedences of OCaml. An Int is an `int`, wrapped where its high bits could matter.

use itertools::Itertools;
use passmill_framework::emit::{Code, Level, Pattern};
use passmill_ir::low::*;
use passmill_ir::{BinOp, BitOp, Primitive, element_type, given_parts, type_of};

use crate::emitter::functional::{APPLICATION, applied, call, is_array, is_negative};
use crate::emitter::objects::Copies;
use crate::emitter::{
    Common, Declarations, Emitter, Guarded, Parameter, Role, Target, cannot_wrap, comparison, is_empty,
    is_natural, is_own_member, is_rounded, operand, receiver,
};

const CHOICE: Level = 1;
const OR: Level = 2;
const AND: Level = 3;
const COMPARISON: Level = 4;
const CONCATENATION: Level = 5;
const SUM: Level = 6;
const PRODUCT: Level = 7;
const SHIFT: Level = 8;

pub const CONSTRUCTORS: [&str; 2] = ["create", "of_state"];

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    let is_handle = |operand: Expr| matches!(type_of(operand).view(), HandleType(_));
    Some(match expr.view() {
        // Unlike an `if`, this is no branch.
        Cond(_, yes, no) if (yes, no) == (int(1), int(0)) => call("Bool.to_int $0"),
        Cond(..) => Pattern::right(CHOICE, "if $0 then $1 else $2"),
        Binary(BinOp::Or, ..) => Pattern::right(OR, "$0 || $1"),
        Binary(BinOp::And, ..) => Pattern::right(AND, "$0 && $1"),
        Binary(op, _, right) if op.is_comparison() => Pattern::operator(
            COMPARISON,
            match op {
                _ if is_handle(right) => comparison(op),
                BinOp::Eq => "$0 = $1",
                BinOp::Ne => "$0 <> $1",
                _ => comparison(op),
            },
        ),
        Binary(..) | Unwrapped(..) | Bits(..) | Negate(_) if type_of(expr) == long_type() => {
            call(on_long(expr))
        }
        Binary(op, ..) if type_of(expr) == double_type() => on_double(op),
        Binary(..) | Negate(_) => on_float(expr),
        Builtin(primitive, _) => builtin(primitive)?,
        Filled(_) => call("Some $0"),
        IsPresent(_) => call("option_is_some $0"),
        Contents(_) => call("option_get $0"),
        Not(_) => call("not $0"),
        Float(value) if !value.is_finite() => non_finite(value.into()),
        Double(value) if !value.is_finite() => non_finite(value),
        Float(value) if is_rounded(value) => call("round32 ($N)"),
        Long(value) => Pattern::atom(if value < 0 { "($NL)" } else { "$NL" }).bracketing_below(0),
        _ if is_negative(expr) => Pattern::atom("($N)"),
        Zero(ty) => match ty.view() {
            CollectionType(..) => call("Vec.create ()"),
            _ if is_packed(ty) => Pattern::atom("Bytes.empty"),
            ArrayType(_) => Pattern::atom("[||]"),
            HandleType(_) => Pattern::atom("Handle.null"),
            OptionType(_) => Pattern::atom("None"),
            _ => Pattern::atom("(Obj.magic 0 : $T)"),
        },
        StateVar(..) => Pattern::atom("self.$N"),
        Element(whole, _) if is_packed(type_of(whole)) => call("get_long $0 $1"),
        Length(whole) if is_packed(type_of(whole)) => call("count_longs $0"),
        NewArray(_, ty) if is_packed(ty) => call("make_longs $0"),
        Element(whole, _) if is_array(whole) => Pattern::atom("$0.($1)"),
        Length(whole) if is_array(whole) => call("Array.length $0"),
        Element(..) => call("Vec.get $0 $1"),
        Length(_) => call("Vec.length $0"),
        NewArray(_, ty)
            if matches!(element_type(ty).view(), CollectionType(..) | RecordType(_) | TupleType(_)) =>
        {
            call("Array.init $0 (fun _ -> $Z)")
        }
        NewArray(..) => call("Array.make $0 $Z"),
        Duplicate(_) => call("Vec.copy $0"),
        Deref(..) => call("read_val $0"),
        IsHeld(_) => call("is_held $0"),
        Admitted(given) => call(if type_of(given) == int_type() { "wrap32 $0" } else { "round32 $0" }),
        NewHandle(..) => call("Handle.make $0"),
        Widen(_) => call("Int64.of_int $0"),
        TrailingZeros(bits) => {
            call(if type_of(bits) == int_type() { "trailing_zeros $0" } else { "trailing_zeros64 $0" })
        }
        HashOf(value) if is_handle(value) => call("Int64.of_int (Handle.id $0)"),
        HashOf(_) => call("Int64.of_int (Hashtbl.hash $0)"),
        Convert(_, to) if to == float_type() => call("Int32.float_of_bits (Int32.of_int $0)"),
        Convert(_, to) if to == double_type() => call("Int64.float_of_bits $0"),
        Convert(_, to) if to == long_type() => call("Int64.bits_of_float $0"),
        Convert(..) => call("Int32.to_int (Int32.bits_of_float $0)"),
        ReadLong => call("Int64.of_string (read_line ())"),
        Entropy => call("Random.State.int64 (Random.State.make_self_init ()) Int64.max_int"),
        UnitCount(_) => call("String.length $0"),
        UnitAt(..) => call("String.get_uint8 $0 $1"),
        _ => return None,
    })
}

fn non_finite(value: f64) -> Pattern<'static> {
    Pattern::atom(match value {
        f64::INFINITY => "infinity",
        f64::NEG_INFINITY => "neg_infinity",
        _ => "nan",
    })
}

fn builtin(primitive: Primitive) -> Option<Pattern<'static>> {
    Some(match primitive {
        Primitive::Concat => Pattern::right(CONCATENATION, "$0 ^ $1"),
        Primitive::Length => call("utf8_length $0"),
        Primitive::Substring => call("utf8_sub $0 $1 $2"),
        Primitive::StartsWith => call("String.starts_with ~prefix:$1 $0"),
        Primitive::EndsWith => call("String.ends_with ~suffix:$1 $0"),
        Primitive::Contains => call("has_substring $0 $1"),
        Primitive::AsciiLower => call("String.lowercase_ascii $0"),
        Primitive::CodePoints => call("utf8_decode $0"),
        Primitive::Character => call("utf8_encode $0"),
        Primitive::DoubleOfLong => call("Int64.to_float $0"),
        Primitive::DoubleOfFloat => Pattern::atom("$0"),
        Primitive::FloatOfDouble => call("round32 $0"),
        Primitive::LongOfDouble => call("Int64.of_float $0"),
        _ => return None,
    })
}

/// An `int64 array` would box each element.
pub fn is_packed(ty: Type) -> bool {
    ty == array_type(long_type())
}

/// An operation on Ints, whose result is right in its low 32 bits.
fn on_int(operation: Expr) -> Option<Pattern<'static>> {
    Some(match operation.view() {
        _ if type_of(operation) != int_type() => return None,
        Binary(op, ..) | Unwrapped(op, ..) => match op {
            BinOp::Add => Pattern::left(SUM, "$0 + $1"),
            BinOp::Sub => Pattern::left(SUM, "$0 - $1"),
            BinOp::Mul => Pattern::left(PRODUCT, "$0 * $1"),
            BinOp::Div => Pattern::left(PRODUCT, "$0 / $1"),
            _ => Pattern::left(PRODUCT, "$0 mod $1"),
        },
        Bits(BitOp::And, ..) => Pattern::left(PRODUCT, "$0 land $1"),
        Bits(BitOp::Or, ..) => Pattern::left(PRODUCT, "$0 lor $1"),
        Bits(BitOp::Xor, ..) => Pattern::left(PRODUCT, "$0 lxor $1"),
        Bits(BitOp::ShiftLeft, ..) => Pattern::operator(SHIFT, "$0 lsl $1"),
        Bits(BitOp::ShiftRight, ..) => Pattern::operator(SHIFT, "($0 land 0xFFFF_FFFF) lsr $1"),
        Negate(_) => Pattern::operator(SUM, "- $0").bracketing_below(APPLICATION),
        Convert(from, _) if type_of(from) == long_type() => call("Int64.to_int $0"),
        _ => return None,
    })
}

/// Int arithmetic. If `only_low_bits` matter to what takes it, that does the wrapping.
fn arithmetic(e: &mut Emitter, expr: Expr, only_low_bits: bool) -> Option<Code> {
    let spelling = on_int(expr)?;
    let divides =
        matches!(expr.view(), Binary(op, ..) | Unwrapped(op, ..) if matches!(op, BinOp::Div | BinOp::Rem));
    let wraps = !divides
        && !matches!(expr.view(), Bits(BitOp::And | BitOp::Or | BitOp::Xor, ..))
        && !cannot_wrap(expr);
    let code = spelling.fill(|hole| {
        let is_loose = match (expr.view(), hole) {
            (Bits(BitOp::ShiftLeft | BitOp::ShiftRight, ..), '1') => false,
            (Bits(BitOp::ShiftRight, ..), _) => true,
            (Bits(BitOp::And, _, mask), _) if is_natural(mask) => true,
            _ => !divides && (wraps || only_low_bits),
        };
        let part = operand(expr, usize::from(hole == '1'));
        let is_mask = matches!(expr.view(), Bits(BitOp::And | BitOp::Or | BitOp::Xor, ..));
        arithmetic(e, part, is_loose).unwrap_or_else(|| if is_mask { e.mask(part) } else { e.expr(part) })
    });
    Some(if wraps && !only_low_bits { applied(e.program.reworded("wrap32"), [code]) } else { code })
}

fn on_long(operation: Expr) -> &'static str {
    match operation.view() {
        Binary(op, ..) | Unwrapped(op, ..) => match op {
            BinOp::Add => "Int64.add $0 $1",
            BinOp::Sub => "Int64.sub $0 $1",
            BinOp::Mul => "Int64.mul $0 $1",
            BinOp::Div => "Int64.div $0 $1",
            _ => "Int64.rem $0 $1",
        },
        Bits(BitOp::And, ..) => "Int64.logand $0 $1",
        Bits(BitOp::Or, ..) => "Int64.logor $0 $1",
        Bits(BitOp::Xor, ..) => "Int64.logxor $0 $1",
        Bits(BitOp::ShiftLeft, ..) => "Int64.shift_left $0 $1",
        Bits(BitOp::ShiftRight, ..) => "Int64.shift_right_logical $0 $1",
        _ => "Int64.neg $0",
    }
}

fn on_double(op: BinOp) -> Pattern<'static> {
    match op {
        BinOp::Add => Pattern::left(SUM, "$0 +. $1"),
        BinOp::Sub => Pattern::left(SUM, "$0 -. $1"),
        BinOp::Mul => call("unfused_mul $0 $1"),
        _ => Pattern::left(PRODUCT, "$0 /. $1"),
    }
}

fn on_float(operation: Expr) -> Pattern<'static> {
    let rounded = |text| call(text).bracketing_below(APPLICATION);
    match operation.view() {
        Binary(BinOp::Add, ..) => rounded("round32 ($0 +. $1)"),
        Binary(BinOp::Sub, ..) => rounded("round32 ($0 -. $1)"),
        Binary(BinOp::Mul, ..) => rounded("round32 ($0 *. $1)"),
        Binary(..) => rounded("round32 ($0 /. $1)"),
        _ => Pattern::operator(SUM, "-. $0").bracketing_below(APPLICATION),
    }
}

/// Calls, and the forms whose names need their type's module.
pub fn named(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let program = e.program;
    if let Some(code) = arithmetic(e, expr, false) {
        return Some(code);
    }
    if let Some((name, arguments)) = e.call_parts(expr, CONSTRUCTORS) {
        let module =
            receiver(expr).filter(|_| !is_own_member(expr)).map(|own| program.type_name(type_of(own)));
        return Some(applied_or_unit(module.into_iter().chain([&*name]).join("."), arguments));
    }
    if let Some((whole, name)) = program.field_read(expr) {
        return Some(field(program, type_of(whole), e.expr(whole), name));
    }
    let values: Vec<Expr> = match expr.view() {
        FieldOf(container, name, _) if !is_own_member(expr) => {
            return Some(field(
                program,
                type_of(container),
                e.expr(container),
                program.name(Role::State, name),
            ));
        }
        Zero(ty) if let ContainerType(_) = ty.view() => {
            return Some(applied_or_unit(format!("{}.create", program.type_name(ty)), Vec::new()));
        }
        EnumCase(name, ty) => {
            return Some(Code::atom(format!("{}.{}", program.type_name(ty), program.case_name(ty, name))));
        }
        Convert(case, _) if let EnumType(cases) = type_of(case).view() => {
            let arms = cases
                .iter()
                .zip(0..)
                .map(|(name, at)| format!("{} -> {at}", e.expr(enum_case(name, type_of(case)))));
            let arms = arms.collect_vec().join(" | ");
            return Some(Code::atom(format!("(match {} with {arms})", e.expr(case))));
        }
        _ => given_parts(expr)?,
    };
    Some(record(program, type_of(expr), values.into_iter().map(|value| e.stored(value)).collect()))
}

fn record(program: &Declarations, ty: Type, values: Vec<Code>) -> Code {
    let fields = program.fields(ty).into_iter().zip(values);
    let fields = fields.map(|((name, _), value)| Code::atom(format!("{name} = {value}")));
    Code::atom(match fields.reduce(|all, next| Pattern::left(0, "$0; $1").apply([all, next])) {
        Some(fields) => format!("{{ {}.{fields} }}", program.type_name(ty)),
        None => "()".to_owned(),
    })
}

pub fn field(program: &Declarations, ty: Type, whole: Code, name: &str) -> Code {
    Code::atom(format!("{}.{}.{name}", whole.at(Level::MAX), program.type_name(ty)))
}

const COPIES: Copies = Copies {
    changes: |ty| matches!(ty.view(), CollectionType(..)),
    shallow: |ty| match ty.view() {
        OptionType(_) => call("Stdlib.Option.map (fun $2 -> $3) $0"),
        _ => call("Vec.copy $0"),
    },
    each: call("Vec.of_list (List.rev (List.rev_map (fun $1 -> $2) (Vec.to_list $0)))"),
    record,
    field,
};

fn applied_or_unit(name: String, mut arguments: Vec<Code>) -> Code {
    arguments.extend(arguments.is_empty().then(|| Code::atom("()")));
    applied(name, arguments)
}

/// Parameters with their types, which keep comparisons from being generic.
pub fn parameters(e: &Emitter, params: &[Parameter]) -> Vec<Code> {
    params
        .iter()
        .map(|param| Code::atom(format!("({} : {})", e.parameter_name(param), e.ty(param.ty))))
        .collect()
}

/// `let name a b =`
pub fn heading(keyword: &str, name: &str, parameters: Vec<Code>) -> String {
    format!("{keyword} {} =", applied_or_unit(name.to_owned(), parameters))
}

pub fn stmt(e: &mut Emitter, stmt: Stmt) {
    let (function, operands) = match stmt.view() {
        _ if is_empty(stmt) => return e.line("()"),
        Block(stmts) => {
            let texts = stmts.iter().map(|stmt| e.aside(|e| e.stmt(stmt)).trim_end().to_owned()).join(";\n");
            return e.page.verbatim(&(texts + "\n"));
        }
        If(test, yes, no) if is_empty(no) => {
            let heading = Pattern::statement("if $0 then").apply([e.expr(test)]);
            return match e.guarded(&heading, yes) {
                Guarded::Line(line) => e.line(format_args!("{heading} {line}")),
                Guarded::Block(lines) => {
                    e.line(format_args!("{heading} begin"));
                    e.page.verbatim(&lines);
                    e.line("end")
                }
            };
        }
        If(..) => return Common.stmt(e, stmt),
        Bind(..) => return e.spell_stmt("let $U$N = $0 in", stmt),
        Label(label, params, body, scope) => {
            let local = e.local_function(label, params, body, 1);
            e.line(heading(
                if local.is_recursive { "let rec" } else { "let" },
                &local.name,
                parameters(e, &local.params),
            ));
            e.page.verbatim(&local.body);
            e.line("in");
            return e.stmt(scope);
        }
        Jump(label, arguments) => (e.label_name(label), arguments.to_vec()),
        Receive(object, method, arguments, ..) => {
            let (program, lazy) = (e.program, e.program.walked(stmt));
            let name = lazy.map_or_else(|| program.function_name(method), |lazy| lazy.name);
            let call = applied(name, [object].into_iter().chain(arguments).map(|operand| e.expr(operand)));
            match lazy {
                Some(_) => e.line(format_args!("{call} |> Stdlib.Seq.iter")),
                None => e.line(call),
            }
            return e.nested(|e| e.spell_stmt("(fun $U$N ->\n$B\n)", stmt));
        }
        Assign(place, value) => match place.view() {
            Deref(handle, _) => (e.program.reworded("write_val").into(), vec![handle, value]),
            Element(whole, at) if is_packed(type_of(whole)) => {
                (e.program.reworded("set_long").into(), vec![whole, at, value])
            }
            Element(whole, at) if !is_array(whole) => ("Vec.set".into(), vec![whole, at, value]),
            _ => return e.spell_stmt("$0 <- $1", stmt),
        },
        Hold(handle) => {
            let HandleType(name) = type_of(handle).view() else { unreachable!("only a handle is held") };
            let val = e.program.val_type(name);
            let access = match COPIES.are_needed(val) {
                true => format!(
                    "(Handle.Copied (fun value -> {}))",
                    COPIES.of(e.program, val, Code::atom("value"))
                ),
                false => "Handle.Held".to_owned(),
            };
            let line = applied(e.program.reworded("set_access"), [e.expr(handle), Code::atom(access)]);
            return e.line(line);
        }
        Insert(whole, value) => ("Vec.push".into(), vec![whole, value]),
        DeleteBack(whole) => ("Vec.pop".into(), vec![whole]),
        Yield(value) => (e.callback.clone(), vec![value]),
        Fail(message) => ("invalid_arg".into(), vec![str(message)]),
        Refuse(why) => ("failwith".into(), vec![str(why.message().into())]),
        Print(value) if type_of(value) == long_type() => {
            return e.spell_stmt("print_string (Int64.to_string ($0))", stmt);
        }
        Print(value) => {
            (if type_of(value) == int_type() { "print_int" } else { "print_string" }.into(), vec![value])
        }
        Perform(value) if type_of(value) != tuple_type([]) => ("ignore".into(), vec![value]),
        _ => return e.spell_stmt("$0", stmt),
    };
    let arguments = operands.into_iter().map(|operand| e.expr(operand)).collect();
    e.line(applied_or_unit(function, arguments));
}
