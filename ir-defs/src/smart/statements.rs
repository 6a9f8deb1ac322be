//! Blocks do not nest, and nothing is decided or repeated for the sake of nothing.

use passmill_framework::{List, Name, cases};

use super::Smart;
use crate::any::{self, *};

impl Smart {
    pub fn block(stmts: List<Stmt>) -> Option<Stmt> {
        if stmts.len() == 1 {
            return stmts.get(0);
        }
        let flat = || {
            let mut flat = Vec::with_capacity(2 * stmts.len());
            for stmt in stmts {
                if let Block(inner) = stmt.view() { flat.extend(inner) } else { flat.push(stmt) }
            }
            any::block(flat)
        };
        stmts.iter().any(|stmt| matches!(stmt.view(), Block(_))).then(flat)
    }

    pub fn if_(test: Expr, yes: Stmt, no: Stmt) -> Option<Stmt> {
        match test.view() {
            At(..) => None,
            Bool(chosen) => Some(if chosen { yes } else { no }),
            _ if yes == no => Some(yes),
            _ => is_empty(yes).then(|| any::if_(any::not(test), no, yes)),
        }
    }

    pub fn for_range(_: Name, from: Expr, to: Expr, _: Stmt) -> Option<Stmt> {
        matches!((from.view(), to.view()), (Int(from), Int(to)) if from >= to).then(|| any::block([]))
    }

    pub fn for_each(name: Name, source: Expr, body: Stmt) -> Option<Stmt> {
        cases!(source, any {
            At(..) => None,
            _ if is_empty(body) => Some(body),
            Zero(_) => Some(any::block([])),
            Collect(_, One(only)) if !jumps_in_loop(body) => Some(bind(name, only, body)),
            _ => None,
        })
    }
}

fn is_empty(stmt: Stmt) -> bool {
    matches!(stmt.view(), Block(inner) if inner.is_empty())
}

fn jumps_in_loop(body: Stmt) -> bool {
    passmill_framework::exists!(body, any { stop While(..) | ForEach(..) | ForRange(..), Break | Continue => true })
}
