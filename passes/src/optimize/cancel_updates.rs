//! A row that is replaced leaves each view, and its successor enters. Where the two are alike, nothing need happen.
//!
//! `t[k].remove(x); s; t[k].add(x);` becomes `s`, if that does not touch the column.

use passmill_framework::{List, pass};
use passmill_ir::indexed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::updates::{REACH, is_oblivious, removal_undone_by};

pass! {
    /// Drops each update that a later one undoes, with that one.
    pub fn cancel_updates: indexed, optional {
        Block(stmts) => cancelled(stmts),
    }
}

fn cancelled(stmts: List<Stmt>) -> Option<Stmt> {
    let mut done: Vec<Stmt> = Vec::new();
    for stmt in stmts {
        let undone = removal_undone_by(stmt).and_then(|removal| {
            let at = (0..done.len()).rev().take(REACH).find(|at| done[*at] == removal)?;
            done[at + 1..].iter().all(|between| is_oblivious(*between, stmt)).then_some(at)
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
