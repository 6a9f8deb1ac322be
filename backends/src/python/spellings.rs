//! Where Python 3 differs from RPython: integers are unbounded, Strings are code points, and tuples are its own.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::{cases, exists, uses};
use passmill_ir::build::{Operand, parts};
use passmill_ir::low::{self, *};
use passmill_ir::{
    Access, ArrayOp, BinOp, DictOp, Primitive, element_type, next_version, type_of, version_name,
};

use super::types;
use crate::emitter::{Emitter, Narrowing, cannot_wrap, is_integer};
use crate::rpython::spellings::{self as base, AND, CHOICE, COMPARISON, NOT, OR, PREFIX, PRODUCT, SUM};

pub const NARROWING: Narrowing =
    Narrowing { masks_longs: true, functions: ["int32", "int64", "float32"], ..base::NARROWING };

pub fn expr(expr: Expr) -> Option<Pattern<'static>> {
    Some(Pattern::atom(match expr.view() {
        EnumCase(..) => "$T.$N",
        Long(i64::MIN) => return Some(Pattern::operator(PREFIX, "$N")),
        Convert(from, _) if let EnumType(_) = type_of(from).view() => {
            return Some(Pattern::operator(PREFIX, "+$0"));
        }
        Convert(_, to) if let EnumType(_) = to.view() => "$T($0)",
        Element(array, at) if at == unwrapped(BinOp::Sub, length(array), int(1)) => "$0[-1]",
        // The length may hold a `:=`, which a comprehension's source cannot.
        NewArray(_, ty) => match element_type(ty).view() {
            CollectionType(..) | ArrayType(_) => "array_of($0, list)",
            DictType(..) => "array_of($0, dict)",
            _ if types::COPIES.are_needed(element_type(ty)) => "array_of($0, lambda: $Z)",
            _ => return Some(Pattern::operator(PRODUCT, "[$Z] * $0")),
        },
        Duplicate(_) => "list($0)",
        OnArray(ArrayOp::Bisect, _) => "bisect_left($0, $1)",
        OnArray(ArrayOp::BisectAfter, _) => "bisect_right($0, $1)",
        OnArray(ArrayOp::Find, _) => return Some(Pattern::right(CHOICE, "$0.index($1) if $1 in $0 else -1")),
        OnArray(ArrayOp::Sort, _) => "sorted($0)",
        OnArray(ArrayOp::Section, operands) if let [array, from, to] = operands.to_vec()[..] => {
            let text = match (from == int(0), to == length(array)) {
                (true, _) => "$0[:$2]",
                (false, true) => "$0[$1:]",
                (false, false) => "$0[$1:$2]",
            };
            return Some(Pattern::atom(text).bracketing_below(SUM));
        }
        OnDict(DictOp::Has, _) => return Some(Pattern::operator(COMPARISON, "$1 in $0")),
        OnDict(DictOp::At, _) => "$0[$1]",
        OnDict(DictOp::Compacted, _) => "dict($0)",
        HashOf(value) if type_of(value) == string_type() => "hash_text($0)",
        Filled(_) | Contents(_) => "$0",
        Admitted(given) => return admission(given),
        Builtin(Primitive::Length, _) => "len($0)",
        Builtin(Primitive::Substring, _) => return Some(Pattern::atom("$0[$1:$2]").bracketing_below(SUM)),
        Builtin(Primitive::Contains, _) => return Some(Pattern::operator(COMPARISON, "$1 in $0")),
        Builtin(Primitive::AsciiLower, _) => "$0.translate(ASCII_LOWER)",
        Builtin(Primitive::CodePoints, _) => "list(map(ord, $0))",
        Builtin(Primitive::Character, _) => "chr($0)",
        ReadLong => "read_long()",
        _ => return None,
    }))
}

/// A test passes most values, and is quicker than the call.
fn admission(given: Expr) -> Option<Pattern<'static>> {
    let (tested, called) = match type_of(given).view() {
        IntType => ("$0 if type($0) is int and $0.bit_length() < 32 else int32($0)", "int32($0)"),
        LongType => ("$0 if type($0) is int and $0.bit_length() < 64 else int64($0)", "int64($0)"),
        StringType => ("$0 if type($0) is str else exact_text($0)", "exact_text($0)"),
        BoolType => return None,
        FloatType => return Some(Pattern::atom("float32($0)")),
        _ => return Some(Pattern::atom("float64($0)")),
    };
    Some(if let Var(..) = given.view() { Pattern::right(CHOICE, tested) } else { Pattern::atom(called) })
}

/// The forms that need more than their own operands.
pub fn rearranged(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let program = e.program;
    Some(match expr.view() {
        // A case is slow to read from its class.
        EnumCase(case, ty) if e.function.is_some_and(|function| function.access != Access::Driver) => {
            Code::atom(types::case_constant(program, ty, case))
        }
        IsAdmitted(whole) => needs_no_admission(e, whole),
        MakeTuple(_) | MakeRecord(_) => {
            let parts = parts(expr)?.into_iter().map(|part| e.expr(part)).collect();
            types::assembled(program, type_of(expr), parts)
        }
        GetField(..) | GetPart(..) => {
            let (whole, field) = program.field_read(expr)?;
            types::field(program, type_of(whole), e.expr(whole), field)
        }
        NewHandle(val, ty) => Code::atom(format!("{}({})", program.type_name(ty), e.arguments([val]))),
        DictGet(dict, key, otherwise) => {
            Pattern::atom("$0.get($1, $2)").apply([e.expr(dict), hashable(e, key), e.expr(otherwise)])
        }
        Binary(BinOp::Eq | BinOp::Le, size, least)
            if let (Length(all), Int(0)) = (size.view(), least.view()) =>
        {
            Pattern::right(NOT, "not $0").apply([e.expr(all)])
        }
        Binary(BinOp::Ge, at, least)
            if let (OnArray(ArrayOp::Find, _), Int(0)) = (at.view(), least.view()) =>
        {
            e.spell(Pattern::operator(COMPARISON, "$1 in $0"), at)
        }
        Not(has) if let OnDict(DictOp::Has, _) = has.view() => {
            e.spell(Pattern::operator(COMPARISON, "$1 not in $0"), has)
        }
        Unwrapped(BinOp::Sub, nothing, _) if nothing == int(0) => {
            e.spell(Pattern::operator(PREFIX, "-$1"), expr)
        }
        Cond(test, yes, no) => {
            Pattern::right(CHOICE, "$1 if $0 else $2").apply([truthy(e, test), e.expr(yes), e.expr(no)])
        }
        OnArray(ArrayOp::Sum, operands) if let [array, from, to] = operands.to_vec()[..] => {
            let is_whole = (from, to) == (int(0), length(array));
            let stretch = e.expr(if is_whole { array } else { on_array(ArrayOp::Section, operands) });
            narrowed(expr, Pattern::atom("sum($0)").apply([stretch]))
        }
        Unwrapped(BinOp::Div, ..) => e.spell(Pattern::left(PRODUCT, "$0 // $1"), expr),
        Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) | Negate(_)
            if is_integer(expr) && !cannot_wrap(expr) =>
        {
            narrowed(expr, exact_sum(e, expr))
        }
        _ => return None,
    })
}

/// Few results leave the range, so a test saves a call.
fn narrowed(like: Expr, exact: Code) -> Code {
    let width = if type_of(like) == int_type() { 32 } else { 64 };
    Code::new(CHOICE, format!("_n if (_n := {}).bit_length() < {width} else int{width}(_n)", exact.flat()))
}

fn needs_no_admission(e: &mut Emitter, whole: Expr) -> Code {
    let (own, ty, parts) = (e.expr(whole), type_of(whole), parts(whole).unwrap_or_default());
    let mut tests = match types::is_named(e.program, ty) {
        true => vec![format!("type({own}) is {}", e.ty(ty))],
        false => vec![format!("type({own}) is tuple and len({own}) == {}", parts.len())],
    };
    for part in parts {
        let own = e.expr(part).flat();
        tests.push(match type_of(part).view() {
            IntType => format!("type(_n := {own}) is int and _n.bit_length() < 32"),
            LongType => format!("type(_n := {own}) is int and _n.bit_length() < 64"),
            BoolType | DoubleType | StringType => format!("type({own}) is {}", e.ty(type_of(part))),
            _ => continue,
        });
    }
    let both = |a, b| Pattern::left(AND, "$0 and $1").apply([a, b]);
    tests.into_iter().map(|test| Code::new(NOT, test)).reduce(both).expect("it has a type")
}

/// A test, in which a collection can stand for its having elements.
pub fn truthy(e: &mut Emitter, test: Expr) -> Code {
    cases!(test, low {
        Binary(BinOp::Gt | BinOp::Ne, Length(all), Int(0)) => e.expr(all),
        Binary(BinOp::And, a, b) => Pattern::left(AND, "$0 and $1").apply([truthy(e, a), truthy(e, b)]),
        Binary(BinOp::Or, a, b) => Pattern::left(OR, "$0 or $1").apply([truthy(e, a), truthy(e, b)]),
        _ => e.expr(test),
    })
}

fn exact_sum(e: &mut Emitter, expr: Expr) -> Code {
    let (pattern, a, b) = match expr.view() {
        Binary(BinOp::Add, a, b) => (Pattern::left(SUM, "$0 + $1"), a, b),
        Binary(BinOp::Sub, a, b) => (Pattern::left(SUM, "$0 - $1"), a, b),
        Binary(BinOp::Mul, a, b) => (Pattern::left(PRODUCT, "$0 * $1"), a, b),
        Negate(a) => return Pattern::operator(PREFIX, "-$0").apply([exact_sum(e, a)]),
        _ => return e.expr(expr),
    };
    pattern.apply([exact_sum(e, a), exact_sum(e, b)])
}

/// A list has no hash, so in a dict's key it becomes a tuple.
fn hashable(e: &mut Emitter, key: Expr) -> Code {
    let has_lists = |ty: Type| exists!(ty, low { CollectionType(..) => true });
    match type_of(key).view() {
        _ if !has_lists(type_of(key)) => e.expr(key),
        _ if let Duplicate(original) = key.view() => hashable(e, original),
        CollectionType(_, element) if !has_lists(element) => Pattern::atom("tuple($0)").apply([e.expr(key)]),
        _ => Pattern::atom("as_key($0)").apply([e.expr(key)]),
    }
}

/// Writes a statement that needs more than its own operands.
pub fn rearranged_stmt(e: &mut Emitter, stmt: Stmt) -> Option<()> {
    let (spelling, operands) = cases!(stmt, low {
        DictSet(dict, key, value) => ("$0[$1] = $2", vec![e.expr(dict), hashable(e, key), e.expr(value)]),
        DictDelete(dict, key) => ("del $0[$1]", vec![e.expr(dict), hashable(e, key)]),
        Assign(to, OnArray(ArrayOp::Sort, [from])) if to == from => ("$0.sort()", vec![e.expr(to)]),
        Assign(StateVar(name, _), next @ Binary(BinOp::Add, Bits(_, seen, _), _)) if name == version_name() && next == next_version(seen) => {
            // An integer has no limit here, so a version need not start again.
            ("$0 = $1 + 1", vec![e.expr(state_var(name, int_type())), e.expr(seen)])
        }
        Bind(name, value, Assign(to @ Var(..), Var(from, _))) if from == name => ("$0 = $1", vec![e.expr(to), e.expr(value)]),
        Bind(name, OnArray(ArrayOp::Find, [all, item]), If(Binary(BinOp::Ge, at @ Var(own, _), Int(0)), deletion, Block([])))
            if own == name && deletion == delete_at(all, at) && item.is_cheap() && all.is_cheap() =>
        {
            let operands = [e.expr(all), e.expr(item)];
            e.line(Pattern::statement("if $1 in $0:").apply(operands.clone()));
            e.nested(|e| e.line(Pattern::statement("$0.remove($1)").apply(operands)));
            return Some(());
        }
        ForEach(name, from, Insert(to, Var(item, _))) if item == name && uses(to, name) == 0 => {
            ("$0.extend($1)", vec![e.expr(to), e.expr(from)])
        }
        _ => return None,
    });
    e.line(Pattern::statement(spelling).fill(|hole| operands[hole as usize - '0' as usize].clone()));
    Some(())
}

pub fn stmt(stmt: Stmt) -> Option<&'static str> {
    // A type checker learns too little from an empty list or a `None`.
    let is_vague = |value: Expr| {
        exists!(value, low { Zero(_) | NewArray(..) | Filled(_) => true })
            && exists!(type_of(value), low { HandleType(_) | OptionType(_) | NativeType(_) | CollectionType(..) | ArrayType(_) | DictType(..) => true })
    };
    Some(match stmt.view() {
        Bind(_, value, _) | Declare(_, value, _) if is_vague(value) => "$N: $T = $0",
        InsertAt(..) => "$0.insert($1, $2)",
        DeleteAt(..) => "del $0[$1]",
        Yield(_) => "yield $0",
        Receive(..) => "for $N in $0.$C($*):\n$B",
        Print(_) => "print_text($0)",
        _ => return None,
    })
}
