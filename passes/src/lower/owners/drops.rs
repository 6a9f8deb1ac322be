//! Takes variables that own memory, and leaves each given up on every way out of its scope. A drop is
//! `Perform(Take(x))`; since a `Take` leaves a default behind, it does no harm after a move.
//!
//! ```text
//! let xs = f(); if p { return len(xs) } g(xs)
//!     =>   var xs = f(); if p { let result = len(xs); drop xs; return result } g(xs); drop xs
//! ```

use passmill_framework::{fresh, freshen, pass, rewrite};
use passmill_ir::analysis::paths_of;
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{Capabilities, type_of};

use crate::analysis::aliasing::is_shared;

pass! {
    /// Frees each variable's value where its scope ends.
    pub fn insert_drops(target: Capabilities): low {
        // No variable may hide one that is to be dropped.
        before Stmt(body) => Owners { target, live: &[], outside_loop: 0 }.close(freshen(body)),
    }
}

#[derive(Clone, Copy)]
struct Owners<'a> {
    target: Capabilities,
    /// The variables in scope that own their values, outermost first.
    live: &'a [Expr],
    /// How many of them were declared before the innermost loop.
    outside_loop: usize,
}

impl Owners<'_> {
    fn close(self, stmt: Stmt) -> Stmt {
        let looping = Owners { outside_loop: self.live.len(), ..self };
        let is_fresh = |value| self.holds_memory(value) && paths_of(value).is_empty();
        rewrite!(stmt, low {
            before Declare(name, value, scope) if self.holds_memory(value) => declaring(name, value, |owner| {
                let live = &[self.live, &[owner]].concat();
                block([Owners { live, ..self }.close(scope), dropping(&[owner])])
            }),
            before Bind(name, value, scope) if is_fresh(value) => self.close(declare(name, value, scope)),
            before ForEach(name, source, body) if is_fresh(source) => {
                self.close(declaring(fresh("items"), source, |items| for_each(name, items, body)))
            }
            before ForEach(name, source, body) => for_each(name, source, looping.close(body)),
            before ForRange(name, from, to, body) => for_range(name, from, to, looping.close(body)),
            before While(test, body) => while_(test, looping.close(body)),
            Break => block([dropping(&self.live[self.outside_loop..]), break_()]),
            Return(value) if !self.live.is_empty() => self.leave(value),
        })
    }

    fn leave(self, value: Option<Expr>) -> Stmt {
        let others: Vec<Expr> = self.live.iter().copied().filter(|&owner| Some(owner) != value).collect();
        let give = |result| block([dropping(&others), return_(result)]);
        match value {
            None => give(None),
            Some(owner) if self.live.contains(&owner) => give(Some(take(owner))),
            Some(value) if self.holds_memory(value) => {
                declaring(fresh("result"), value, |result| give(Some(take(result))))
            }
            Some(value) => binding(fresh("result"), value, |result| give(Some(result))),
        }
    }

    fn holds_memory(self, value: Expr) -> bool {
        type_of(value) == object_type() || is_shared(type_of(value), self.target)
    }
}

fn dropping(owners: &[Expr]) -> Stmt {
    block(owners.iter().rev().map(|&owner| perform(take(owner))))
}
