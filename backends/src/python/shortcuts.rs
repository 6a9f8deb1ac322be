//! Spellings that take the interpreter fewer steps than the usual ones would.

use passmill_framework::emit::{Code, Pattern};
use passmill_framework::{cases, uses};
use passmill_ir::build::Operand;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, ArrayOp, BinOp, DictOp, next_version, version_name};

use super::types;
use crate::emitter::Emitter;
use crate::rpython::spellings::{AND, CHOICE, COMPARISON, NOT, OR, PREFIX, SUM};

pub fn expr(e: &mut Emitter, expr: Expr) -> Option<Code> {
    let slice = |text| Pattern::atom(text).bracketing_below(SUM);
    Some(cases!(expr, low {
        // A case is slow to read from its class.
        EnumCase(case, ty) if e.function.is_some_and(|function| function.access != Access::Driver) => {
            Code::atom(types::case_constant(e.program, ty, case))
        }
        Element(array, at) if at == unwrapped(BinOp::Sub, length(array), int(1)) => e.spell(Pattern::atom("$0[-1]"), expr),
        OnArray(ArrayOp::Section, [_, Int(0), _]) => e.spell(slice("$0[:$2]"), expr),
        OnArray(ArrayOp::Section, [array, _, to]) if to == length(array) => e.spell(slice("$0[$1:]"), expr),
        Binary(BinOp::Eq | BinOp::Le, Length(all), Int(0)) => Pattern::right(NOT, "not $0").apply([e.expr(all)]),
        Binary(BinOp::Ge, at @ OnArray(ArrayOp::Find, _), Int(0)) => e.spell(Pattern::operator(COMPARISON, "$1 in $0"), at),
        Not(has @ OnDict(DictOp::Has, _)) => e.spell(Pattern::operator(COMPARISON, "$1 not in $0"), has),
        Unwrapped(BinOp::Sub, Int(0), _) => e.spell(Pattern::operator(PREFIX, "-$1"), expr),
        Cond(test, yes, no) => Pattern::right(CHOICE, "$1 if $0 else $2").apply([truthy(e, test), e.expr(yes), e.expr(no)]),
        _ => return None,
    }))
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

pub fn stmt(e: &mut Emitter, stmt: Stmt) -> Option<()> {
    let (spelling, operands) = cases!(stmt, low {
        Assign(to, OnArray(ArrayOp::Sort, [from])) if to == from => ("$0.sort()", [to, from]),
        // An integer has no limit here, so a version need not start again.
        Assign(to @ StateVar(name, _), next @ Binary(_, Bits(_, seen, _), _)) if name == version_name() && next == next_version(seen) => {
            ("$0 = $1 + 1", [to, seen])
        }
        Bind(name, value, Assign(to @ Var(..), Var(from, _))) if from == name => ("$0 = $1", [to, value]),
        InsertAt(all, at, item) if at == on_array(ArrayOp::Bisect, [all, item]) => ("insort_left($0, $1)", [all, item]),
        If(OnDict(DictOp::Has, place), Declare(name, OnDict(DictOp::At, same), Assign(to @ Var(..), Var(from, _))), Block([]))
            if place == same && from == name =>
        {
            ("$0 = $1", [to, dict_get(place.get(0)?, place.get(1)?, to)])
        }
        ForEach(name, from, Yield(Var(item, _))) if item == name => ("yield from $0", [from, from]),
        ForEach(name, from, Insert(to, Var(item, _))) if item == name && uses(to, name) == 0 => ("$0.extend($1)", [to, from]),
        Bind(name, OnArray(ArrayOp::Find, [all, item]), If(Binary(BinOp::Ge, at @ Var(own, _), Int(0)), deletion, Block([])))
            if own == name && deletion == delete_at(all, at) && item.is_cheap() && all.is_cheap() =>
        {
            ("if $1 in $0:\n    $0.remove($1)", [all, item])
        }
        _ => return None,
    });
    let operands = operands.map(|operand| e.expr(operand));
    spelling.lines().for_each(|line| e.line(Pattern::statement(line).apply(operands.clone())));
    Some(())
}
