//! Moves an outer term across a comparison. Integers wrap, so `x - p > c` is one range of `x` or two.

use passmill_framework::{Name, freshen};
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, End, type_of};

use super::Planner;
use super::comparison::Comparison;
use super::maintainable::Position;
use super::ranges::farthest;
use super::shifts::Shifted;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// A comparison of a shifted value with an outer one.
fn against_outer(condition: Expr, names: &[Name]) -> Option<(Comparison, Shifted)> {
    let comparison = Comparison::of(condition, names).filter(|_| !has_extern(condition))?;
    Some((comparison, Shifted::of(comparison.inner, names)?))
}

/// A comparison of a shifted value with another of the same row.
fn against_inner(condition: Expr, names: &[Name]) -> Option<(Shifted, BinOp, Expr)> {
    let Binary(op, left, right) = condition.view() else { return None };
    (op.is_comparison() && mentions(left, names) && mentions(right, names)).then_some(())?;
    let (shifted, op, other) = [(left, op, right), (right, op.mirrored(), left)]
        .into_iter()
        .find_map(|(side, op, other)| Some((Shifted::of(side, names)?, op, other)))?;
    let is_of_one_row = names.iter().any(|name| mentions_only(make_tuple([shifted.inner, other]), &[*name]));
    (is_of_one_row && !has_extern(other)).then_some((shifted, op, other))
}

/// `x + p == q` as `x == q - p`, and `x + p == y` as `y - x == p`.
pub fn solved(condition: Expr, names: &[Name]) -> Option<Expr> {
    let Binary(op @ (BinOp::Eq | BinOp::Ne), ..) = condition.view() else { return None };
    match against_outer(condition, names) {
        Some((comparison, shifted)) => Some(binary(op, shifted.inner, shifted.inverse(comparison.outer))),
        None => against_inner(condition, names)
            .map(|(shifted, _, other)| binary(op, shifted.offset_for(other), shifted.offset)),
    }
}

/// `p - x.start > x.ttl` holds for a span of `p` that each row decides, and which may wrap.
pub fn by_spans_of_rows(nest: &LoopNest) -> Option<Rows> {
    let names = nest.names();
    let (at, (shifted, op, other)) = (0..).zip(&nest.conditions).find_map(|(at, condition)| {
        Some((
            at,
            against_inner(*condition, &names).filter(|(_, op, _)| !matches!(op, BinOp::Eq | BinOp::Ne))?,
        ))
    })?;
    // A test that is not strict is the opposite of one that is.
    let is_strict = matches!(op, BinOp::Gt | BinOp::Lt);
    let (beyond, end) = match op {
        BinOp::Gt | BinOp::Le => (BinOp::Gt, End::Greatest),
        _ => (BinOp::Lt, End::Least),
    };
    let [near, far] = [other, farthest(type_of(other), end)?].map(|value| shifted.offset_for(value));
    let [past_near, past_far] = [near, far].map(|edge| binary(beyond, shifted.offset, edge));
    let wraps = binary(beyond, near, far);
    let ([first, second], is_one_span) = match is_strict {
        true => ([past_near, negation(past_far)], negation(wraps)),
        false => ([negation(past_near), past_far], wraps),
    };
    let parts = [
        vec![is_one_span, first, second],
        vec![negation(is_one_span), first],
        vec![negation(is_one_span), second],
    ];
    parts.into_iter().map(|conditions| nest.swapping(at, conditions).rows()).reduce(both)
}

impl Planner<'_> {
    /// Whether [`Self::split_wrapped`] makes ranges of the condition.
    pub(super) fn is_wrapped_range(&self, condition: Expr, nest: &LoopNest) -> bool {
        against_outer(condition, &nest.names()).is_some_and(|(comparison, shifted)| {
            comparison.is_bound() && self.in_view(shifted.inner, &nest.sources, Position::Key).is_some()
        })
    }

    /// The rows up to where the range wraps, and those after.
    pub(super) fn split_wrapped(&self, nest: &LoopNest) -> Option<Rows> {
        let at = nest.conditions.iter().position(|condition| self.is_wrapped_range(*condition, nest))?;
        let (comparison, shifted) =
            against_outer(nest.conditions[at], &nest.names()).filter(|_| self.may_split(nest))?;
        fired("wrapped-range");
        let ty = type_of(shifted.inner);
        let (end, step) = if comparison.is_lower() { (End::Greatest, 1) } else { (End::Least, -1) };
        let far = farthest(ty, end)?;
        let near =
            binary(BinOp::Add, comparison.outer, number(ty, if comparison.is_strict() { step } else { 0 }));
        let values = if comparison.is_lower() { [near, far] } else { [far, near] };
        let rows =
            shifted.by_ranges(values, |bounds| Some(freshen(nest.swapping(at, bounds.to_vec()).rows())))?;
        Some(when(binary(comparison.op, far, comparison.outer), rows))
    }
}
