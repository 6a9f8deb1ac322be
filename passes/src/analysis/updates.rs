//! Updates of tables, taken apart.

use itertools::Itertools;
use passmill_framework::{List, Name, collect, exists, forall, rewrite};
use passmill_ir::analysis::{changed_column, overlap, reads, writes};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, Sign, type_of};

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
    pub fn of(stmt: Stmt) -> Option<GuardedUpdate> {
        let (conditions, inner) = guarded(stmt);
        let Update(table, keys, changes) = inner.view() else { return None };
        Some(GuardedUpdate { conditions, table, keys, changes })
    }

    /// Both as one update, if the later one's conditions start with all of this one's.
    pub fn joined(&self, later: &GuardedUpdate) -> Option<Stmt> {
        let extra = later
            .conditions
            .strip_prefix(&self.conditions[..])
            .filter(|_| (self.table, self.keys) == (later.table, later.keys))?;
        let guard = |change| {
            let needed = extra.iter().filter(|test| Some(**test) != test_of_amount(change));
            needed.rfold(change, |change, test| only_if(*test, change))
        };
        let both = update(self.table, self.keys, self.changes.iter().chain(later.changes.iter().map(guard)));
        Some(under(&self.conditions, both))
    }
}

/// The test that a change to an integer is not by 0, which would do no harm.
pub fn test_of_amount(change: Change) -> Option<Expr> {
    let Adjust(_, _, amount) = change.view() else { return None };
    let ty = type_of(amount);
    matches!(ty.view(), IntType | LongType).then(|| binary(BinOp::Ne, amount, zero(ty)))
}

/// The conditions around a statement, outermost first, and what is under them.
pub fn guarded(mut stmt: Stmt) -> (Vec<Expr>, Stmt) {
    let mut conditions = Vec::new();
    while let If(test, then, otherwise) = stmt.view()
        && otherwise == block([])
    {
        conditions.push(test);
        stmt = then;
    }
    (conditions, stmt)
}

/// A statement under conditions, outermost first.
pub fn under(conditions: &[Expr], stmt: Stmt) -> Stmt {
    conditions.iter().rfold(stmt, |stmt, test| if_(*test, stmt, block([])))
}

/// Whether it runs to its end, and writes nothing but tables, as a trigger does.
pub fn only_updates(stmt: Stmt) -> bool {
    forall!(stmt, indexed { stop Update(..), stop Expr(_), Stmt(step) => matches!(step.view(), Block(_) | If(..) | Bind(..) | ForEach(..)) })
}

/// The trigger that undoes this one, if it makes one kind of change, which has no effect on what it reads.
pub fn opposite(trigger: Stmt) -> Option<Stmt> {
    only_updates(trigger).then_some(())?;
    let changes = collect!(trigger, indexed { stop Change(change) => change });
    let column = changed_column(changes.into_iter().exactly_one().ok()?);
    let is_unsteady =
        exists!(trigger, indexed { Cell(_, read, _) => read == column, CallExtern(..) => true });
    let reversed = |sign| if sign == Sign::Plus { Sign::Minus } else { Sign::Plus };
    (!is_unsteady).then(|| {
        rewrite!(trigger, indexed {
            Adjust(column, sign, amount) => adjust(column, reversed(sign), amount),
            Shift(column, order, sign, amount) => shift(column, order, reversed(sign), amount),
            Enter(column, member) => leave(column, member),
            Leave(column, member) => enter(column, member),
        })
    })
}

/// The update that takes away just what this one adds, unless it reads a table.
pub fn removal_undone_by(addition: Stmt) -> Option<Stmt> {
    let is_other = exists!(addition, indexed {
        Cell(..) => true,
        Adjust(_, Sign::Minus, _) | Shift(_, _, Sign::Minus, _) | Leave(..) | OnlyIf(..) => true,
    });
    opposite(GuardedUpdate::of(addition).filter(|_| !is_other).and(Some(addition))?)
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
