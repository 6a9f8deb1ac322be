//! A write that changes only what a row adds to a sum takes the old amount away and adds the new one. This
//! leaves one change, by their difference, so that the key and the order are looked up once.
//!
//! `t[k] -= h.val.n; h.val.n = v; t[k] += h.val.n;` becomes `let old = h.val.n; h.val.n = v; t[k] += h.val.n - old;`.

use passmill_framework::{List, Name, forall, fresh, pass};
use passmill_ir::indexed::{self, *};
use passmill_ir::{BinOp, Sign, type_of};

use crate::analysis::rules::fired;
use crate::analysis::updates::{GuardedUpdate, under};
use passmill_ir::analysis::{overlap, reads, writes};

pass! {
    /// Changes a sum once, by the difference that a write makes to it.
    pub fn net_changes: indexed, optional {
        Block(stmts) => {
            let (mut done, mut rest) = (Vec::new(), stmts.iter().peekable());
            while let Some(stmt) = rest.next() {
                let netted = done.last().zip(rest.peek()).and_then(|(before, after)| net(*before, stmt, *after));
                if netted.is_some() {
                    fired("net-change");
                    done.pop();
                    rest.next();
                }
                done.push(netted.unwrap_or(stmt));
            }
            (done.len() < stmts.len()).then(|| block(done))
        }
    }
}

/// An update that only adds to an integer, or takes from it.
struct Step {
    update: GuardedUpdate,
    column: Name,
    order: Option<Expr>,
    amount: Expr,
}

impl Step {
    fn of(stmt: Stmt, wanted: Sign) -> Option<Step> {
        let update = GuardedUpdate::of(stmt).filter(|update| update.changes.len() == 1)?;
        let (column, order, sign, amount) = match update.changes.get(0)?.view() {
            Adjust(column, sign, amount) => (column, None, sign, amount),
            Shift(column, order, sign, amount) => (column, Some(order), sign, amount),
            _ => return None,
        };
        let is_integer = matches!(type_of(amount).view(), IntType | LongType);
        (sign == wanted && is_integer).then_some(Step { update, column, order, amount })
    }

    /// What decides whether it is made, and where.
    fn address(&self) -> List<Expr> {
        self.update.conditions.iter().copied().chain(self.update.keys).chain(self.order).collect()
    }
}

fn net(before: Stmt, write: Stmt, after: Stmt) -> Option<Stmt> {
    let Assign(..) = write.view() else { return None };
    let (old, new) = (Step::of(before, Sign::Minus)?, Step::of(after, Sign::Plus)?);
    let written = writes(write);
    let is_changed = |value: Expr| overlap(&reads(value), &written);
    // The old amount is read outside its conditions, so it must be cheap.
    let is_plain =
        |stmt: Stmt| forall!(stmt, indexed { Cell(..) => false, CallExtern(..) => false, Rows(_) => false });
    let stays = (old.update.table, old.column, old.address())
        == (new.update.table, new.column, new.address())
        && !old.address().iter().any(is_changed);
    (stays && is_changed(old.amount) && [before, write, after].into_iter().all(is_plain)).then_some(())?;

    let name = fresh("old");
    let difference = binary(BinOp::Sub, new.amount, var(name, type_of(old.amount)));
    let change = match new.order {
        Some(order) => shift(new.column, order, Sign::Plus, difference),
        None => adjust(new.column, Sign::Plus, difference),
    };
    let GuardedUpdate { conditions, table, keys, .. } = new.update;
    Some(bind(name, old.amount, block([write, under(&conditions, update(table, keys, [change]))])))
}
