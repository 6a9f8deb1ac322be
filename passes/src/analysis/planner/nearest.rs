//! The best rows by `x + p`, `p - x` or `abs(x - p)`. Such a key follows the order of `x` over a few ranges, so
//! the best are at their ends.

use passmill_framework::{cases, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, row_type, type_of};

use super::ranges::farthest;
use super::shifts::Shifted;
use super::ties::along;
use super::{Consumer, Planner};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

impl Planner<'_> {
    /// Some of the pairs, among which are so many with the best keys.
    pub(super) fn nearest(&self, end: End, count: Expr, nest: &LoopNest) -> Option<Rows> {
        let pair = nest.head().filter(|_| !nest.has_extern())?;
        let key = leaves(get_part(pair, 0));
        let (value, is_absolute) = cases!(*key.first()?, viewed {
            Cond(Binary(BinOp::Lt, value, nothing), opposite, value)
                if nothing == zero(type_of(value)) && opposite == negate(value) => (value, true),
            _ => (key[0], false),
        });
        let (shifted, ty) = (Shifted::of(value, &nest.names())?, type_of(value));
        let (least, greatest) = (farthest(ty, End::Least)?, farthest(ty, End::Greatest)?);
        let stretch = |values: [Expr; 2], rises: bool| {
            // With nothing to break ties, one index serves both directions.
            let (first, end) = match (rises != shifted.is_mirrored, key.len()) {
                (true, _) => (shifted.inner, end),
                (false, 1) => (shifted.inner, end.opposite()),
                (false, _) => (binary(BinOp::Sub, number(ty, -1), shifted.inner), end),
            };
            let order = pack(&[&[first], &key[1..]].concat());
            shifted.by_ranges(values, |bounds| {
                let own = along(order, nest.and(bounds.to_vec()).giving(make_tuple([order, pair])));
                self.ranking(&own, order)?;
                let best = self.rows(freshen(own.rows()), Consumer::Top(end, count));
                let (name, ranked) = variable("ranked", row_type(best));
                Some(for_(name, collect(Kind::List, best), one(get_part(ranked, 1))))
            })
        };
        let rows = match is_absolute {
            false => stretch([least, greatest], true)?,
            // The least integer is its own opposite.
            true => both(
                both(
                    stretch([zero(ty), greatest], true)?,
                    stretch([negate(greatest), number(ty, -1)], false)?,
                ),
                stretch([least, least], true)?,
            ),
        };
        fired("nearest");
        Some(rows)
    }
}
