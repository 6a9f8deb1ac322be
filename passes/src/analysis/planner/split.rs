//! Splits a comprehension into a union of parts that an index can serve.

use passmill_framework::Name;
use passmill_ir::BinOp;
use passmill_ir::viewed::*;

use super::comparison::Comparison;
use super::implications::without_implied;
use super::joins::is_equijoin;
use super::maintainable::Position;
use super::{Consumer, Planner, Purpose};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

impl Planner<'_> {
    pub(super) fn split(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        self.split_disjunction(nest, consumer)
            .or_else(|| self.split_wrapped(nest))
            .or_else(|| self.split_bounds(nest))
            .or_else(|| self.split_tail(nest, consumer))
    }

    /// `a or b` is the rows with `a`, and then those with `b` but not `a`.
    fn split_disjunction(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        let names = nest.names();
        let (at, first, second) = nest.conditions.iter().enumerate().find_map(|(at, &condition)| {
            let Binary(BinOp::Or, first, second) = condition.view() else { return None };
            let helps = |side: Expr| self.is_sargable(side, nest, &names);
            let is_filter = || self.in_view(condition, &nest.sources, Position::Value).is_some();
            let spans =
                |test: Expr| nest.sources.iter().all(|root| !mentions_only(test, &nest.owned_by(root.name)));
            // Where keys join the rows anyway, the disjunction only sifts their matches. A delta has those keys
            // from the changed row.
            let joins = || {
                let mut parts =
                    operands(BinOp::Or, condition).into_iter().flat_map(|side| operands(BinOp::And, side));
                spans(condition) && !is_equijoin(nest) && (self.purpose == Purpose::Query || parts.any(spans))
            };
            (helps(first) && helps(second) && (joins() || !is_filter())).then_some((at, first, second))
        })?;
        self.may_split(nest).then(|| {
            fired("disjunction");
            // Where only one row is wanted, it does no harm to meet it twice.
            let once = !consumer.ignores_repeats() || has_extern(second);
            // A negated `or` is its parts; a negated `and` stays whole, so that it is not split in turn.
            let excluded =
                operands(BinOp::Or, first).into_iter().filter(|_| once).map(|side| match side.view() {
                    Binary(BinOp::And, ..) => not(side),
                    _ => negation(side),
                });
            let rest = without_implied(nest.swapping(at, excluded.chain([second])));
            both(nest.swapping(at, [first]).rows(), passmill_framework::freshen(rest.rows()))
        })
    }

    /// Whether an index could find the rows that meet the condition.
    pub(super) fn is_sargable(&self, condition: Expr, nest: &LoopNest, names: &[Name]) -> bool {
        match condition.view() {
            _ if !mentions(condition, names) => true,
            Binary(BinOp::Or, left, right) => {
                self.is_sargable(left, nest, names) && self.is_sargable(right, nest, names)
            }
            Binary(BinOp::And, left, right) => [left, right]
                .into_iter()
                .any(|side| mentions(side, names) && self.is_sargable(side, nest, names)),
            _ => {
                let keyed = |found: Comparison| {
                    found.op != BinOp::Ne && self.in_view(found.inner, &nest.sources, Position::Key).is_some()
                };
                Comparison::of(condition, names).is_some_and(keyed)
                    || self.in_view(condition, &nest.sources, Position::Value).is_some()
                    || self.is_wrapped_range(condition, nest)
                    || self.as_key(condition, nest).is_some()
            }
        }
    }

    /// Of a strict and an inclusive bound on the same side, the arguments decide which one counts.
    fn split_bounds(&self, nest: &LoopNest) -> Option<Rows> {
        let names = nest.names();
        let bounds: Vec<(usize, Comparison)> = (nest.conditions.iter().enumerate())
            .filter(|(_, condition)| !has_extern(**condition))
            .filter_map(|(at, condition)| Some((at, Comparison::of(*condition, &names)?)))
            .filter(|(_, bound)| bound.is_bound() && !bound.is_constant())
            .collect();
        let mut pairs = itertools::Itertools::tuple_combinations(bounds.into_iter());
        let ((at_a, a), (at_b, b)) = pairs
            .find(|((_, a), (_, b))| a.inner == b.inner && a.is_lower() == b.is_lower() && a.op != b.op)?;
        self.may_split(nest).then(|| {
            fired("two-bounds");
            let op = if a.is_strict() { BinOp::Ge } else { BinOp::Gt };
            let a_decides = binary(if a.is_lower() { op } else { op.mirrored() }, a.outer, b.outer);
            let second = nest.swapping(at_a, [negation(a_decides)]).rows();
            both(nest.swapping(at_b, [a_decides]).rows(), passmill_framework::freshen(second))
        })
    }

    /// An aggregate over `xs + ys` inside a loop is one over each.
    fn split_tail(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        let Both(first, second) = nest.tail.view() else { return None };
        let with_tail = |tail| passmill_framework::freshen(LoopNest { tail, ..nest.clone() }.rows());
        (consumer != Consumer::InOrder && self.may_split(nest))
            .then(|| both(with_tail(first), with_tail(second)))
    }
}
