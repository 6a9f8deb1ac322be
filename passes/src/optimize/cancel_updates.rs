//! A row that is replaced leaves each view, and its successor enters. Where the two are alike, nothing need happen.
//! Nor need rows enter after one write, only to leave before the next.
//!
//! `t[k].remove(x); s; t[k].add(x);` becomes `s`, if that does not touch the column.

use passmill_framework::{List, canonical, pass};
use passmill_ir::indexed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::updates::{REACH, is_oblivious, only_updates, opposite};

pass! {
    /// Drops each update that a later one undoes, with that one.
    pub fn cancel_updates: indexed, optional {
        Block(stmts) => cancelled(stmts),
    }
}

fn cancelled(stmts: List<Stmt>) -> Option<Stmt> {
    // Each statement, and its spelling with plain names if it is a trigger.
    let mut done: Vec<(Stmt, Option<Stmt>)> = Vec::new();
    for stmt in stmts {
        let plain = only_updates(stmt).then(|| canonical(stmt));
        let undone = plain.and_then(opposite).and_then(|undone| {
            let at = (0..done.len()).rev().take(REACH).find(|at| done[*at].1 == Some(undone))?;
            done[at + 1..].iter().all(|(between, _)| is_oblivious(*between, stmt)).then_some(at)
        });
        match undone {
            Some(at) => {
                fired("cancel-updates");
                done.remove(at);
            }
            None => done.push((stmt, plain)),
        }
    }
    (done.len() < stmts.len()).then(|| block(done.into_iter().map(|(stmt, _)| stmt)))
}
