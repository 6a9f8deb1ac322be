//! Extremes, sorted lists and positions in them, read from ordered views.

use passmill_framework::{cases, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, End, Kind, element_type, row_type, type_of};

use super::access_path::AccessPath;
use super::carried::Carried;
use super::comparison::{IndexKey, Range};
use super::index_scan::{entries, entry_type};
use super::maintainable::Position;
use super::ranges::can_peak;
use super::ties::along;
use super::{Consumer, Planner};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// The rows of a comprehension, by an ordered view of a key.
#[derive(Clone)]
pub(super) struct Ranking {
    access: AccessPath,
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

/// The rows with a sorted source as it was before, if their consumer cannot tell.
pub fn unsorted(nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
    match consumer {
        Consumer::AnyOrder | Consumer::Exists => {}
        Consumer::Sum if is_integer(row_type(nest.tail)) => {}
        Consumer::Best(_) if ties_are_equal(nest) => {}
        _ => return None,
    }
    nest.sources.iter().enumerate().find_map(|(at, source)| {
        let mut nest = nest.clone();
        nest.sources[at].collection = match source.collection.view() {
            Sorted(_, elements) | Reversed(elements) => elements,
            SortedRows(_, pairs) => collect(Kind::Bag, values_of(pairs)),
            _ => return None,
        };
        Some(freshen(nest.rows()))
    })
}

/// The nest of some pairs, with its bounds in the terms of their keys.
pub fn along_keys(nest: LoopNest) -> LoopNest {
    match nest.head() {
        Some(pair) => along(get_part(pair, 0), nest),
        None => nest,
    }
}

/// Pairs whose two parts are one named value, with that value in their place.
fn without_names(pairs: Rows) -> Rows {
    let nest = LoopNest::of(pairs);
    cases!(nest.tail, viewed {
        With(name, value, One(MakeTuple([Var(name, _), Var(name, _)]))) => nest.giving(make_tuple([value, value])).rows(),
        _ => pairs,
    })
}

/// The pairs of a key and a value that a List sorts, and whether it ascends.
pub fn sorted_pairs(list: Expr) -> Option<(Rows, Expr)> {
    let (pairs, ascending) = match list.view() {
        Sorted(ascending, elements) => {
            let (name, value) = variable("element", element_type(type_of(elements)));
            (for_(name, elements, one(make_tuple([value, value]))), ascending)
        }
        SortedRows(end, pairs) if !first_tie_wins(&LoopNest::of(pairs)) => (pairs, bool(end == End::Least)),
        _ => return None,
    };
    Some((without_names(pairs), ascending))
}

fn values_of(pairs: Rows) -> Rows {
    let nest = LoopNest::of(pairs);
    let (name, pair) = variable("pair", row_type(pairs));
    match nest.head() {
        Some(pair) => nest.giving(get_part(pair, 1)).rows(),
        None => for_(name, collect(Kind::List, pairs), one(get_part(pair, 1))),
    }
}

impl Planner<'_> {
    /// The access to a comprehension of one collection, and a key of its rows as a view would hold it.
    fn keyed_access(&self, nest: &LoopNest, key: Expr) -> Option<(AccessPath, IndexKey)> {
        let access = (self.roots(nest).len() == 1).then(|| self.access(nest, &nest.names()))??;
        let stored = self.view_value(&access, key, Position::Key)?;
        Some((access, IndexKey { written: key, stored }))
    }

    pub(super) fn ranking(&self, nest: &LoopNest, key: Expr) -> Option<Ranking> {
        let (access, key) = self.keyed_access(nest, key)?;
        // A narrow range of something else is better read whole than sought along the order.
        let is_elsewhere = access.bounded_start(key).is_none() && access.limits.len() > 1;
        let has_better_index = || {
            access.tests.iter().any(|test| {
                !access.limits.iter().any(|limit| limit.condition == *test)
                    && self.is_sargable(*test, nest, &nest.names())
                    && mentions(*test, &nest.names())
            })
        };
        // Opaque text in a key or a bound must stay under the tests before it.
        let is_guarded = nest.has_extern() && access.tests.iter().any(|test| !mentions(*test, &nest.names()));
        (!is_elsewhere && !is_guarded && !has_better_index()).then(|| Ranking::of(access.sifted(key)))?
    }

    /// The rows between two bounds, from one end.
    fn walked(&self, ranking: &Ranking, (lower, upper): (Bound, Bound), from: End) -> Rows {
        let mut access = ranking.access.clone();
        access.range = access.range.map(|range| Range { lower, upper, ..range });
        let names = access.indexed.names();
        let of_arguments = all_of(
            access.residual.conditions.extract_if(.., |test| !mentions(*test, &names) && !has_extern(*test)),
        );
        freshen(when(self.expr(of_arguments), self.range_scan(access, from, Consumer::InOrder)))
    }

    /// The nest of some pairs, whose first parts are the keys to order by.
    fn nest_of(&self, rows: Rows) -> LoopNest {
        let nest = LoopNest::of(rows);
        let nest = self.without_name(&nest).map_or(nest, LoopNest::of);
        self.propagate_equalities(along_keys(self.distinct_sources(&nest).map_or(nest, LoopNest::of)))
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
            let access = self.join_access(&nest).filter(|access| access.range.is_none())?;
            let order = self.view_value(&access, order, Position::Key)?;
            let keys = make_tuple(access.keys.iter().map(|(key, _)| key.stored).chain([order]));
            self.has_few_keys(&nest, keys).then_some(())?;
            fired("extreme");
            Some(extreme(
                access.cell(ColumnKind::Ordered, Some(order), self.unit(&nest)),
                end,
                type_of(order),
            ))
        };
        if key == value {
            return top(key);
        }
        let carried = Carried::of(&nest, key, value);
        let any = || self.expr(exists(freshen(nest.giving(int(1)).rows())));
        can_rank(type_of(value))
            .then(|| top(carried.order()))
            .flatten()
            .map(|best| carried.value_at(best, any))
            .or_else(|| {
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
            })
    }

    /// At most one row, which has the best key of them all.
    pub(super) fn best_candidate(&self, end: End, nest: &LoopNest) -> Option<Rows> {
        let key = get_part(nest.head()?, 0);
        let ranking = self.ranking(nest, key);
        if !ranking
            .as_ref()
            .is_some_and(|ranking| ranking.is_exact() && type_of(ranking.order) == type_of(key))
        {
            let rows = match ranking {
                Some(ranking) => self.walked(&ranking, ranking.bounds, end),
                None => self.at_peak(end, nest, key)?,
            };
            fired("first-in-order");
            return Some(rows_of(slice(collect(Kind::List, rows), None, Some(int(1)))));
        }
        let Ranking { cell, order, bounds, .. } = ranking?;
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

    /// The rows with the best key in a range of another order, whose tree knows the best key of each subtree.
    fn at_peak(&self, end: End, nest: &LoopNest, key: Expr) -> Option<Rows> {
        let (access, key) = self.keyed_access(nest, key).filter(|(_, key)| can_peak(*key))?;
        let ranking = Ranking::of(access.by_order(access.most_bounded(|_| true)?, Some(key)))
            .filter(Ranking::is_exact)?;
        let (lower, upper) = ranking.bounds;
        // Each bound is computed twice.
        (!nest.has_extern()).then_some(())?;
        fired("peak");
        let (name, best) = variable("best", type_of(key.stored));
        let at_best = sifted(lower, if end == End::Least { BinOp::Le } else { BinOp::Ge }, best);
        let rows = self.walked(&ranking, (at_best, upper), End::Least);
        Some(with(name, peak(ranking.cell, lower, upper, end, type_of(key.stored)), rows))
    }

    /// The ranking of a `sorted`, and whether it ascends.
    fn as_sorted(&self, list: Expr) -> Option<(Ranking, Expr)> {
        let (pairs, ascending) = sorted_pairs(list)?;
        let (nest, ascending) = (self.nest_of(pairs), self.expr(ascending));
        let pair = nest.head()?;
        Some((self.ranking(&nest.giving(get_part(pair, 1)), get_part(pair, 0))?, ascending))
    }

    pub(super) fn is_in_order(&self, list: Expr) -> bool {
        self.as_sorted(list).is_some()
    }

    pub(super) fn sorted(&self, list: Expr) -> Option<Expr> {
        let (ranking, ascending) = self.as_sorted(list)?;
        fired("sorted");
        let from = |end, test| {
            if test == bool(false) {
                no_rows(element_type(type_of(list)))
            } else {
                when(test, self.walked(&ranking, ranking.bounds, end))
            }
        };
        Some(collect(Kind::List, both(from(End::Least, ascending), from(End::Greatest, not(ascending)))))
    }

    pub(super) fn nth(&self, list: Expr, position: Expr) -> Option<Expr> {
        let (ranking, ascending) = self.as_sorted(list).filter(|(ranking, _)| ranking.is_exact())?;
        fired("nth");
        let (name, at) = variable("position", int_type());
        if !ranking.holds_values() {
            let one = self.sorted_slice(list, Some(at), Some(binary(BinOp::Add, at, int(1))))?;
            return Some(let_(name, self.expr(position), index(one, int(0))));
        }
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

    /// So many of the rows from one end of a key, if an index has them in that order.
    pub(super) fn first_rows(&self, end: End, nest: &LoopNest, key: Expr, count: Expr) -> Option<Expr> {
        let ranking = self.ranking(nest, key)?;
        Some(slice(collect(Kind::List, self.walked(&ranking, ranking.bounds, end)), None, Some(count)))
    }

    /// A slice descends to its first order, and walks from there. One that starts at 0 need only walk.
    pub(super) fn sorted_slice(&self, list: Expr, from: Option<Expr>, to: Option<Expr>) -> Option<Expr> {
        from.filter(|from| *from != int(0))?;
        let (ranking, ascending) = self.as_sorted(list).filter(|(ranking, _)| ranking.is_exact())?;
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
            let (lower, upper) = ranking.bounds;
            let [onward, passed] = match from {
                End::Least => [|cut: Bound, _, upper| (cut, upper), |cut, lower, _| (lower, cut)],
                End::Greatest => [|cut: Bound, lower, _| (lower, cut), |cut, _, upper| (cut, upper)],
            };
            let [onward, passed] = [onward, passed]
                .map(|side: fn(Bound, Bound, Bound) -> (Bound, Bound)| move |cut| side(cut, lower, upper));
            let rows = if ranking.holds_values() {
                let repeats = binary(BinOp::Sub, ranking.count(passed(inclusive(first))), start);
                let rows =
                    both(repeat(repeats, one(first)), self.walked(&ranking, onward(exclusive(first)), from));
                slice(collect(Kind::List, rows), None, Some(binary(BinOp::Sub, end, start)))
            } else {
                let before = ranking.count(passed(exclusive(first)));
                let [start, end] = [start, end].map(|at| Some(binary(BinOp::Sub, at, before)));
                slice(collect(Kind::List, self.walked(&ranking, onward(inclusive(first)), from)), start, end)
            };
            let_(name, value_at(start), rows)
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
    fn of(access: AccessPath) -> Option<Ranking> {
        let Range { order, lower, upper } = access.range?;
        Some(Ranking {
            cell: access.ordered(order.stored),
            order: order.stored,
            bounds: (lower, upper),
            access,
        })
    }

    /// Whether the rows are just those that the view counts between the bounds.
    fn is_exact(&self) -> bool {
        self.access.residual.conditions.is_empty() && !matches!(self.bounds.0.view(), Sifted(..))
    }

    /// Whether each row is its own order.
    fn holds_values(&self) -> bool {
        self.access.residual.head() == self.access.range.map(|range| range.order.written)
    }

    fn count(&self, (lower, upper): (Bound, Bound)) -> Expr {
        between(self.cell, lower, upper, int_type())
    }

    fn mirror(&self, position: Expr) -> Expr {
        binary(BinOp::Sub, binary(BinOp::Sub, self.count(self.bounds), int(1)), position)
    }

    /// The value at a position from the lower bound.
    fn at(&self, position: Expr) -> Expr {
        let below = match self.bounds.0.view() {
            Unbounded | Sifted(..) => int(0),
            Inclusive(bound) => self.count((unbounded(), exclusive(bound))),
            Exclusive(bound) => self.count((unbounded(), inclusive(bound))),
        };
        nth(self.cell, binary(BinOp::Add, below, position), type_of(self.order))
    }
}
