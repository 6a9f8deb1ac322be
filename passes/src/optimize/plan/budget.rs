//! Limits on how much code a plan takes. That multiplies with each view that a view reads, and with each split,
//! so past a limit the rows are scanned instead.

use std::cell::{Cell, RefCell};

use itertools::Itertools;
use passmill_framework::{Branch, collect};
use passmill_ir::viewed::{self, *};

use super::{Planner, Purpose};
use crate::optimize::facts::handle_reads;
use crate::optimize::nest::Nest;
use rustc_hash::FxHashMap;

/// Enough for tests nested four deep, or two if ops write to the rows, or for
/// a chain of six handles that ops write to.
const MOST_UPDATES: usize = 32;
/// For several views of one expression. Those that are plain do not count, as their code grows with the spec.
const MOST_IN_ALL: usize = 28;

/// What one item may spend on splitting its comprehensions in two. Each part may need a table of its own.
const SPLITS: usize = 16;
/// Likewise for the rows that one write affects, since every write to every view spends it anew.
const SPLITS_OF_AN_UPDATE: usize = 4;

/// What is left to spend, and what has been counted.
pub struct Budget {
    most_updates: usize,
    splits_left: Cell<usize>,
    updates: RefCell<FxHashMap<View, usize>>,
}

impl Budget {
    pub fn new(purpose: Purpose) -> Budget {
        let splits = if purpose == Purpose::Query { SPLITS } else { SPLITS_OF_AN_UPDATE };
        Budget { most_updates: MOST_UPDATES, splits_left: Cell::new(splits), updates: RefCell::default() }
    }
}

impl Planner<'_> {
    /// An equal expression, with views as elaborate as it can afford to have all together.
    pub fn within_budget(&self, expr: Expr) -> Expr {
        let planned = self.expr(expr);
        let views = collect!(planned, viewed { stop View(..) => this }).into_iter().unique();
        let updates = views.map(|view| self.updates_of(view)).filter(|updates| *updates > 2).collect_vec();
        if updates.len() < 2 || updates.iter().sum::<usize>() <= MOST_IN_ALL || self.budget.most_updates <= 2
        {
            return planned;
        }
        let budget = Budget { most_updates: self.budget.most_updates / 2, ..Budget::new(self.purpose) };
        Planner { budget, guarded: self.guarded.clone(), ..Planner::new(self.facts, self.purpose) }
            .within_budget(expr)
    }

    /// Whether one view may hold all these expressions.
    pub(super) fn is_affordable(&self, held: impl IntoIterator<Item = Expr>) -> bool {
        self.updates(make_tuple(held)) <= self.budget.most_updates
    }

    /// Pays for one more copy of the comprehension, if it can.
    pub(super) fn may_split(&self, nest: &Nest) -> bool {
        let left = self.budget.splits_left.get().checked_sub(self.updates(nest.rows()).div_ceil(2));
        left.inspect(|left| self.budget.splits_left.set(*left)).is_some()
    }

    /// About how many updates one write needs. At each update of a view that is read, the rows that read it
    /// leave and enter, and make all their other reads again. Each handle on the way to a written value needs an
    /// index of the rows behind it.
    fn updates(&self, held: impl Branch<Lang = Lang>) -> usize {
        let cells = collect!(held, viewed { stop View(..), Defined(view, keys) => (view, Some(keys)), KeysOf(view, _) => (view, None) });
        let cells = cells.into_iter().unique().collect_vec();
        let written = handle_reads(held).into_iter().filter(|(_, part)| self.facts.is_written(*part));
        let handles = written.map(|(handle, _)| handle).unique().count();
        let own = if handles == 0 { 1 } else { 2 };
        // Where a view's keys are rows, those also come and go.
        let times = |keys: &Option<_>| cells.len() + own + if keys.is_some() { 0 } else { 2 };
        let nested = cells.iter().map(|(view, keys)| self.updates_of(*view).saturating_mul(times(keys)));
        let chain = (handles * handles.saturating_sub(1) / 2).max(handles).max(1);
        nested.fold(own, usize::saturating_add).saturating_mul(chain)
    }

    fn updates_of(&self, view: View) -> usize {
        let View(_, rows) = view.view();
        let known = self.budget.updates.borrow().get(&view).copied();
        known.unwrap_or_else(|| {
            let count = self.updates(rows);
            self.budget.updates.borrow_mut().insert(view, count);
            count
        })
    }
}
