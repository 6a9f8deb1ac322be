//! Puts writes in a row through one handle under one set of names. A row then need not enter a view after the first, only to
//! leave it before the second.
//!
//! `let n = ..; h.val.x = a; let n = ..; h.val.y = b;` becomes `let n = ..; h.val.x = a; h.val.y = b;`.

use itertools::Itertools;
use passmill_framework::{Name, exists, rewrite, uses};
use passmill_ir::analysis::{overlap, reads, writes, written_lvalue};
use passmill_ir::build::statements;
use passmill_ir::viewed::{self, *};

use crate::analysis::write_summary::{HandleField, enclosing_read, handle_read};

/// The handle and the part that a statement writes.
pub fn handle_written(write: Stmt) -> Option<(Expr, HandleField)> {
    handle_read(enclosing_read(written_lvalue(write)?)?)
}

/// The names that pass `is_count` are those of multiplicities, which no write through a handle changes.
pub fn join_handle_writes(body: Stmt, is_count: &dyn Fn(Name) -> bool) -> Stmt {
    rewrite!(body, viewed {
        before Stmt(_) if !exists!(this, viewed { Deref(..) => true }) => this,
        Block(stmts) => block(stmts.iter().coalesce(|first, second| side_by_side(first, second, is_count).ok_or((first, second)))),
    })
}

fn side_by_side(first: Stmt, second: Stmt, is_count: &dyn Fn(Name) -> bool) -> Option<Stmt> {
    let [(mut names, earlier), (more, later)] = [first, second].map(under_names);
    let mut handles =
        statements(earlier).into_iter().chain([later]).map(|write| Some(handle_written(write)?.0));
    let handle = handles.all_equal_value().ok()??;
    let is_free = |name: Name| uses(second, name) > 0;
    (matches!(handle.view(), Var(..)) && !names.iter().any(|(name, _)| is_free(*name))).then_some(())?;
    for (name, value) in more {
        let reads_more = exists!(value, viewed { StateVar(..) | CallExtern(..) => true, View(..) => true });
        let can_rise = is_count(name) || !reads_more && !overlap(&reads(value), &writes(earlier));
        if !(is_count(name) && names.contains(&(name, value))) {
            let is_taken = uses(first, name) > 0 || names.iter().any(|(own, _)| *own == name);
            (can_rise && !is_taken).then(|| names.push((name, value)))?;
        }
    }
    Some(names.into_iter().rfold(block([earlier, later]), |scope, (name, value)| bind(name, value, scope)))
}

fn under_names(mut stmt: Stmt) -> (Vec<(Name, Expr)>, Stmt) {
    let mut names = Vec::new();
    while let Bind(name, value, scope) = stmt.view() {
        names.push((name, value));
        stmt = scope;
    }
    (names, stmt)
}
