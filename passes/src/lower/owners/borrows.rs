//! Takes references that are sound because their own place does not change, and leaves only those that a
//! borrow checker can see to be. It knows no more than which variable a place is in, takes all handles for
//! one variable, and takes a call to write the whole of its [part](Parts).
//!
//! ```text
//! let s = names[i]; names[j] = t; yield s   =>   names[j] = t; yield names[i]
//! for x in h.val.xs { g.val.n = x }         =>   for at in 0..len(h.val.xs) { let x = h.val.xs[at]; .. }
//! xs[0][len(xs)] = 1                        =>   let at = len(xs); xs[0][at] = 1
//! ```

use passmill_framework::{List, Map, Name, cases, exists, fresh, pass, substitute};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, Capabilities, Effect, type_of};

use crate::analysis::aliasing::is_shared;
use passmill_ir::analysis::{Code, HandleUse, Parts, Path, Root, callees, paths_of, reads, written_lvalues};
use passmill_ir::build::*;

pass! {
    /// Finds a place again, rather than keep a reference to it while its owner is written.
    pub fn confine_borrows(target: Capabilities): low, with checker = Checker::of {
        let shared = |value: Expr| is_shared(type_of(value), target);
        before Bind(name, value, scope) if shared(value) && checker.disturbs(scope, value) => {
            checker.steadied(value, scope, |place| walk.go(substitute(scope, name, place)))
        }
        before ForEach(name, source, body) if checker.disturbs(body, source) => checker.steadied(source, body, |xs| {
            counting(fresh("at"), int(0), length(xs), |at| walk.go(bind(name, element(xs, at), body)))
        }),
        Invoke(name, arguments, ty) => {
            let is_held = |value| shared(value) && checker.disturbs(invoke(name, [], ty), value);
            invoke(name, arguments.iter().map(|value| if is_held(value) { duplicate(value) } else { value }), ty)
        }
        Assign(place, Take(source)) => untangled(place, |place| untangled(source, |source| assign(place, take(source)))),
        Assign(place, value) => untangled(place, |place| assign(place, value)),
        Insert(place, value) if depends(value, place) => untangled(place, |place| match shared(value) {
            true => declaring(fresh("item"), value, |item| insert(place, take(item))),
            false => binding(fresh("item"), value, |item| insert(place, item)),
        }),
        Insert(place, value) => untangled(place, |place| insert(place, value)),
        DeleteBack(place) => untangled(place, delete_back),
    }
}

/// What a borrow is of.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Owner {
    Variable(Root),
    Handles,
}

fn owners(paths: impl IntoIterator<Item = Path>) -> Vec<Owner> {
    let owner =
        |path: Path| if let Root::Val(_) = path.root { Owner::Handles } else { Owner::Variable(path.root) };
    paths.into_iter().map(owner).collect()
}

fn meet(these: &[Owner], those: &[Owner]) -> bool {
    these.iter().any(|owner| those.contains(owner))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Checker {
    /// For each private function that writes, all that it holds for writing.
    writers: Map<Name, Vec<Owner>>,
}

impl Checker {
    fn of(program: List<Item>) -> Checker {
        let parts = Parts::of(program);
        let held = |function| {
            let states = parts.of_function(function).into_iter().flat_map(|part| &parts.states[part]);
            let states = states.filter_map(|state| match state.view() {
                State(name, _) => Some(Owner::Variable(Root::Member(name))),
                _ => None,
            });
            states
                .chain((parts.handle_use(function) == HandleUse::Writes).then_some(Owner::Handles))
                .collect()
        };
        let writers = program.iter().filter_map(|item| cases!(item, low {
            Function { name, access: Access::Private, effect: Effect::Writes, .. } => Some((name, held(name))),
            _ => None,
        }));
        Checker { writers: writers.collect() }
    }

    /// The variables that some code writes, as the checker sees it.
    fn written(&self, code: impl Code) -> Vec<Owner> {
        let mut written = owners(written_lvalues(code).into_iter().flat_map(paths_of));
        written.extend(callees(code).iter().filter_map(|callee| self.writers.get(callee)).flatten());
        written
    }

    fn disturbs(&self, code: impl Code, value: Expr) -> bool {
        let borrowed = owners(paths_of(value));
        !borrowed.is_empty() && meet(&borrowed, &self.written(code))
    }

    /// Gives `then` a path that leads to the same place anywhere in `scope`.
    fn steadied(&self, place: Expr, scope: Stmt, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let is_steady = |step: Expr| matches!(step.view(), Int(_) | Var(..)) && !self.disturbs(scope, step);
        pinned(place, &|step| !is_steady(step), then)
    }
}

/// Whether finding a value may borrow the owner of a place. A call may borrow any but a local variable.
fn depends(value: Expr, place: Expr) -> bool {
    let owner = owners(paths_of(place));
    let is_local = matches!(owner[..], [Owner::Variable(Root::Local(_))]);
    meet(&owner, &owners(reads(value))) || !is_local && exists!(value, low { Invoke(..) => true })
}

/// Gives `then` a path to write through, with no step that borrows its owner again.
fn untangled(place: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    pinned(place, &|step| depends(step, place), then)
}

/// Binds the chosen steps of a path: its indexes, handles and tests.
fn pinned(place: Expr, chosen: &dyn Fn(Expr) -> bool, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let mut pins = Pins { chosen, bound: Vec::new() };
    let body = then(pins.path(place, bool(true)));
    pins.bound.into_iter().rfold(body, |body, (name, step)| bind(name, step, body))
}

struct Pins<'a> {
    chosen: &'a dyn Fn(Expr) -> bool,
    bound: Vec<(Name, Expr)>,
}

impl Pins<'_> {
    /// The path is followed only if `guard` holds.
    fn path(&mut self, place: Expr, guard: Expr) -> Expr {
        match place.view() {
            GetField(record, name) => get_field(self.path(record, guard), name),
            GetPart(tuple, at) => get_part(self.path(tuple, guard), at),
            Element(xs, at) => element(self.path(xs, guard), self.step("at", at, guard)),
            Deref(handle, ty) => deref(self.step("handle", handle, guard), ty),
            Cond(test, yes, no) => {
                let test = self.step("chosen", test, guard);
                let yes = self.path(yes, guard.op(BinOp::And, test));
                cond(test, yes, self.path(no, guard.op(BinOp::And, not(test))))
            }
            _ => place,
        }
    }

    fn step(&mut self, hint: &str, step: Expr, guard: Expr) -> Expr {
        if !(self.chosen)(step) {
            return step;
        }
        let (name, ty) = (fresh(hint), type_of(step));
        self.bound.push((name, cond(guard, step, zero(ty))));
        var(name, ty)
    }
}
