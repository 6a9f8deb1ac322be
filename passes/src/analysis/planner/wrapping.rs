//! Moves an outer term across a comparison. Integers wrap, so `x - p > c` is one range of `x` or two.

use passmill_framework::{Name, cases, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, type_of};

use super::Planner;
use super::comparison::Comparison;
use super::maintainable::Position;
use super::ranges::farthest;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// A comparison of `inner + offset`, or of `offset - inner`.
#[derive(Clone, Copy)]
struct Shifted {
    comparison: Comparison,
    inner: Expr,
    offset: Expr,
    is_mirrored: bool,
}

impl Shifted {
    fn of(condition: Expr, names: &[Name]) -> Option<Shifted> {
        let comparison = Comparison::of(condition, names)?;
        let (op, left, right) = cases!(comparison.inner, viewed {
            Binary(op @ (BinOp::Add | BinOp::Sub), left, right) => (op, left, right),
            Negate(Binary(BinOp::Sub, right, left)) => (BinOp::Sub, left, right),
            _ => return None,
        });
        let (inner, offset, is_mirrored) = match (mentions(left, names), mentions(right, names), op) {
            (true, false, BinOp::Add) => (left, right, false),
            (true, false, _) => (left, negate(right), false),
            (false, true, _) => (right, left, op == BinOp::Sub),
            _ => return None,
        };
        let varies = !Comparison { outer: offset, ..comparison }.is_constant();
        (varies && is_integer(type_of(inner)) && !has_extern(condition)).then_some(Shifted {
            comparison,
            inner,
            offset,
            is_mirrored,
        })
    }

    /// The `inner` for which the shifted side has this value.
    fn inverse(self, value: Expr) -> Expr {
        if self.is_mirrored {
            binary(BinOp::Sub, self.offset, value)
        } else {
            binary(BinOp::Sub, value, self.offset)
        }
    }
}

/// `x + p == q` as `x == q - p`.
pub fn solved(condition: Expr, names: &[Name]) -> Option<Expr> {
    let shifted = Shifted::of(condition, names).filter(|it| !it.comparison.is_bound())?;
    Some(binary(shifted.comparison.op, shifted.inner, shifted.inverse(shifted.comparison.outer)))
}

impl Planner<'_> {
    /// Whether [`Self::split_wrapped`] makes ranges of the condition.
    pub(super) fn is_wrapped_range(&self, condition: Expr, nest: &LoopNest) -> bool {
        Shifted::of(condition, &nest.names()).is_some_and(|it| {
            it.comparison.is_bound() && self.in_view(it.inner, &nest.sources, Position::Key).is_some()
        })
    }

    /// The rows up to where the range wraps, and those after.
    pub(super) fn split_wrapped(&self, nest: &LoopNest) -> Option<Rows> {
        let at = nest.conditions.iter().position(|condition| self.is_wrapped_range(*condition, nest))?;
        let shifted = Shifted::of(nest.conditions[at], &nest.names()).filter(|_| self.may_split(nest))?;
        fired("wrapped-range");
        let Shifted { comparison, inner, .. } = shifted;
        let ty = type_of(inner);
        let (end, step) = if comparison.is_lower() { (End::Greatest, 1) } else { (End::Least, -1) };
        let (far, greatest) = (farthest(ty, end)?, farthest(ty, End::Greatest)?);
        let near =
            binary(BinOp::Add, comparison.outer, number(ty, if comparison.is_strict() { step } else { 0 }));
        let has_values = binary(comparison.op, far, comparison.outer);
        let mut ends = [near, far].map(|value| shifted.inverse(value));
        if comparison.is_lower() == shifted.is_mirrored {
            ends.reverse();
        }
        let [(low_name, low), (high_name, high)] = ["low", "high"].map(|hint| variable(hint, ty));
        let wraps = binary(BinOp::Gt, low, high);
        let before = [binary(BinOp::Ge, inner, low), binary(BinOp::Le, inner, cond(wraps, greatest, high))];
        let after = [wraps, binary(BinOp::Le, inner, high)];
        let rows = both(nest.swapping(at, before).rows(), freshen(nest.swapping(at, after).rows()));
        Some(when(has_values, with(low_name, ends[0], with(high_name, ends[1], rows))))
    }
}
