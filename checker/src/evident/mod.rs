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
use passmill_ir::typed;

use super::footprint::Footprint;
use super::problem::{Body, Problem, conjuncts};
use knowledge::Knowledge;

/// True only if the problem has no counterexample.
pub fn is_evident(problem: &Problem) -> bool {
    let mut known = Knowledge::default();
    problem.given.iter().for_each(|holds| known.learn(spanless(of(*holds))));
    for assumption in problem.assumptions.iter().map(|holds| spanless(of(*holds))) {
        if !faults::cannot_fault(assumption, &known, problem) {
            return false;
        }
        known.learn(assumption);
    }
    match problem.body {
        Body::Value(value) => faults::cannot_fault(spanless(of(value)), &known, problem),
        Body::Effect(_) if problem.effect_can_fault() => false,
        Body::Effect(body) => problem.at_risk.iter().all(|holds| keeps(body, *holds, &known)),
    }
}

/// The parts of the invariants at risk that an op does not evidently keep.
pub fn in_doubt(problem: &Problem) -> Vec<typed::Expr> {
    let Body::Effect(body) = problem.body else { return Vec::new() };
    let mut known = Knowledge::default();
    problem.given.iter().chain(&problem.assumptions).for_each(|holds| known.learn(spanless(of(*holds))));
    let written = Footprint::written_by(body);
    let is_touched = |holds: &typed::Expr| Footprint::read_by(*holds, &problem.queries).meets(&written);
    let parts = problem.at_risk.iter().flat_map(|holds| conjuncts(*holds));
    parts.filter(is_touched).filter(|holds| !keeps(body, *holds, &known)).collect()
}

fn keeps(body: typed::Stmt, holds: typed::Expr, known: &Knowledge) -> bool {
    let broken = claims::with_witnesses(not(spanless(of(holds))));
    before::before(spanless_stmt(of(body)), broken).is_some_and(|needed| known.refutes(needed))
}

pub fn spanless(expr: Expr) -> Expr {
    *passmill_framework::remembered(expr, |expr| rewrite!(expr, any { At(_, inner) => inner }))
}

fn spanless_stmt(stmt: Stmt) -> Stmt {
    rewrite!(stmt, any { At(_, inner) => inner, StmtAt(_, inner) => inner })
}

fn mentions(node: impl Branch, name: passmill_framework::Name) -> bool {
    passmill_framework::uses(node, name) > 0
}
