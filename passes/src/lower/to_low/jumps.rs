//! Does without a `Break` or a `Return`, by moving what follows one into the other branch.

use passmill_framework::exists;
use passmill_ir::low::{self, *};

use super::unreachable::{breaks, leaves};

/// A statement that ends where this one breaks, unless that takes a flag.
pub fn without_breaks(stmt: Stmt) -> Option<Stmt> {
    without(stmt, breaks)
}

/// A statement that ends where this one returns, with `Perform` of the value; unless that takes a flag.
pub fn without_returns(stmt: Stmt) -> Option<Stmt> {
    without(stmt, |stmt| exists!(stmt, low { Return(_) => true }))
}

fn without(stmt: Stmt, jumps: fn(Stmt) -> bool) -> Option<Stmt> {
    Some(match stmt.view() {
        _ if !jumps(stmt) => stmt,
        Break | Return(None) => block([]),
        Return(Some(value)) => perform(value),
        Bind(name, value, scope) => bind(name, value, without(scope, jumps)?),
        Declare(name, value, scope) => declare(name, value, without(scope, jumps)?),
        If(test, yes, no) => if_(test, without(yes, jumps)?, without(no, jumps)?),
        Block(stmts) => {
            let at = stmts.iter().position(jumps)?;
            let (first, rest) = (stmts.get(at)?, block(stmts.iter().skip(at + 1)));
            let joined = match first.view() {
                _ if at + 1 == stmts.len() => first,
                If(test, yes, no) if leaves(yes) && !jumps(no) => if_(test, yes, block([no, rest])),
                _ => return None,
            };
            block(stmts.iter().take(at).chain([without(joined, jumps)?]))
        }
        _ => return None,
    })
}
