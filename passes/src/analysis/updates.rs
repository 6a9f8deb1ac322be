//! Updates of tables, taken apart.

use itertools::Itertools;
use passmill_framework::{List, Name, cases, collect, exists};
use passmill_ir::Sign;
use passmill_ir::analysis::{changed_column, overlap, reads, writes};
use passmill_ir::indexed::{self, *};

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
        Some(under(&self.conditions, both))
    }
}

/// A statement under conditions, outermost first.
pub fn under(conditions: &[Expr], stmt: Stmt) -> Stmt {
    conditions.iter().rfold(stmt, |stmt, test| if_(*test, stmt, block([])))
}

/// The update that takes away just what this one adds, unless it reads a table.
pub fn removal_undone_by(addition: Stmt) -> Option<Stmt> {
    let GuardedUpdate { conditions, table, keys, changes } = GuardedUpdate::of(addition)?;
    let change = cases!(changes.iter().exactly_one().ok()?, indexed {
        Adjust(column, Sign::Plus, amount) => adjust(column, Sign::Minus, amount),
        Shift(column, order, Sign::Plus, amount) => shift(column, order, Sign::Minus, amount),
        Enter(column, member) => leave(column, member),
        _ => return None,
    });
    let reads_tables = exists!(addition, indexed { Cell(..) => true, CallExtern(..) => true });
    (!reads_tables).then(|| under(&conditions, update(table, keys, [change])))
}

/// Whether a statement runs to its end, leaves an update's column alone, and changes nothing that the update reads.
pub fn is_oblivious(between: Stmt, update: Stmt) -> bool {
    let own = collect!(update, indexed { Change(change) => changed_column(change) });
    let operands = collect!(update, indexed { stop Expr(operand) => reads(operand) }).concat();
    let interferes = exists!(between, indexed {
        Return(_) | Exit(_) | Fail(_) | Break => true,
        Cell(_, column, _) => own.contains(&column),
        Change(change) => own.contains(&changed_column(change)),
    });
    !interferes && !overlap(&operands, &writes(between))
}
