//! Extremes, sorted lists and positions in them, read from ordered views.

use passmill_framework::{forall, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, type_of};

use super::index_scan::{entries, entry_type};
use super::maintainable::Position;
use super::{Consumer, Planner};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// The values of a comprehension, in an ordered view.
#[derive(Clone, Copy)]
struct Ranking {
    cell: Cell,
    order: Expr,
    bounds: (Bound, Bound),
}

/// Whether the rows are those of a `min` or `max`, where the value is its own key.
fn ties_are_equal(nest: &LoopNest) -> bool {
    nest.head().is_some_and(|pair| get_part(pair, 0) == get_part(pair, 1))
}

/// Whether the best of the rows can depend on their order.
pub fn first_tie_wins(nest: &LoopNest) -> bool {
    nest.reads_list() && !ties_are_equal(nest)
}

impl Planner<'_> {
    fn ranking(&self, nest: &LoopNest, value: Expr) -> Option<Ranking> {
        let access = self.whole_access(nest)?;
        let bounds = access.bounds_on(value)?;
        let order = self.view_value(&access, value, Position::Key)?;
        Some(Ranking { cell: access.ordered(order), order, bounds })
    }

    fn nest_of(&self, rows: Rows) -> LoopNest {
        let nest = LoopNest::of(rows);
        self.propagate_equalities(self.distinct_sources(&nest).map_or(nest, LoopNest::of))
    }

    /// The best of a whole group, which needs only a heap.
    pub(super) fn extreme(&self, end: End, rows: Rows) -> Option<Expr> {
        // As written: `nest_of` forgets the order of a `distinct`.
        if first_tie_wins(&LoopNest::of(rows)) {
            return None;
        }
        let nest = self.nest_of(rows);
        let (key, value) = nest.head().map(|pair| (get_part(pair, 0), get_part(pair, 1)))?;
        let top = |order: Expr| {
            let ranking =
                self.ranking(&nest, order).filter(|ranking| ranking.bounds == (unbounded(), unbounded()))?;
            fired("extreme");
            Some(extreme(ranking.cell, end, type_of(order)))
        };
        let can_rank =
            forall!(type_of(value), viewed { HandleType(_) | CollectionType(..) | NativeType(_) => false });
        if key == value {
            return top(key);
        }
        can_rank.then(|| top(make_tuple([key, value]))).flatten().map(|pair| get_part(pair, 1)).or_else(
            || {
                // Handles have no order, so the best key leads to them through a second index.
                let (name, best) = variable("best", type_of(key));
                Some(let_(
                    name,
                    top(key)?,
                    first(
                        self.rows(
                            freshen(nest.giving(value).and([equal(key, best)]).rows()),
                            Consumer::First,
                        ),
                    ),
                ))
            },
        )
    }

    /// At most one row, which has the best key of them all.
    pub(super) fn best_candidate(&self, end: End, nest: &LoopNest) -> Option<Rows> {
        let key = get_part(nest.head()?, 0);
        let Ranking { cell, order, bounds } = self.ranking(nest, key)?;
        fired("extreme");
        let (name, entry) = variable("best", entry_type(order));
        let best = get_part(entry, 0);
        let row = match ties_are_equal(nest) {
            true => make_tuple([best, best]),
            false => first(self.rows(freshen(nest.and([equal(key, best)]).rows()), Consumer::First)),
        };
        Some(with(
            name,
            first(rows_of(entries(cell, bounds, end, order))),
            when(non_zero(get_part(entry, 1)), one(row)),
        ))
    }

    /// The ranking of a `sorted`, and whether it ascends.
    fn as_sorted(&self, list: Expr) -> Option<(Ranking, Expr)> {
        let Sorted(ascending, elements) = list.view() else { return None };
        let nest = self.nest_of(rows_of(elements));
        Some((self.ranking(&nest, nest.head()?)?, self.expr(ascending)))
    }

    pub(super) fn sorted(&self, list: Expr) -> Option<Expr> {
        let (ranking, ascending) = self.as_sorted(list)?;
        fired("sorted");
        let from = |end| ranking.values(ranking.bounds, end);
        Some(collect(
            Kind::List,
            both(when(ascending, from(End::Least)), when(not(ascending), from(End::Greatest))),
        ))
    }

    pub(super) fn nth(&self, list: Expr, position: Expr) -> Option<Expr> {
        let (ranking, ascending) = self.as_sorted(list)?;
        fired("nth");
        let (name, at) = variable("position", int_type());
        let value = ranking.at(cond(ascending, at, ranking.mirror(at)));
        let inside =
            all_of([binary(BinOp::Ge, at, int(0)), binary(BinOp::Lt, at, ranking.count(ranking.bounds))]);
        let whole = ranking.bounds == (unbounded(), unbounded());
        Some(let_(
            name,
            self.expr(position),
            if whole { value } else { cond(inside, value, zero(type_of(value))) },
        ))
    }

    /// A slice walks from its first value to its last, and trims the repeats of those two.
    pub(super) fn sorted_slice(&self, list: Expr, from: Option<Expr>, to: Option<Expr>) -> Option<Expr> {
        let (ranking, ascending) = self.as_sorted(list)?;
        fired("sorted-slice");
        let [(from_name, start), (to_name, end), (count_name, count)] =
            ["start", "end", "count"].map(|hint| variable(hint, int_type()));
        let clamped = |bound: Expr| {
            let (name, at) = variable("bound", int_type());
            let_(
                name,
                self.expr(bound),
                cond(binary(BinOp::Lt, at, int(0)), int(0), cond(binary(BinOp::Gt, at, count), count, at)),
            )
        };
        let part = |from: End| {
            let value_at = |at| ranking.at(if from == End::Least { at } else { ranking.mirror(at) });
            let (name, first) = variable("first", type_of(ranking.order));
            let last = inclusive(value_at(binary(BinOp::Sub, end, int(1))));
            let (walked, passed) = match from {
                End::Least => ((inclusive(first), last), (ranking.bounds.0, exclusive(first))),
                End::Greatest => ((last, inclusive(first)), (exclusive(first), ranking.bounds.1)),
            };
            let [start_here, end_here] =
                [start, end].map(|at| Some(binary(BinOp::Sub, at, ranking.count(passed))));
            let_(
                name,
                value_at(start),
                slice(collect(Kind::List, ranking.values(walked, from)), start_here, end_here),
            )
        };
        let values = cond(
            binary(BinOp::Lt, start, end),
            cond(ascending, part(End::Least), part(End::Greatest)),
            zero(type_of(list)),
        );
        let values =
            let_(from_name, from.map_or(int(0), clamped), let_(to_name, to.map_or(count, clamped), values));
        Some(let_(count_name, ranking.count(ranking.bounds), values))
    }
}

impl Ranking {
    fn count(self, (lower, upper): (Bound, Bound)) -> Expr {
        between(self.cell, lower, upper, int_type())
    }

    fn mirror(self, position: Expr) -> Expr {
        binary(BinOp::Sub, binary(BinOp::Sub, self.count(self.bounds), int(1)), position)
    }

    /// The value at a position from the lower bound.
    fn at(self, position: Expr) -> Expr {
        let below = match self.bounds.0.view() {
            Unbounded => int(0),
            Inclusive(bound) => self.count((unbounded(), exclusive(bound))),
            Exclusive(bound) => self.count((unbounded(), inclusive(bound))),
        };
        nth(self.cell, binary(BinOp::Add, below, position), type_of(self.order))
    }

    fn values(self, bounds: (Bound, Bound), from: End) -> Rows {
        let (name, entry) = variable("entry", entry_type(self.order));
        for_(
            name,
            entries(self.cell, bounds, from, self.order),
            repeat(get_part(entry, 1), one(get_part(entry, 0))),
        )
    }
}
