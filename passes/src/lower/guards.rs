//! Takes methods that trust their client. Leaves ones that refuse to answer once an exception has cut an op
//! short, and queries that notice an op which their callback made, or which came between two steps of a cursor.
//!
//! One Int serves both. It is negative while an op writes, and each op that writes leaves another number in it.
//! Queries only read it.
//!
//! ```text
//! op add(x) { xs.insert(x) }
//!     =>   op add(x) { checkUsable(); let version = beginOp(); xs.insert(x); endOp(version) }
//! query all() { for x in xs { yield x } }
//!     =>   query all() { checkUsable(); let version = ..; for x in xs { yield x; checkUnchanged(version) } }
//! ```

use itertools::Itertools;
use passmill_framework::{List, Map, Name, cases, exists, fresh, pass, rewrite};
use passmill_ir::analysis::{Code, callees, paths_of, written_lvalues};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities, Cursor, Effect, type_of, version_name};

use super::guard_steps::{Step, version};
use crate::analysis::aliasing::is_shared;
use crate::analysis::control::leaves;

// It follows the scheduler, which takes a callback to change nothing.
pass! {
    /// Makes a call fail after an op was cut short, and a query after an op in its callback.
    pub fn guard_calls(target: Capabilities): low, with ref guards = |program| Guards::of(program, target), sharing {
        let is_needed = guards.interruptions || guards.callbacks;
        before Class(..) if is_needed => {
            [this, remark(version_name(), guards.remark().into()), state(version_name(), int_type())]
        }
        before Container(name, _) if guards.callbacks && let Some(cursor) = Cursor::named(name) => {
            [this, container_field(cursor.version(), name, "".into(), int_type())]
        }
        before Function { name, access: access @ (Access::Public | Access::Constructor | Access::Cursor), effect, body, .. } if is_needed => {
            let body = match Cursor::named(name) {
                Some(cursor) => block([guards.before_walking(cursor, name), body]),
                None => guards.method(access, effect, body),
            };
            let steps = callees(body).into_iter().unique().filter_map(Step::named);
            steps.map(Step::function).chain([with_body(this, body)])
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
        let yields = self.callbacks && exists!(body, low { Yield(_) => true });
        let usable = |seen| block(self.interruptions.then(|| self.step(Step::CheckUsable, seen)));
        let guarded = |seen| match effect {
            Effect::Writes => self.around_writes(body, seen),
            _ if yields => self.watching(body, seen),
            _ => body,
        };
        let with_version = |scope: &dyn Fn(Expr) -> Stmt| binding(fresh("version"), version(), scope);
        match self.target.cheap_calls {
            true if yields => block([usable(version()), with_version(&guarded)]),
            false if yields || self.callbacks && effect == Effect::Writes => {
                with_version(&|seen| block([usable(seen), guarded(seen)]))
            }
            _ => block([usable(version()), guarded(version())]),
        }
    }

    /// What a cursor's `start` or `advance` does first.
    fn before_walking(&self, cursor: Cursor, function: Name) -> Stmt {
        let seen = field_of(
            var(cursor.parameter(), container_type(cursor.container())),
            cursor.version(),
            int_type(),
        );
        if function == cursor.advance() {
            return block(self.callbacks.then(|| self.step(Step::CheckUnchanged, seen)));
        }
        let usable = self.interruptions.then(|| self.step(Step::CheckUsable, version()));
        block(usable.into_iter().chain(self.callbacks.then(|| assign(seen, version()))))
    }

    /// A call that writes would borrow all of the object, so a borrow checker gets the write itself.
    fn step(&self, step: Step, seen: Expr) -> Stmt {
        let is_call =
            self.target.cheap_calls && (!self.target.borrow_checker || matches!(step, Step::CheckUsable));
        if is_call { perform(step.call(seen)) } else { step.written_out(seen) }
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
        // A write of one number either happens or does not.
        let is_atomic = matches!(stmt.view(), Assign(_, value) if !self.writes(value) && !is_shared(type_of(value), self.target));
        let begins = self.interruptions && !is_atomic;
        let ending = |end: Step, seen: Expr| {
            let done = self.step(end, seen);
            let finishing = rewrite!(stmt, low {
                Return(Some(result)) if self.writes(result) => {
                    declaring(fresh("result"), result, |result| block([done, return_(Some(result))]))
                }
                Return(_) => block([done, this]),
                // Assumptions are checked before the state changes.
                Fail(_) if begins => block([assign(version(), seen), this]),
            });
            if leaves(stmt) { finishing } else { block([finishing, done]) }
        };
        match (begins, self.callbacks) {
            (false, false) => stmt,
            (false, true) => ending(Step::EndCounted, seen),
            (true, false) => block([self.step(Step::Begin, seen), ending(Step::End, int(0))]),
            (true, true) if self.target.cheap_calls => {
                binding(fresh("version"), Step::BeginCounted.call(seen), |seen| {
                    ending(Step::EndCounted, seen)
                })
            }
            (true, true) => block([Step::BeginCounted.written_out(seen), ending(Step::EndCounted, seen)]),
        }
    }

    /// Where values have owners, an op could free the item that the callback was lent, so it gets a copy.
    fn watching(&self, body: Stmt, seen: Expr) -> Stmt {
        let unchanged = self.step(Step::CheckUnchanged, seen);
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
