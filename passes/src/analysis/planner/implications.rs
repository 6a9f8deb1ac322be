//! Decides the tests that a comprehension's other conditions imply or contradict, by their comparisons with literals.
//!
//! A split disjunction leaves many: beside `x.kind == "b"`, `not (x.kind == "a" and p)` holds; and no row has both
//! `x.n <= 10` and `x.n >= 20`. Each would cost a view.

use passmill_ir::BinOp;
use passmill_ir::viewed::*;

use crate::analysis::literal_tests::LiteralTest;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::{all_of, any_of, operands};

/// The work is quadratic.
const MOST_CONDITIONS: usize = 32;

/// The nest without what its other conditions decide. An extern's conditions must stay ahead of it.
pub fn without_implied(mut nest: LoopNest) -> LoopNest {
    if !(2..=MOST_CONDITIONS).contains(&nest.conditions.len()) || nest.has_extern() {
        return nest;
    }
    let mut at = 0;
    while let Some(&condition) = nest.conditions.get(at) {
        let others = nest.conditions.iter().enumerate().filter(|(other, _)| *other != at);
        let simpler =
            given(condition, &Vec::from_iter(others.filter_map(|(_, other)| LiteralTest::of(*other))));
        if simpler == condition {
            at += 1;
            continue;
        }
        fired("implied");
        nest.conditions
            .splice(at..=at, operands(BinOp::And, simpler).into_iter().filter(|part| *part != bool(true)));
        at = 0;
    }
    nest
}

fn given(condition: Expr, known: &[LiteralTest]) -> Expr {
    let decided = match condition.view() {
        _ if known.is_empty() => None,
        Binary(op @ (BinOp::And | BinOp::Or), left, right) => {
            let sides = [left, right].map(|side| given(side, known));
            (sides != [left, right]).then(|| if op == BinOp::And { all_of(sides) } else { any_of(sides) })
        }
        Not(inner) => Some(not(given(inner, known))),
        _ => LiteralTest::of(condition)
            .and_then(|test| known.iter().find_map(|fact| fact.decides(test)))
            .map(bool),
    };
    decided.unwrap_or(condition)
}
