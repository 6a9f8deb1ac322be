//! Makes a body return at each `Yield`, and find its way back there when it is called again.
//!
//! The places at which to resume are numbered in order. `step` holds that number on the way back, and otherwise 0.
//! Statements and tests that lie on the way are skipped, so no code is repeated and no `goto` is needed.
//!
//! ```text
//! while p { a(); yield x; b() }
//!     =>   while step != 0 or p { if step == 0 { a(); step = 1; item = x; return true } step = 0; b() }
//! ```

use itertools::Itertools;
use passmill_framework::{cases, collect, exists, rewrite};
use passmill_ir::BinOp::{And, Eq, Le, Lt, Ne, Or};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};

use super::save::{Fields, yields, yields_last};
use crate::analysis::control::{leaves, without_breaks};

/// Puts an item in the cursor.
type Hand<'a> = &'a dyn Fn(Expr) -> Stmt;

/// The body of the function that advances, from one whose variables are saved. It runs after `start`.
pub fn advance(start: Stmt, body: Stmt, fields: &Fields, hand: Hand) -> Stmt {
    let end = return_(Some(bool(false)));
    let body = rewrite!(body, low { Return(None) => end });
    let body = match body.view() {
        _ if !yields(body) => body,
        While(test, round) if yields_last(round) => entered_again(test, round, hand),
        While(test, round) if let Some(flat) = flattened(start, test, round, hand) => flat,
        _ => Machine { step: fields.add("step", int_type()), places: 0, hand }.resumable(body),
    };
    followed(body, end)
}

/// Some targets refuse a statement that cannot be reached.
fn followed(first: Stmt, second: Stmt) -> Stmt {
    if leaves(first) { first } else { block([first, second]) }
}

fn returning(stmt: Stmt, before: Stmt, hand: Hand) -> Stmt {
    rewrite!(stmt, low { Yield(item) => block([before, hand(item), return_(Some(bool(true)))]) })
}

/// A loop whose rounds are over once they have yielded.
fn entered_again(test: Expr, round: Stmt, hand: Hand) -> Stmt {
    let round = returning(round, block([]), hand);
    match without_breaks(round).filter(|_| leaves(round)) {
        Some(once) => provided(test, once),
        None => while_(test, round),
    }
}

/// A loop around a counted loop, as one that tries the inner first. At the start that has nothing to count.
fn flattened(start: Stmt, test: Expr, round: Stmt, hand: Hand) -> Option<Stmt> {
    let stmts = statements(round);
    let at = stmts.iter().positions(|&stmt| yields(stmt)).exactly_one().ok()?;
    let (before, after) = (block(stmts[..at].iter().copied()), block(stmts[at + 1..].iter().copied()));
    let (more, inner) = cases!(stmts[at], low {
        While(more @ Binary(Lt, FieldOf(..), FieldOf(..)), inner) if yields_last(inner) => (more, inner),
        _ => return None,
    });
    let fields = |stmt: Stmt| collect!(stmt, low { FieldOf(Var(..), ..) => this });
    let are_apart = |a, b| fields(a).iter().all(|field| !fields(b).contains(field));
    // What follows the inner loop is done ahead of it, so it may only move on to the next round.
    let only_moves_on = statements(after)
        .into_iter()
        .all(|stmt| matches!(stmt.view(), Assign(place, _) if matches!(place.view(), FieldOf(..))));
    let applies = only_moves_on
        && are_apart(after, stmts[at])
        && are_apart(start, provided(more, return_(None)))
        && !exists!(round, low { Break => true });
    let next_round = if_(test, block([before, after]), return_(Some(bool(false))));
    applies.then(|| while_(bool(true), if_(more, returning(inner, block([]), hand), next_round)))
}

struct Machine<'a> {
    step: Expr,
    /// How many places have a number so far.
    places: i32,
    hand: Hand<'a>,
}

impl Machine<'_> {
    fn running(&self) -> Expr {
        self.step.op(Eq, int(0))
    }

    fn resuming(&self) -> Expr {
        self.step.op(Ne, int(0))
    }

    /// Whether it is running, or the place to resume at is among those that have a number so far.
    fn reached(&self) -> Expr {
        self.step.op(Le, int(self.places))
    }

    fn new_place(&mut self) -> Stmt {
        self.places += 1;
        assign(self.step, int(self.places))
    }

    /// It is entered with `step` at 0 or at one of its own places, and leaves it at 0.
    fn resumable(&mut self, stmt: Stmt) -> Stmt {
        let arrive = assign(self.step, int(0));
        match stmt.view() {
            _ if !yields(stmt) => stmt,
            _ if yields_last(stmt) => {
                block([provided(self.running(), returning(stmt, self.new_place(), self.hand)), arrive])
            }
            While(test, round) if yields_last(round) => {
                followed(block([self.new_place(), entered_again(test, round, self.hand)]), arrive)
            }
            While(test, round) if test == bool(true) => while_(test, self.resumable(round)),
            While(test, round) => while_(self.resuming().op(Or, test), self.resumable(round)),
            If(test, yes, no) => {
                let first = self.resumable(yes);
                let test = match (yields(yes), yields(no)) {
                    (true, true) => cond(self.running(), test, self.reached()),
                    (true, false) => self.resuming().op(Or, test),
                    (false, _) => self.running().op(And, test),
                };
                if_(test, first, self.resumable(no))
            }
            _ => self.sequence(&statements(stmt)),
        }
    }

    fn sequence(&mut self, stmts: &[Stmt]) -> Stmt {
        let mut done = Vec::new();
        let mut rest = stmts;
        while let Some(at) = rest.iter().position(|&stmt| yields(stmt)) {
            let (before, yielding) = (block(rest[..at].iter().copied()), rest[at]);
            rest = &rest[at + 1..];
            let part = match yields_last(yielding) {
                true => self.resumable(block([before, yielding])),
                false => block([provided(self.running(), before), self.resumable(yielding)]),
            };
            let has_later_places = rest.iter().any(|&stmt| yields(stmt));
            done.push(if has_later_places { provided(self.reached(), part) } else { part });
        }
        followed(block(done), block(rest.iter().copied()))
    }
}
