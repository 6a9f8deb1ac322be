//! Takes functions that test again what an earlier test has settled, as where a check of an assumption precedes a
//! container's own code. Leaves only the first test, for an interpreter, which would make each one.
//!
//! ```text
//! if slot < 0 { fail }; return slot < 0 ? 0 : counts[slot]   =>   if slot < 0 { fail }; return counts[slot]
//! ```

use itertools::Itertools;
use passmill_framework::{Name, exists, pass, rewrite, uses};
use passmill_ir::BinOp::{And, Or};
use passmill_ir::analysis::reads;
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, type_of};

use super::to_low::without_dead_variables;
use crate::analysis::aliasing::{Referents, Writers, writers};
use crate::analysis::control::{leaves, with_returns_last};

/// Older facts are forgotten, so that a long function takes no quadratic time.
const MOST_FACTS: usize = 16;

pass! {
    /// Drops the tests that an earlier one has settled.
    pub fn decide_tests: low, with ref writers = writers, optional {
        before Function { access, body, .. } => {
            let decided = if access == Access::Driver { body } else { Facts { writers, known: Vec::new() }.stmt(body) };
            // A `return` may have come to end the function.
            let decided = if leaves(decided) && !leaves(body) { with_returns_last(decided).unwrap_or(body) } else { decided };
            if decided == body { this } else { with_body(this, without_dead_variables(decided)) }
        }
    }
}

#[derive(Clone)]
struct Facts<'a> {
    writers: &'a Writers,
    /// Tests, each with its outcome.
    known: Vec<(Expr, bool)>,
}

impl Facts<'_> {
    fn given(&self, test: Expr, outcome: bool) -> Self {
        let mut facts = self.clone();
        // What these read, or write, is no lvalue.
        if !exists!(test, low { Invoke(..) | CallExtern(..) | IsHeld(_) | Take(_) | Entropy => true }) {
            facts.learn(test, outcome);
        }
        facts.known.drain(..facts.known.len().saturating_sub(MOST_FACTS));
        facts
    }

    fn learn(&mut self, test: Expr, outcome: bool) {
        match (test.view(), outcome) {
            (Binary(And, a, b), true) | (Binary(Or, a, b), false) => {
                [a, b].into_iter().for_each(|it| self.learn(it, outcome))
            }
            (Not(inner), _) => self.learn(inner, !outcome),
            _ => self.known.extend([(test, outcome), (not(test), !outcome)]),
        }
    }

    fn expr(&self, value: Expr) -> Expr {
        rewrite!(value, low {
            before Expr(test) if type_of(test) == bool_type() && let Some(&(_, outcome)) = self.known.iter().find(|(own, _)| *own == test) => bool(outcome),
        })
    }

    /// Keeps what a statement, or a part of one, cannot change. A client may do anything between two items.
    fn outlast(&mut self, code: Stmt) {
        let is_open = exists!(code, low { Yield(_) | CallExtern(..) => true });
        self.known.retain(|&(test, _)| {
            !is_open && !Referents { paths: &reads(test), writers: self.writers }.changed_by(code)
        });
    }

    /// A value that is computed now. A call in it may write before the rest is read.
    fn computed(&mut self, value: Expr) -> Expr {
        self.outlast(perform(value));
        self.expr(value)
    }

    fn within(&mut self, name: Name, scope: Stmt) -> Stmt {
        self.known.retain(|&(test, _)| uses(test, name) == 0);
        let scope = self.stmt(scope);
        self.known.retain(|&(test, _)| uses(test, name) == 0);
        scope
    }

    fn stmt(&mut self, stmt: Stmt) -> Stmt {
        match stmt.view() {
            Block(stmts) => {
                let decided = stmts.iter().map(|stmt| self.stmt(stmt));
                block(decided.take_while_inclusive(|&stmt| !leaves(stmt)).collect_vec())
            }
            Bind(name, value, scope) => bind(name, self.computed(value), self.within(name, scope)),
            Declare(name, value, scope) => declare(name, self.computed(value), self.within(name, scope)),
            Return(Some(value)) => return_(Some(self.computed(value))),
            If(test, yes, no) => self.branch(test, yes, no),
            _ => {
                self.outlast(stmt);
                match stmt.view() {
                    While(test, body) => while_(test, self.given(test, true).stmt(body)),
                    ForEach(name, source, body) => for_each(name, source, self.clone().within(name, body)),
                    ForRange(name, from, to, body) => {
                        for_range(name, from, to, self.clone().within(name, body))
                    }
                    Assign(lvalue, value) => assign(lvalue, self.expr(value)),
                    _ => stmt,
                }
            }
        }
    }

    fn branch(&mut self, test: Expr, yes: Stmt, no: Stmt) -> Stmt {
        let test = self.computed(test);
        if let Bool(outcome) = test.view() {
            return self.stmt(if outcome { yes } else { no });
        }
        let (mut if_so, mut if_not) = (self.given(test, true), self.given(test, false));
        let (yes, no) = (if_so.stmt(yes), if_not.stmt(no));
        self.known = match (leaves(yes), leaves(no)) {
            (true, _) => if_not.known,
            (_, true) => if_so.known,
            _ => if_so.known.into_iter().filter(|fact| if_not.known.contains(fact)).collect(),
        };
        if_(test, yes, no)
    }
}
