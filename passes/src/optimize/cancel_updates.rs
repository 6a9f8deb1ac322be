//! A row that is replaced leaves each view, and its successor enters. Where the two are alike, nothing need happen.
//!
//! `t[k].remove(x); s; t[k].add(x);` becomes `s`, if that does not touch the column.

use itertools::Itertools;
use passmill_framework::{List, cases, collect, exists, pass, uses};
use passmill_ir::Sign;
use passmill_ir::analysis::{overlap, reads, writes};
use passmill_ir::indexed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::updates::{GuardedUpdate, REACH, changed_column};

pass! {
    /// Drops each update that a later one undoes, with that one.
    pub fn cancel_updates: indexed, optional {
        Block(stmts) => cancelled(stmts),
        Bind(name, value, body) if uses(body, name) == 0 && !exists!(value, indexed { CallExtern(..) => true }) => body,
    }
}

fn cancelled(stmts: List<Stmt>) -> Option<Stmt> {
    let mut done: Vec<Stmt> = Vec::new();
    for stmt in stmts {
        let undone = removal_undone_by(stmt).and_then(|removal| {
            let at = (0..done.len()).rev().take(REACH).find(|at| done[*at] == removal)?;
            done[at + 1..].iter().all(|between| passes(*between, stmt)).then_some(at)
        });
        match undone {
            Some(at) => {
                fired("cancel-updates");
                done.remove(at);
            }
            None => done.push(stmt),
        }
    }
    (done.len() < stmts.len()).then(|| block(done))
}

fn removal_undone_by(addition: Stmt) -> Option<Stmt> {
    let GuardedUpdate { conditions, table, keys, changes } = GuardedUpdate::of(addition)?;
    let change = cases!(changes.iter().exactly_one().ok()?, indexed {
        Adjust(column, Sign::Plus, amount) => adjust(column, Sign::Minus, amount),
        Shift(column, order, Sign::Plus, amount) => shift(column, order, Sign::Minus, amount),
        Enter(column, member) => leave(column, member),
        _ => return None,
    });
    let reads_tables = exists!(addition, indexed { Cell(..) => true, CallExtern(..) => true });
    (!reads_tables).then(|| {
        conditions.iter().rfold(update(table, keys, [change]), |stmt, test| if_(*test, stmt, block([])))
    })
}

/// Whether a statement runs on to the addition, cannot tell that its row has left, and changes nothing that it reads.
fn passes(between: Stmt, addition: Stmt) -> bool {
    let own = collect!(addition, indexed { Change(change) => changed_column(change) });
    let operands = collect!(addition, indexed { stop Expr(operand) => reads(operand) }).concat();
    let interferes = exists!(between, indexed {
        Return(_) | Exit(_) | Fail(_) | Break => true,
        Cell(_, column, _) => own.contains(&column),
        Change(change) => own.contains(&changed_column(change)),
    });
    !interferes && !overlap(&operands, &writes(between))
}
