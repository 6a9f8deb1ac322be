//! Where control leaves a statement, and how to make that its end.

use passmill_framework::exists;
use passmill_ir::low::{self, *};

/// Whether the statement never ends normally.
pub fn leaves(stmt: Stmt) -> bool {
    match stmt.view() {
        Return(_) | Break | Fail(_) | Refuse(_) => true,
        Block(stmts) => stmts.iter().next_back().is_some_and(leaves),
        Bind(.., scope) | Declare(.., scope) => leaves(scope),
        If(_, yes, no) => leaves(yes) && leaves(no),
        While(test, body) => test == bool(true) && !breaks(body),
        _ => false,
    }
}

/// Whether the statement may break from the loop around it.
pub fn breaks(stmt: Stmt) -> bool {
    exists!(stmt, low { stop While(..) | ForEach(..) | ForRange(..), Break => true })
}

/// A statement that ends where this one breaks, unless that takes a flag.
pub fn without_breaks(stmt: Stmt) -> Option<Stmt> {
    without(stmt, breaks)
}

/// A statement that ends where this one returns, unless that takes a flag.
pub fn with_returns_last(stmt: Stmt) -> Option<Stmt> {
    without(stmt, |stmt| exists!(stmt, low { Return(_) => true }))
}

/// Moves what follows a jump into the other branch.
fn without(stmt: Stmt, jumps: fn(Stmt) -> bool) -> Option<Stmt> {
    Some(match stmt.view() {
        _ if !jumps(stmt) => stmt,
        Break | Return(None) => block([]),
        Return(Some(_)) => stmt,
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
