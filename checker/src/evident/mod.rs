//! Settles the problems that a few rules of logic can, which spares their search.
//!
//! `assume not (u.name in [x.name | x <- users]); users.add(u);` evidently keeps the names unique.

mod faults;
mod formulas;
mod knowledge;
mod precondition;
#[cfg(test)]
mod tests;

use passmill_framework::rewrite;
use passmill_ir::any::{self, not};
use passmill_ir::typed;

use super::footprint::Footprint;
use super::problem::{Body, Problem};
use super::syntax::{conjuncts, spanless};
use knowledge::Knowledge;

/// True only if the problem has no counterexample.
pub fn is_evident(problem: &Problem) -> bool {
    let mut known = Knowledge::default();
    problem.given.iter().for_each(|holds| known.learn(spanless(*holds)));
    for assumption in problem.assumptions.iter().map(|holds| spanless(*holds)) {
        if !faults::cannot_fault(assumption, &known, problem) {
            return false;
        }
        known.learn(assumption);
    }
    match problem.body {
        Body::Value(value) => faults::cannot_fault(spanless(value), &known, problem),
        Body::Effect(_) if problem.effect_can_fault() => false,
        Body::Effect(body) => {
            known.propagate();
            problem.at_risk.iter().all(|holds| keeps(body, *holds, &known))
        }
    }
}

/// The parts of the invariants at risk that an op does not evidently keep.
pub fn in_doubt(problem: &Problem) -> Vec<typed::Expr> {
    let Body::Effect(body) = problem.body else { return Vec::new() };
    let mut known = Knowledge::default();
    problem.given.iter().chain(&problem.assumptions).for_each(|holds| known.learn(spanless(*holds)));
    let written = Footprint::written_by(body, &problem.queries);
    let is_touched = |holds: &typed::Expr| Footprint::read_by(*holds, &problem.queries).meets(&written);
    let parts = problem.at_risk.iter().flat_map(|holds| conjuncts(*holds));
    parts.filter(is_touched).filter(|holds| !keeps(body, *holds, &known)).collect()
}

fn keeps(body: typed::Stmt, holds: typed::Expr, known: &Knowledge) -> bool {
    let broken = formulas::with_witnesses(not(spanless(holds)));
    let body = rewrite!(body, typed -> any { At(_, inner) => inner, StmtAt(_, inner) => inner });
    precondition::precondition(body, broken, broken).is_some_and(|needed| known.refutes(needed))
}
