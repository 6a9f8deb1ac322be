//! Settles the problems that a few rules of logic can, which spares their search.
//!
//! `assume not (u.name in [x.name | x <- users]); users.add(u);` evidently keeps the names unique.

mod before;
mod claims;
mod faults;
mod knowledge;
#[cfg(test)]
mod tests;

use passmill_framework::{Branch, rewrite};
use passmill_ir::any::{self, *};

use super::problem::{Body, Problem};
use knowledge::Knowledge;

/// True only if the problem has no counterexample.
pub fn is_evident(problem: &Problem) -> bool {
    let mut known = Knowledge::default();
    problem.given.iter().for_each(|holds| known.learn(unplaced(of(*holds))));
    for assumption in problem.assumptions.iter().map(|holds| unplaced(of(*holds))) {
        if !faults::cannot_fault(assumption, &known, &problem.queries) {
            return false;
        }
        known.learn(assumption);
    }
    match problem.body {
        Body::Value(value) => faults::cannot_fault(unplaced(of(value)), &known, &problem.queries),
        Body::Effect(_) if problem.effect_can_fault() => false,
        Body::Effect(body) => problem.at_risk.iter().all(|holds| {
            let broken = claims::with_witnesses(not(unplaced(of(*holds))));
            before::before(unplaced_stmt(of(body)), broken).is_some_and(|needed| known.refutes(needed))
        }),
    }
}

fn unplaced(expr: Expr) -> Expr {
    *passmill_framework::remembered(expr, |expr| rewrite!(expr, any { At(_, inner) => inner }))
}

fn unplaced_stmt(stmt: Stmt) -> Stmt {
    rewrite!(stmt, any { At(_, inner) => inner, StmtAt(_, inner) => inner })
}

fn mentions(node: impl Branch, name: passmill_framework::Name) -> bool {
    passmill_framework::uses(node, name) > 0
}
