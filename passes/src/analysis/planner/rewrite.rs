//! Walks an expression, and tries the rules on each comprehension.

use passmill_framework::{exists, freshen, rewrite, uses};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind};

use super::alternatives::{MOST_CHOICES, RESPELLINGS};
use super::context::{Consumer, Planner, Purpose};
use super::implications::without_implied;
use super::order;
use super::prefixes::by_prefix_range;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// The most expressions in a named aggregate that is repeated at each use.
const MOST_REPEATED: usize = 80;

impl Planner<'_> {
    /// An equal expression. Its binders must all differ.
    pub fn expr(&self, expr: Expr) -> Expr {
        if !self.reads_relation(expr) {
            return expr;
        }
        self.memo.plan(expr, self.guarded.get() && has_extern(expr), || self.plan(expr))
    }

    /// The plan of a whole expression, which may first choose between cases at run time.
    pub(super) fn by_cases(&self, expr: Expr) -> Expr {
        if let Let(name, value, body) = expr.view() {
            return let_(name, self.expr(value), self.by_cases(body));
        }
        let expr = by_prefix_range(expr).unwrap_or(expr);
        self.by_thresholds(expr).unwrap_or_else(|| self.cheapest(expr, RESPELLINGS, MOST_CHOICES))
    }

    pub(super) fn plan(&self, expr: Expr) -> Expr {
        rewrite!(expr, viewed {
            before View(..) => this,
            before Cond(test, yes, no) if has_extern(this) => {
                let [yes, no] = self.guarding(|| [walk.go(yes), walk.go(no)]);
                cond(walk.go(test), yes, no)
            }
            before Binary(op @ (BinOp::And | BinOp::Or), left, right) if has_extern(right) => {
                binary(op, walk.go(left), self.guarding(|| walk.go(right)))
            }
            before Sum(_) | Exists(_) => self.shared_plan(this).unwrap_or_else(|| self.aggregation(this)),
            before First(rows) => first(self.rows(rows, Consumer::First)),
            before Best(end, rows) => self.extreme(end, rows).unwrap_or_else(|| {
                let pairs = self.rows(rows, Consumer::Best(end));
                only_value(pairs).map_or_else(|| best(end, pairs), first)
            }),
            before Collect(kind, rows) => collect(kind, self.rows(rows, order_of(kind))),
            before Distinct(kind, rows) => match self.distinct(order_of(kind), rows) {
                Some(keys) => collect(kind, self.rows(keys, Consumer::AnyOrder)),
                None => distinct(kind, self.rows(rows, order_of(kind))),
            },
            before Reach(name, starts, next) => reach(name, walk.go(starts), self.guarding(|| walk.go(next))),
            before Without(left, right) => self.difference(left, right),
            before Binary(op @ (BinOp::Eq | BinOp::Ne), left, right) if kind_of(left).is_some() && self.reads_relation(this) => {
                self.same_elements(left, right).map(|same| if op == BinOp::Eq { same } else { not(same) })
            }
            before Sorted(..) => self.sorted(this),
            before SortedRows(end, pairs) => self.sorted(this).unwrap_or_else(|| sorted_rows(end, self.rows(pairs, Consumer::InOrder))),
            before Index(list, position) => self.nth(list, position),
            before Slice(list, from, to) => self.sorted_slice(list, from, to).or_else(|| self.merged_page(list, from, to?)),
            before StateVar(..) | KeysOf(..) if self.summary.is_relation(this) && kind_of(this) != Some(Kind::List) => {
                Some(collect(kind_of(this)?, self.rows(rows_of(this), Consumer::AnyOrder)))
            }
        })
    }

    /// Plans a `Sum` or an `Exists`.
    pub(super) fn aggregation(&self, expr: Expr) -> Expr {
        match expr.view() {
            Sum(rows) => sum(self.rows(rows, Consumer::Sum)),
            Exists(rows) => exists(self.rows(ones(rows), Consumer::Exists)),
            _ => self.plan(expr),
        }
    }

    /// Rows that serve the consumer as well as these do.
    pub fn rows(&self, rows: Rows, consumer: Consumer) -> Rows {
        match rows.view() {
            _ if !self.reads_relation(rows) => rows,
            NoRows(_) => rows,
            One(row) => one(self.expr(row)),
            Both(first, second) => both(self.rows(first, consumer), self.rows(second, consumer)),
            With(name, value, rest) => with(name, self.expr(value), self.rows(rest, consumer)),
            When(test, rest) => when(self.expr(test), self.guarded_rows(rest, consumer)),
            Repeat(times, rest) => repeat(self.expr(times), self.guarded_rows(rest, consumer)),
            For(..) => self.loops(rows, consumer),
        }
    }

    /// Plans what runs only under a condition, or in a loop.
    pub fn guarding<R>(&self, plan: impl FnOnce() -> R) -> R {
        let outer = self.guarded.replace(true);
        let planned = plan();
        self.guarded.set(outer);
        planned
    }

    pub(super) fn guarded_rows(&self, rows: Rows, consumer: Consumer) -> Rows {
        self.guarding(|| self.rows(rows, consumer))
    }

    fn loops(&self, rows: Rows, consumer: Consumer) -> Rows {
        let nest = LoopNest::of(rows);
        if let Some(unsorted) = order::unsorted(&nest, consumer) {
            return self.rows(unsorted, consumer);
        }
        let keeps_order = match consumer {
            Consumer::InOrder => nest.reads_list(),
            Consumer::Best(_) | Consumer::Top(..) => order::first_tie_wins(&nest),
            _ => false,
        };
        if keeps_order {
            return self.outermost_loop(&nest, consumer);
        }
        if let Some(flat) = self.without_name(&nest) {
            return self.rows(flat, consumer);
        }
        if let Some(over_keys) = self.distinct_sources(&nest) {
            return self.rows(over_keys, consumer);
        }
        if !nest.sources.iter().any(|source| self.summary.is_relation(source.collection)) {
            return self.outermost_loop(&nest, consumer);
        }
        if let Some(total) = (consumer == Consumer::Sum).then(|| self.listed_total(&nest)).flatten() {
            return one(total);
        }
        let is_ranked = matches!(consumer, Consumer::Best(_) | Consumer::Top(..));
        let nest = if is_ranked { order::along_keys(nest) } else { nest };
        let nest = without_implied(self.propagate_equalities(nest));
        if !nest.starts_with_loop() {
            return self.rows(nest.rows(), consumer);
        }
        if let Some(first) = self.outer_source(&nest) {
            let mut nest = nest;
            nest.sources[..=first].rotate_right(1);
            return self.outermost_loop(&nest, consumer);
        }
        (self
            .split(&nest, consumer)
            .or_else(|| self.unnest_exists(&nest))
            .or_else(|| self.as_intersection(&nest))
            .map(|simpler| self.rows(simpler, consumer)))
        .or_else(|| self.point_lookup(&nest, consumer))
        .or_else(|| self.aggregate(&nest, consumer))
        .or_else(|| self.stored_join(&nest, consumer))
        .or_else(|| self.index_scan(&nest, consumer))
        .unwrap_or_else(|| self.outermost_loop(&nest, consumer))
    }

    /// A name for a nested aggregate hides the conditions after it. If that is only lookups, it can be repeated.
    pub(super) fn without_name(&self, nest: &LoopNest) -> Option<Rows> {
        let is_cheap = |value| !larger_than(value, MOST_REPEATED) && !has_loop(self.expr(value));
        nest.inlined(|value| self.purpose == Purpose::Query && self.reads_relation(value) && is_cheap(value))
            .map(freshen)
    }

    fn aggregate(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        match consumer {
            // A List knows its length.
            _ if matches!(nest.sources[..], [only] if kind_of(only.collection) == Some(Kind::List)
                && nest.conditions.is_empty() && uses(nest.tail, only.name) == 0) =>
            {
                None
            }
            Consumer::Sum => self.total(nest).or_else(|| self.open_spans(nest)).map(one),
            Consumer::Exists => self.any_match(nest).map(|found| when(found, one(int(1)))),
            Consumer::Best(end) => self.best_candidate(end, nest).or_else(|| self.nearest(end, int(1), nest)),
            Consumer::Top(end, count) => {
                self.top_candidates(end, count, nest).or_else(|| self.nearest(end, count, nest))
            }
            Consumer::InOrder | Consumer::AnyOrder | Consumer::First => None,
        }
    }

    /// A source that is not state, such as an argument. It goes first, since it gives keys to the others.
    fn outer_source(&self, nest: &LoopNest) -> Option<usize> {
        let names = nest.names();
        let given = |collection| {
            !self.summary.is_relation(collection) && !mentions(collection, &names) && !has_extern(collection)
        };
        nest.sources.iter().position(|source| given(source.collection))
    }

    /// Keeps the first loop, and plans what is inside it.
    fn outermost_loop(&self, nest: &LoopNest, consumer: Consumer) -> Rows {
        let rows = nest.rows();
        let For(name, source, rest) = rows.view() else { return self.rows(rows, consumer) };
        for_(name, self.expr(source), self.guarded_rows(rest, consumer))
    }

    pub(super) fn reads_relation(&self, node: impl passmill_framework::Branch<Lang = Lang>) -> bool {
        exists!(node, viewed { stop View(..), StateVar(..) | KeysOf(..) => self.summary.is_relation(this) })
    }
}

/// The value of some pairs, if there is at most one.
fn only_value(pairs: Rows) -> Option<Rows> {
    match pairs.view() {
        One(pair) => Some(one(get_part(pair, 1))),
        When(test, rest) => Some(when(test, only_value(rest)?)),
        With(name, value, rest) => Some(with(name, value, only_value(rest)?)),
        _ => None,
    }
}

fn order_of(kind: Kind) -> Consumer {
    if kind == Kind::List { Consumer::InOrder } else { Consumer::AnyOrder }
}
