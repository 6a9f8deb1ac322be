//! What the planner knows, and what it may still spend.

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use passmill_ir::End;
use passmill_ir::viewed::{Expr, View};
use rustc_hash::FxHashMap;

use super::memo::Memo;
use crate::analysis::write_summary::WriteSummary;

/// Enough for tests nested four deep, or two if ops write to the rows, or for a chain of six handles that ops write to.
const MOST_UPDATES: usize = 32;
/// What one item may spend on splitting its comprehensions in two. Each part may need a table of its own.
const SPLITS: usize = 16;
/// Likewise for a delta query, since every write to every view spends it anew.
const SPLITS_OF_A_DELTA: usize = 6;

pub struct Planner<'a> {
    pub(super) summary: &'a Arc<WriteSummary>,
    pub(super) purpose: Purpose,
    pub(super) memo: Memo,
    /// Whether what is being planned runs only under a condition, which a view of it would not know.
    pub(super) guarded: Cell<bool>,
    /// How many updates one write may need to maintain a view, and how many each known view does.
    pub(super) most_updates: usize,
    pub(super) updates: RefCell<FxHashMap<View, usize>>,
    pub(super) splits_left: Cell<usize>,
    /// The counts whose keys a query lists. A sum by the same keys takes no more entries.
    pub(super) listed: RefCell<Vec<View>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Query,
    /// A delta query, which finds the rows that a write affects. Its auxiliary views read no other view, and
    /// what ops write only in their keys. So each is simpler than the view that it serves, and few are needed.
    Delta,
}

/// What consumes the rows, and so which other rows would do as well.
#[derive(Clone, Copy, PartialEq)]
pub enum Consumer {
    InOrder,
    AnyOrder,
    Sum,
    Exists,
    /// Any one row.
    First,
    Best(End),
    /// So many of the pairs with the best keys.
    Top(End, Expr),
}

impl Consumer {
    pub fn ignores_repeats(self) -> bool {
        matches!(self, Consumer::Exists | Consumer::First | Consumer::Best(_))
    }
}

impl Planner<'_> {
    pub fn new(summary: &Arc<WriteSummary>, purpose: Purpose) -> Planner<'_> {
        let splits_left = Cell::new(if purpose == Purpose::Query { SPLITS } else { SPLITS_OF_A_DELTA });
        let (memo, guarded, updates, listed) = Default::default();
        Planner { summary, purpose, memo, guarded, most_updates: MOST_UPDATES, updates, splits_left, listed }
    }
}
