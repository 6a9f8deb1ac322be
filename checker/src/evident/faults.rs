//! Whether each `the`, `min` and call in an expression is safe where it stands.

use passmill_framework::{Name, forall, substitute, substitute_all};
use passmill_ir::any::{self, *};
use passmill_ir::{BinOp, Keyword, element_type, parts, type_of};

use super::formulas::{mentions, rows_of};
use super::knowledge::Knowledge;
use crate::problem::Problem;
use crate::syntax::{query_parts, spanless};
use passmill_ir::is_map;

pub fn cannot_fault(expr: Expr, known: &Knowledge, problem: &Problem) -> bool {
    let safe_if = |condition, expr| cannot_fault(expr, &known.with(condition), problem);
    let safe = |expr| cannot_fault(expr, known, problem);
    forall!(expr, any {
        stop Binary(BinOp::And, a, b) | Implies(a, b) => safe(a) && safe_if(a, b),
        stop Binary(BinOp::Or, a, b) => safe(a) && safe_if(not(a), b),
        stop Cond(test, yes, no) => safe(test) && safe_if(test, yes) && safe_if(not(test), no),
        stop Comprehension(rows) => rows_cannot_fault(rows, known, problem),
        stop Let(name, value, body) => safe(value) && safe(unshadowed(name, type_of(value), body).1),
        stop ArgBest(_, name, xs, key) => {
            let key = unshadowed(name, element_type(type_of(xs)), key).1;
            safe(xs) && safe(key) && known.implies(prefix(Keyword::Exists, xs))
        }
        stop TryArgBest(_, name, xs, body) | SortedBy(name, xs, body) | GroupBy(name, xs, body) | Reach(name, xs, body) => {
            safe(xs) && safe(unshadowed(name, element_type(type_of(xs)), body).1)
        }
        Prefix(Keyword::Min | Keyword::Max, xs) => known.implies(prefix(Keyword::Exists, xs)),
        Prefix(Keyword::The, xs) => has_one_at_most(rows_of(xs), known),
        Call(name, arguments, _) => {
            let query = problem.queries[&name];
            let (parameters, assumptions, value) = query_parts(query);
            let here = |part| substitute_all(spanless(part), parameters.iter().copied().zip(arguments));
            let is_own = problem.answers_for(query);
            assumptions.into_iter().map(here).all(|holds| known.implies(holds) && (!is_own || safe(holds)))
                && (!is_own || safe(here(value)))
        }
    })
}

/// A variable of which nothing is known, and the scope with it in the binder's place.
fn unshadowed<B: passmill_framework::Branch<Lang = Lang>>(name: Name, ty: Type, scope: B) -> (Expr, B) {
    let variable = var(passmill_framework::fresh(name.as_str()), ty);
    (variable, substitute(scope, name, variable))
}

fn rows_cannot_fault(rows: Rows, known: &Knowledge, problem: &Problem) -> bool {
    let is_plain = forall!(rows, any {
        Prefix(Keyword::The | Keyword::Min | Keyword::Max, _) | ArgBest(..) | Call(..) => false,
    });
    match rows.view() {
        _ if is_plain => true,
        For(name, source, rest) => {
            let (element, rest) = unshadowed(name, element_type(type_of(source)), rest);
            let inside = if is_map(source) { bool(true) } else { member(element, source) };
            cannot_fault(source, known, problem) && rows_cannot_fault(rest, &known.with(inside), problem)
        }
        When(test, rest) => {
            cannot_fault(test, known, problem) && rows_cannot_fault(rest, &known.with(test), problem)
        }
        One(row) => cannot_fault(row, known, problem),
        _ => false,
    }
}

/// Whether the rows come from one collection, and their conditions fix a key that is unique in it.
fn has_one_at_most(rows: Rows, known: &Knowledge) -> bool {
    let For(name, source, mut rest) = rows.view() else { return false };
    let mut fixed = Vec::new();
    while let When(test, inner) = rest.view() {
        if let Binary(BinOp::Eq, a, b) = test.view() {
            let sides = [(a, b), (b, a)].into_iter().filter(|(_, outer)| !mentions(*outer, name));
            fixed.extend(sides.flat_map(|(key, _)| parts(key)));
        }
        rest = inner;
    }
    let is_fixed = |condition: &Expr| {
        let Prefix(Keyword::Unique, keys) = condition.view() else { return false };
        let For(own, collection, head) = rows_of(keys).view() else { return false };
        let One(key) = head.view() else { return false };
        let row = var(name, element_type(type_of(source)));
        collection == source
            && (own == name || !mentions(key, name))
            && parts(substitute(key, own, row)).iter().all(|part| fixed.contains(part))
    };
    matches!(rest.view(), One(_)) && known.conditions().iter().any(is_fixed)
}
