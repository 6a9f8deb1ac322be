//! Propagates a comprehension's equalities, before an index is chosen.

use passmill_ir::viewed::*;
use passmill_ir::{BinOp, type_of};

use super::Planner;
use super::comparison::Comparison;
use super::ties::{lexicographic, with_ties};
use super::wrapping::solved;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// Carrying takes quadratic time, and more conditions than this come only from comparing wide records.
const MOST_CARRIED: usize = 64;

impl Planner<'_> {
    /// Spells each condition as an index would take it: records part by part, and ties as tuples.
    pub(super) fn plain_conditions(&self, nest: &LoopNest) -> LoopNest {
        let names = nest.names();
        let by_parts = |condition: Expr| match condition.view() {
            Binary(BinOp::Eq, left, right)
                if matches!(type_of(left).view(), TupleType(_) | RecordType(_))
                    && !has_loop(condition)
                    && !has_extern(condition) =>
            {
                all_of(leaves(left).into_iter().zip(leaves(right)).map(|(left, right)| equal(left, right)))
            }
            Binary(BinOp::Or, ..) | Cond(..) if !has_extern(condition) && self.roots(nest).len() == 1 => {
                let read = |test| Comparison::of(test, &names);
                let found = lexicographic(with_ties(condition, nest, &read).unwrap_or(condition), &read);
                found.map_or(condition, |found| binary(found.op, found.inner, found.outer))
            }
            _ => solved(condition, &names).unwrap_or(condition),
        };
        LoopNest { conditions: Vec::new(), ..nest.clone() }.and(nest.conditions.iter().copied().map(by_parts))
    }

    /// Carries `a.k == p` into the other conditions on `a.k`: `a.k == b.k` gives `b` a key too, and `a.k > q`
    /// becomes a test of the arguments.
    pub(super) fn propagate_equalities(&self, nest: LoopNest) -> LoopNest {
        let (names, mut nest) = (nest.names(), self.plain_conditions(&nest));
        if !(2..=MOST_CARRIED).contains(&nest.conditions.len()) {
            return nest;
        }
        let roots = nest.sources.iter().filter(|source| self.summary.is_relation(source.collection));
        let owners: Vec<_> = roots.map(|root| nest.owned_by(root.name)).collect();
        let is_filter = |condition: Expr| owners.iter().any(|owned| mentions_only(condition, owned));
        let mut applied = Vec::new();
        loop {
            let key_at = |at: usize| {
                let key = Comparison::of(nest.conditions[at], &names)?;
                (key.op == BinOp::Eq
                    && !applied.contains(&at)
                    && !key.is_constant()
                    && !has_extern(key.outer))
                .then_some((at, key))
            };
            let Some((at, key)) = (0..nest.conditions.len()).find_map(key_at) else { return nest };
            applied.push(at);
            for (_, condition) in nest.conditions.iter_mut().enumerate().filter(|(other, _)| *other != at) {
                let carried = replace(*condition, &[(key.inner, key.outer)]);
                // Beside a list of its keys, a view keeps the filters of that list, and so can share its table.
                let drops_filter = !mentions(carried, &names) && self.listed.borrow().is_empty();
                if carried != *condition && (drops_filter || !is_filter(*condition)) {
                    *condition = carried;
                }
            }
        }
    }
}
