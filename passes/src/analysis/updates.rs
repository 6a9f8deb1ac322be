//! Updates of tables, taken apart.

use passmill_framework::{List, Name};
use passmill_ir::indexed::*;

/// How far back an update's partner is looked for, which keeps a pass linear on a very long op.
pub const REACH: usize = 64;

/// An update under conditions, outermost first.
pub struct GuardedUpdate {
    pub conditions: Vec<Expr>,
    pub table: Name,
    pub keys: List<Expr>,
    pub changes: List<Change>,
}

impl GuardedUpdate {
    pub fn of(mut stmt: Stmt) -> Option<GuardedUpdate> {
        let mut conditions = Vec::new();
        loop {
            match stmt.view() {
                If(test, then, otherwise) if otherwise == block([]) => {
                    conditions.push(test);
                    stmt = then;
                }
                Update(table, keys, changes) => {
                    return Some(GuardedUpdate { conditions, table, keys, changes });
                }
                _ => return None,
            }
        }
    }

    /// Both as one update, if the later one's conditions start with all of this one's.
    pub fn joined(&self, later: &GuardedUpdate) -> Option<Stmt> {
        let extra = later
            .conditions
            .strip_prefix(&self.conditions[..])
            .filter(|_| (self.table, self.keys) == (later.table, later.keys))?;
        let guard = |change| extra.iter().rev().fold(change, |change, test| only_if(*test, change));
        let both = update(self.table, self.keys, self.changes.iter().chain(later.changes.iter().map(guard)));
        Some(self.conditions.iter().rev().fold(both, |stmt, test| if_(*test, stmt, block([]))))
    }
}

/// The column that a change is to.
pub fn changed_column(change: Change) -> Name {
    match change.view() {
        Adjust(column, ..) | Enter(column, _) | Leave(column, _) | Shift(column, ..) => column,
        OnlyIf(_, change) => changed_column(change),
    }
}
