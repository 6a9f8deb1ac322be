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

use passmill_framework::{List, Name, Pass, collect, exists, fresh, remembered, rewrite};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, BitOp, Capabilities, Effect, Misuse, any, type_of, version_name};

use super::build::*;
use super::footprint::places;
use super::to_low::{is_shared, leaves};

/// It follows the scheduler, which takes a callback to change nothing.
pub fn guard_calls(target: Capabilities) -> Pass<Item, Item> {
    let description = "Makes a call fail after an op was cut short, and a query after an op in its callback.";
    Pass::with_context("guard-calls", description, outline, move |item: Item, outline: List<Item>| {
        let guards = Guards::new(target, outline);
        Ok(match item.view() {
            _ if !guards.interruptions && !guards.callbacks => vec![item],
            Class(..) => {
                vec![item, remark(version_name(), guards.remark().into()), state(version_name(), int_type())]
            }
            Function(
                name,
                doc,
                access @ (Access::Public | Access::Constructor),
                effect,
                params,
                output,
                body,
            ) => {
                let body = guards.method(access, effect, body);
                vec![function(name, doc, access, effect, params, output, body)]
            }
            _ => vec![item],
        })
    })
}

/// The functions that write, and one that yields if any does, without their bodies.
fn outline(program: List<Item>) -> List<Item> {
    let outline = |item: Item| {
        let Function(name, _, access, effect, _, output, _) = item.view() else { return None };
        let outline = |name, output| function(name, "".into(), access, effect, [], output, block([]));
        match (access, effect, output.view()) {
            (Access::Private, Effect::Writes, _) => Some(outline(name, no_output())),
            (Access::Public, Effect::Writes, _) => Some(outline("".into(), no_output())),
            (Access::Public, _, Yields(_)) => Some(outline("".into(), yields(bool_type()))),
            _ => None,
        }
    };
    itertools::Itertools::unique(program.iter().filter_map(|item| *remembered(item, outline))).collect()
}

struct Guards {
    target: Capabilities,
    /// Whether a client can go on after an op is cut short, and whether it can call one from a callback.
    interruptions: bool,
    callbacks: bool,
    writers: std::rc::Rc<rustc_hash::FxHashSet<Name>>,
}

fn version() -> Expr {
    state_var(version_name(), int_type())
}

/// A version that is not negative, and that follows this one.
pub fn next_version(seen: Expr) -> Expr {
    bits(BitOp::And, seen.plus(1), int(i32::MAX))
}

impl Guards {
    fn new(target: Capabilities, outline: List<Item>) -> Guards {
        let (has_ops, has_callbacks) = *remembered(outline, |outline| {
            let has_ops =
                exists!(outline, low { Function(_, _, Access::Public, Effect::Writes, ..) => true });
            (has_ops, exists!(outline, low { Yields(_) => true }))
        });
        Guards {
            target,
            interruptions: has_ops && target.unwinds,
            callbacks: has_ops && has_callbacks && !target.borrow_checker,
            writers: remembered(outline, |outline| {
                collect!(outline, low { Function(name, ..) => name }).into_iter().collect()
            }),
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

    fn writes(&self, code: impl passmill_framework::Branch<Lang = Lang> + Copy) -> bool {
        exists!(code, low {
            Assign(place, _) => !matches!(place.view(), Var(..)),
            Insert(..) | DeleteBack(_) | DictSet(..) | DictDelete(..) | InsertAt(..) | DeleteAt(..) => true,
            Take(place) => !matches!(place.view(), Var(..)),
            Invoke(name, ..) => self.writers.contains(&name),
        })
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
        let is_atomic = matches!(stmt.view(), Assign(_, value) if !self.writes(value) && !is_shared(any::of(type_of(value)), self.target));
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
                let is_lent = self.target.ownership && !places(any::of(item)).is_empty();
                let call = match item.view() {
                    _ if !is_lent => this,
                    // One variable for all the items keeps its memory. A Native may have no default.
                    _ if is_shared(any::of(ty), self.target) && !exists!(ty, low { NativeType(_) => true }) => {
                        let copy = *buffer.get_or_init(|| var(fresh("item"), ty));
                        block([assign(copy, duplicate(item)), yield_(copy)])
                    }
                    _ if is_shared(any::of(ty), self.target) => binding(fresh("item"), duplicate(item), yield_),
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
