//! Takes methods that trust their client. Leaves ones that refuse to answer once an exception has cut an op
//! short, and queries that notice an op which their callback made.
//!
//! One Int serves both. It is negative while an op writes, and each op that writes leaves another number in it.
//! Queries only read it.
//!
//! ```text
//! op add(x) { xs.insert(x) }
//!     =>   op add(x) { let seen = version; if seen < 0 { refuse }; version = -1; xs.insert(x); version = seen + 1 }
//! query all() { for x in xs { yield x } }
//!     =>   query all() { let seen = version; ..; for x in xs { yield x; if version != seen { refuse } } }
//! ```

use passmill_framework::{List, Map, Name, cases, exists, fresh, pass, rewrite};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, BitOp, Capabilities, Effect, Misuse, next_version, type_of, version_name};

use crate::analysis::aliasing::is_shared;
use crate::analysis::control::leaves;
use passmill_ir::analysis::{Code, callees, paths_of, written_lvalues};
use passmill_ir::build::*;

// It follows the scheduler, which takes a callback to change nothing.
pass! {
    /// Makes a call fail after an op was cut short, and a query after an op in its callback.
    pub fn guard_calls(target: Capabilities): low, with guards = |program| Guards::of(program, target) {
        let is_needed = guards.interruptions || guards.callbacks;
        before Class(..) if is_needed => {
            [this, remark(version_name(), guards.remark().into()), state(version_name(), int_type())]
        }
        before Function { access: access @ (Access::Public | Access::Constructor), effect, body, .. } if is_needed => {
            with_body(this, guards.method(access, effect, body))
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Guards {
    target: Capabilities,
    /// Whether a client can go on after an op is cut short, and whether it can call one from a callback.
    interruptions: bool,
    callbacks: bool,
    /// The private functions that write the state.
    writers: Map<Name, ()>,
}

fn version() -> Expr {
    state_var(version_name(), int_type())
}

impl Guards {
    fn of(program: List<Item>, target: Capabilities) -> Guards {
        let (mut writers, mut has_state, mut has_ops, mut has_callbacks) = (Vec::new(), false, false, false);
        for item in program {
            cases!(item, low {
                Function { name, access: Access::Private, effect: Effect::Writes, body, .. } => writers.push((name, body)),
                State(..) => has_state = true,
                Function { access: Access::Public, effect: Effect::Writes, .. } => has_ops = true,
                Function { access: Access::Public, output: Yields(_), .. } => has_callbacks = true,
                _ => {}
            })
        }
        // One that only takes in a client's handles leaves the object as it was.
        let is_writer = |callee: Name| writers.iter().any(|(name, _)| *name == callee);
        let reaches_state = |body: Stmt| {
            exists!(body, low { StateVar(..) | FieldOf(..) => true })
                || exists!(body, low { Invoke(callee, ..) => is_writer(callee) })
        };
        let writers = writers.iter().filter(|(_, body)| reaches_state(*body)).map(|(name, _)| (*name, ()));
        Guards {
            target,
            interruptions: has_ops && target.unwinds,
            // With no ops, a client can still clear the object, or assign to it.
            callbacks: (has_ops || has_state) && has_callbacks && !target.borrow_checker,
            writers: Map::from_iter(writers),
        }
    }

    fn remark(&self) -> &'static str {
        match (self.interruptions, self.callbacks) {
            (true, true) => "Changes with each op. It stays negative if an exception cuts one short.",
            (true, false) => "Stays negative if an exception cuts an op short.",
            _ => "Changes with each op.",
        }
    }

    fn method(&self, access: Access, effect: Effect, body: Stmt) -> Stmt {
        // An object that was given state differs from a new one, and is dropped if its constructor fails.
        if access == Access::Constructor {
            return if self.callbacks { block([assign(version(), int(1)), body]) } else { body };
        }
        let is_watched =
            self.callbacks && (effect == Effect::Writes || exists!(body, low { Yield(_) => true }));
        let guarded = |seen: Expr| {
            let whole = provided(seen.op(BinOp::Lt, int(0)), refuse(Misuse::Interrupted));
            let body = match effect {
                Effect::Writes => self.around_writes(body, if is_watched { seen } else { int(0) }),
                _ if is_watched => self.watching(body, seen),
                _ => body,
            };
            block(self.interruptions.then_some(whole).into_iter().chain([body]))
        };
        if is_watched { binding(fresh("seen"), version(), guarded) } else { guarded(version()) }
    }

    fn writes(&self, code: impl Code<Expr = Expr>) -> bool {
        written_lvalues(code).iter().any(|lvalue| !matches!(lvalue.view(), Var(..)))
            || callees(code).iter().any(|callee| self.writers.contains_key(callee))
    }

    /// Marks no more than the stretch that writes, so that a call which changes nothing disturbs no query.
    fn around_writes(&self, stmt: Stmt, seen: Expr) -> Stmt {
        match stmt.view() {
            _ if !self.writes(stmt) => stmt,
            Bind(name, value, rest) if !self.writes(value) => {
                bind(name, value, self.around_writes(rest, seen))
            }
            Declare(name, value, rest) if !self.writes(value) => {
                declare(name, value, self.around_writes(rest, seen))
            }
            If(test, yes, no) if !self.writes(test) => {
                if_(test, self.around_writes(yes, seen), self.around_writes(no, seen))
            }
            Block(stmts) => {
                let stmts = stmts.to_vec();
                let writes = |stmt: &Stmt| self.writes(*stmt);
                let (before, rest) = stmts.split_at(stmts.iter().position(writes).unwrap_or(0));
                let marked = match rest.split_at(rest.iter().rposition(writes).map_or(0, |last| last + 1)) {
                    ([only], after) => (self.around_writes(*only, seen), after),
                    (several, after) => (self.marked(block(several.iter().copied()), seen), after),
                };
                block([before, &[marked.0], marked.1].concat())
            }
            _ => self.marked(stmt, seen),
        }
    }

    fn marked(&self, stmt: Stmt, seen: Expr) -> Stmt {
        let next = match self.target.interpreted {
            _ if !self.callbacks => seen,
            true => bits(BitOp::And, unwrapped(BinOp::Add, seen, int(1)), int(i32::MAX)),
            false => next_version(seen),
        };
        let done = assign(version(), next);
        let finishing = rewrite!(stmt, low {
            Return(_) => block([done, this]),
            // Assumptions are checked before the state changes.
            Fail(_) if self.interruptions => block([assign(version(), seen), this]),
        });
        // A write of one number either happens or does not.
        let is_atomic = matches!(stmt.view(), Assign(_, value) if !self.writes(value) && !is_shared(type_of(value), self.target));
        let start = (self.interruptions && !is_atomic).then(|| assign(version(), int(-1)));
        let end = (!leaves(stmt) && (self.callbacks || start.is_some())).then_some(done);
        block(start.into_iter().chain([finishing]).chain(end))
    }

    /// Where values have owners, an op could free the item that the callback was lent, so it gets a copy.
    fn watching(&self, body: Stmt, seen: Expr) -> Stmt {
        let unchanged = provided(version().op(BinOp::Ne, seen), refuse(Misuse::ChangedInCallback));
        let buffer = std::cell::OnceCell::new();
        let body = rewrite!(body, low {
            Yield(item) => {
                let ty = type_of(item);
                let is_lent = self.target.ownership && !paths_of(item).is_empty();
                let call = match item.view() {
                    _ if !is_lent => this,
                    // One variable for all the items keeps its memory. A Native may have no default.
                    _ if is_shared(ty, self.target) && !exists!(ty, low { NativeType(_) => true }) => {
                        let copy = *buffer.get_or_init(|| var(fresh("item"), ty));
                        block([assign(copy, duplicate(item)), yield_(copy)])
                    }
                    _ if is_shared(ty, self.target) => binding(fresh("item"), duplicate(item), yield_),
                    Var(..) => this,
                    _ => binding(fresh("item"), item, yield_),
                };
                block([call, unchanged])
            }
        });
        match buffer.get().map(|copy| copy.view()) {
            Some(Var(name, ty)) => declare(name, zero(ty), body),
            _ => body,
        }
    }
}
