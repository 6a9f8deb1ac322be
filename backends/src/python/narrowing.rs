//! Keeps results and a client's values in range. A test passes most of them, and is quicker than a call.

use passmill_framework::emit::{Code, Pattern};
use passmill_ir::build::parts;
use passmill_ir::low::*;
use passmill_ir::{ArrayOp, BinOp, type_of};

use super::types;
use crate::emitter::{Emitter, Narrowing, cannot_wrap, is_integer};
use crate::rpython::spellings::{self as base, AND, CHOICE, NOT};

const NARROWING: Narrowing =
    Narrowing { masks_longs: true, functions: ["int32", "int64", "float32"], ..base::NARROWING };

pub fn expr(e: &mut Emitter, expr: Expr) -> Option<Code> {
    Some(match expr.view() {
        Admitted(given) => e.spell(admission(given)?, expr),
        IsAdmitted(whole) => needs_no_admission(e, whole),
        OnArray(ArrayOp::Sum, operands) if let [array, from, to] = operands.to_vec()[..] => {
            let is_whole = (from, to) == (int(0), length(array));
            let stretch = e.expr(if is_whole { array } else { on_array(ArrayOp::Section, operands) });
            narrowed(expr, Pattern::atom("sum($0)").apply([stretch]))
        }
        Binary(BinOp::Add | BinOp::Sub | BinOp::Mul, ..) | Negate(_)
            if is_integer(expr) && !cannot_wrap(expr) =>
        {
            narrowed(expr, e.exact(&NARROWING, expr)?)
        }
        _ => return e.narrowed(&NARROWING, expr),
    })
}

/// Narrows an argument in its own variable.
pub fn stmt(e: &mut Emitter, stmt: Stmt) -> Option<()> {
    let Bind(name, value, scope) = stmt.view() else { return None };
    let given = var(name, type_of(value));
    let spelling = match type_of(value).view() {
        _ if value != admitted(given) => return None,
        IntType => "if type($0) is not int or $0.bit_length() > 31:\n    $0 = int32($0)",
        LongType => "if type($0) is not int or $0.bit_length() > 63:\n    $0 = int64($0)",
        StringType => "if type($0) is not str:\n    $0 = exact_text($0)",
        _ => return None,
    };
    let given = e.expr(given);
    spelling.lines().for_each(|line| e.line(Pattern::statement(line).apply([given.clone()])));
    e.stmt(scope);
    Some(())
}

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
