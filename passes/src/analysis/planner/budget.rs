//! Limits on how much code a plan takes. That multiplies with each view that a view reads, and with each split,
//! so past a limit the rows are scanned instead.

use itertools::Itertools;
use passmill_framework::{Branch, collect, freshen};
use passmill_ir::viewed::{self, *};

use super::Planner;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::views::{listed_count, views_in};
use crate::analysis::write_summary::handle_reads;

/// For several views of one expression. Those that are plain do not count, as their code grows with the spec.
const MOST_IN_ALL: usize = 56;

impl Planner<'_> {
    /// An equal expression, with views as elaborate as it can afford to have all together.
    pub fn within_budget(&self, expr: Expr) -> Expr {
        if !self.reads_relation(expr) {
            return expr;
        }
        let planned = self.by_cases(freshen(expr));
        let views = views_in(planned).into_iter().unique();
        let updates = views.map(|view| self.updates_of(view)).filter(|updates| *updates > 2).collect_vec();
        if updates.len() < 2 || updates.iter().sum::<usize>() <= MOST_IN_ALL || self.most_updates <= 2 {
            return planned;
        }
        let (most_updates, guarded) = (self.most_updates / 2, self.guarded.clone());
        Planner { most_updates, guarded, ..Planner::new(self.summary, self.purpose) }.within_budget(expr)
    }

    /// Whether one view may hold all these expressions.
    pub(super) fn is_affordable(&self, held: impl IntoIterator<Item = Expr>) -> bool {
        self.updates(make_tuple(held)) <= self.most_updates
    }

    /// Pays for one more copy of the comprehension, if it can.
    pub(super) fn may_split(&self, nest: &LoopNest) -> bool {
        let left = self.splits_left.get().checked_sub(self.updates(nest.rows()).div_ceil(2));
        left.inspect(|left| self.splits_left.set(*left)).is_some()
    }

    /// About how many updates one write needs. At each update of a view that is read, the rows that read it
    /// leave and enter, and make all their other reads again. Each handle on the way to a written value needs an
    /// index of the rows behind it.
    fn updates(&self, held: impl Branch<Lang = Lang>) -> usize {
        let cells = collect!(held, viewed { stop View(..), Defined(view, keys) => (view, Some(keys)), KeysOf(view, _) => (view, None) });
        let cells = cells.into_iter().unique().collect_vec();
        let written = handle_reads(held).into_iter().filter(|(_, part)| self.summary.is_written(*part));
        let handles = written.map(|(handle, _)| handle).unique().count();
        let own = if handles == 0 { 1 } else { 2 };
        // Where a view's keys are rows, those also come and go.
        let times = |keys: &Option<_>| cells.len() + own + if keys.is_some() { 0 } else { 2 };
        let nested = cells.iter().map(|(view, keys)| self.updates_of(*view).saturating_mul(times(keys)));
        let chain = (handles * handles.saturating_sub(1) / 2).max(handles).max(1);
        nested.fold(own, usize::saturating_add).saturating_mul(chain)
    }

    fn updates_of(&self, view: View) -> usize {
        // A query walks the count itself.
        let View(_, rows) = listed_count(view).unwrap_or(view).view();
        let known = self.updates.borrow().get(&view).copied();
        known.unwrap_or_else(|| {
            let count = self.updates(rows);
            self.updates.borrow_mut().insert(view, count);
            count
        })
    }
}
