//! The planner: rewrites an expression so that it reads views in place of state collections.
//!
//! Whatever is free in a comprehension is *outer*: a parameter, scalar state, an enclosing loop's
//! variable. What depends on its own variables alone, and changes only by writes that a view can
//! follow, is *inner*. A view is made of inner expressions, and read with outer ones.

mod access;
mod budget;
mod distinct;
mod enumerate;
mod inner;
mod memo;
mod nested;
mod order;
mod refine;
mod split;
mod totals;

use std::cell::Cell;

use passmill_framework::{exists, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind};

use self::budget::Budget;
use self::memo::Memo;
use super::facts::Facts;
use super::nest::Nest;
use super::terms::{each_row, has_extern, kind_of, mentions, rows_of};

pub struct Planner<'a> {
    facts: &'a Facts,
    purpose: Purpose,
    memo: Memo,
    /// Whether what is being planned runs only under a condition, which a view of it would not know.
    guarded: Cell<bool>,
    budget: Budget,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Query,
    /// Finding the rows that a write affects. Its views read no other view, and what ops write only in
    /// their keys. So each is simpler than the view that it serves, and few are needed.
    Update,
}

/// What rows are wanted for, and so which other rows would do as well.
#[derive(Clone, Copy, PartialEq)]
pub enum Goal {
    InOrder,
    AnyOrder,
    Sum,
    Exists,
    /// Any one row.
    First,
    Best(End),
}

impl<'a> Planner<'a> {
    pub fn new(facts: &'a Facts, purpose: Purpose) -> Planner<'a> {
        Planner {
            facts,
            purpose,
            memo: Memo::default(),
            guarded: Cell::new(false),
            budget: Budget::new(purpose),
        }
    }

    /// An equal expression. Its binders must all differ.
    pub fn expr(&self, expr: Expr) -> Expr {
        if !self.reads_relation(expr) {
            return expr;
        }
        self.memo.plan(expr, self.guarded.get() && has_extern(expr), || self.plan(expr))
    }

    fn plan(&self, expr: Expr) -> Expr {
        rewrite!(expr, viewed {
            before View(..) => this,
            before Cond(test, yes, no) if has_extern(this) => {
                let [yes, no] = self.guarding(|| [walk.go(yes), walk.go(no)]);
                cond(walk.go(test), yes, no)
            }
            before Binary(op @ (BinOp::And | BinOp::Or), left, right) if has_extern(right) => {
                binary(op, walk.go(left), self.guarding(|| walk.go(right)))
            }
            before Sum(rows) => sum(self.rows(rows, Goal::Sum)),
            before Exists(rows) => viewed::exists(self.rows(each_row(rows, |_| one(int(1))), Goal::Exists)),
            before First(rows) => first(self.rows(rows, Goal::First)),
            before Best(end, rows) => self.extreme(end, rows).unwrap_or_else(|| best(end, self.rows(rows, Goal::Best(end)))),
            before Collect(kind, rows) => collect(kind, self.rows(rows, order_of(kind))),
            before Distinct(kind, rows) => match self.distinct(order_of(kind), rows) {
                Some(keys) => collect(kind, self.rows(keys, Goal::AnyOrder)),
                None => distinct(kind, self.rows(rows, order_of(kind))),
            },
            before Sorted(..) => self.sorted(this),
            before Index(list, position) => self.nth(list, position),
            before Slice(list, from, to) => self.sorted_slice(list, from, to),
            before StateVar(..) | KeysOf(..) if self.facts.is_relation(this) && kind_of(this) != Some(Kind::List) => {
                Some(collect(kind_of(this)?, self.rows(rows_of(this), Goal::AnyOrder)))
            }
        })
    }

    /// Rows that serve the goal as well as these do.
    pub fn rows(&self, rows: Rows, goal: Goal) -> Rows {
        match rows.view() {
            _ if !self.reads_relation(rows) => rows,
            NoRows(_) => rows,
            One(row) => one(self.expr(row)),
            Both(first, second) => both(self.rows(first, goal), self.rows(second, goal)),
            With(name, value, rest) => with(name, self.expr(value), self.rows(rest, goal)),
            When(test, rest) => when(self.expr(test), self.guarded_rows(rest, goal)),
            Repeat(times, rest) => repeat(self.expr(times), self.guarded_rows(rest, goal)),
            For(..) => self.loops(rows, goal),
        }
    }

    /// Plans what runs only under a condition, or in a loop.
    pub fn guarding<R>(&self, plan: impl FnOnce() -> R) -> R {
        let outer = self.guarded.replace(true);
        let planned = plan();
        self.guarded.set(outer);
        planned
    }

    fn guarded_rows(&self, rows: Rows, goal: Goal) -> Rows {
        self.guarding(|| self.rows(rows, goal))
    }

    fn loops(&self, rows: Rows, goal: Goal) -> Rows {
        let nest = Nest::of(rows);
        let keeps_order = match goal {
            Goal::InOrder => nest.reads_list(),
            Goal::Best(_) => order::first_tie_wins(&nest),
            _ => false,
        };
        if keeps_order {
            return self.outermost_loop(&nest, goal);
        }
        if let Some(over_keys) = self.distinct_sources(&nest) {
            return self.rows(over_keys, goal);
        }
        if !nest.sources.iter().any(|source| self.facts.is_relation(source.collection)) {
            return self.outermost_loop(&nest, goal);
        }
        let nest = self.refine(nest);
        let rows = nest.rows();
        if !matches!(rows.view(), For(..)) {
            return self.rows(rows, goal);
        }
        if let Some(first) = self.given_source(&nest) {
            let mut nest = nest;
            nest.sources[..=first].rotate_right(1);
            return self.outermost_loop(&nest, goal);
        }
        (self
            .split(&nest, goal)
            .or_else(|| self.exists_as_key(&nest))
            .map(|simpler| self.rows(simpler, goal)))
        .or_else(|| self.single_row(&nest, goal))
        .or_else(|| self.aggregate(&nest, goal))
        .or_else(|| self.enumerate(&nest, goal))
        .unwrap_or_else(|| self.outermost_loop(&nest, goal))
    }

    fn aggregate(&self, nest: &Nest, goal: Goal) -> Option<Rows> {
        match goal {
            // A List knows its length.
            _ if matches!(nest.sources[..], [only] if kind_of(only.collection) == Some(Kind::List)
                && nest.conditions.is_empty() && !mentions(nest.tail, &[only.name])) =>
            {
                None
            }
            Goal::Sum => self.total(nest).map(one),
            Goal::Exists => self.any_match(nest).map(|found| when(found, one(int(1)))),
            Goal::Best(end) => self.best_candidate(end, nest),
            Goal::InOrder | Goal::AnyOrder | Goal::First => None,
        }
    }

    /// A source that is not state, such as an argument. It goes first, since it gives keys to the others.
    fn given_source(&self, nest: &Nest) -> Option<usize> {
        let names = nest.names();
        let given = |collection| {
            !self.facts.is_relation(collection) && !mentions(collection, &names) && !has_extern(collection)
        };
        nest.sources.iter().position(|source| given(source.collection))
    }

    /// Keeps the first loop, and plans what is inside it.
    fn outermost_loop(&self, nest: &Nest, goal: Goal) -> Rows {
        let rows = nest.rows();
        let For(name, source, rest) = rows.view() else { return self.rows(rows, goal) };
        for_(name, self.expr(source), self.guarded_rows(rest, goal))
    }

    fn reads_relation(&self, node: impl passmill_framework::Branch<Lang = Lang>) -> bool {
        exists!(node, viewed { stop View(..), StateVar(..) | KeysOf(..) => self.facts.is_relation(this) })
    }
}

fn order_of(kind: Kind) -> Goal {
    if kind == Kind::List { Goal::InOrder } else { Goal::AnyOrder }
}
