//! Integers of the form `inner + offset` or `offset - inner`, where the offset is outer.

use passmill_framework::{Name, cases};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, type_of};

use super::comparison::is_constant;
use super::ranges::farthest;
use crate::analysis::terms::*;

#[derive(Clone, Copy)]
pub struct Shifted {
    pub inner: Expr,
    pub offset: Expr,
    pub is_mirrored: bool,
}

impl Shifted {
    /// Sums wrap, so their terms may be regrouped.
    pub fn of(value: Expr, names: &[Name]) -> Option<Shifted> {
        let Binary(BinOp::Add | BinOp::Sub, ..) = value.view() else {
            return cases!(value, viewed { Negate(value) => Shifted::of(value, names).map(Shifted::negated), _ => None });
        };
        (is_integer(type_of(value)) && !has_extern(value)).then_some(())?;
        let (mut inner, outer): (Vec<_>, Vec<_>) =
            signed_terms(value, false).into_iter().partition(|(term, _)| mentions(*term, names));
        let is_mirrored = inner.first()?.1;
        inner.iter_mut().for_each(|(_, is_negative)| *is_negative ^= is_mirrored);
        let (inner, offset) = (total(inner)?, total(outer).filter(|offset| !is_constant(*offset))?);
        Some(Shifted { inner, offset, is_mirrored })
    }

    fn negated(self) -> Shifted {
        Shifted { offset: negate(self.offset), is_mirrored: !self.is_mirrored, ..self }
    }

    /// The `inner` for which it has this value.
    pub fn inverse(self, value: Expr) -> Expr {
        if self.is_mirrored {
            binary(BinOp::Sub, self.offset, value)
        } else {
            binary(BinOp::Sub, value, self.offset)
        }
    }

    /// The `offset` for which it has this value.
    pub fn offset_for(self, value: Expr) -> Expr {
        binary(if self.is_mirrored { BinOp::Add } else { BinOp::Sub }, value, self.inner)
    }

    /// Where it runs from `least` to `greatest`, `inner` has one range, or two if that wraps. These are the rows
    /// that `each` gives for the bounds of either.
    pub fn by_ranges(
        self,
        [least, greatest]: [Expr; 2],
        each: impl Fn(&[Expr]) -> Option<Rows>,
    ) -> Option<Rows> {
        let (inner, ty) = (self.inner, type_of(self.inner));
        let [from, to] = if self.is_mirrored { [greatest, least] } else { [least, greatest] };
        let [(low_name, low), (high_name, high)] = ["low", "high"].map(|hint| variable(hint, ty));
        let wraps = binary(BinOp::Gt, low, high);
        let top = cond(wraps, farthest(ty, End::Greatest)?, high);
        let before = each(&[binary(BinOp::Ge, inner, low), binary(BinOp::Le, inner, top)])?;
        let after = when(wraps, each(&[binary(BinOp::Le, inner, high)])?);
        Some(with(low_name, self.inverse(from), with(high_name, self.inverse(to), both(before, after))))
    }
}

/// Each with whether it is subtracted.
fn signed_terms(sum: Expr, is_negative: bool) -> Vec<(Expr, bool)> {
    match sum.view() {
        Binary(op @ (BinOp::Add | BinOp::Sub), left, right) => {
            [signed_terms(left, is_negative), signed_terms(right, is_negative ^ (op == BinOp::Sub))].concat()
        }
        Negate(operand) => signed_terms(operand, !is_negative),
        _ => vec![(sum, is_negative)],
    }
}

fn total(terms: Vec<(Expr, bool)>) -> Option<Expr> {
    terms.into_iter().fold(None, |sum, (term, is_negative)| {
        Some(match sum {
            Some(sum) => binary(if is_negative { BinOp::Sub } else { BinOp::Add }, sum, term),
            None if is_negative => negate(term),
            None => term,
        })
    })
}
