//! Takes references that are sound because their own lvalue does not change, and leaves only those that a
//! borrow checker can see to be. It knows no more than which variable or container's field an lvalue is in, takes
//! all handles for one variable, and takes a method that writes to write all of its receiver.
//!
//! ```text
//! let s = names[i]; names[j] = t; yield s   =>   names[j] = t; yield names[i]
//! for x in h.val.xs { g.val.n = x }         =>   for at in 0..len(h.val.xs) { let x = h.val.xs[at]; .. }
//! xs[0][len(xs)] = 1                        =>   let at = len(xs); xs[0][at] = 1
//! ```

use passmill_framework::{List, Map, Name, cases, collect, fresh, pass, rewrite, substitute};
use passmill_ir::analysis::{HandleUse, HandleUses, whole_of, written_lvalues};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, Capabilities, Effect, is_container, type_of};

use crate::analysis::aliasing::is_shared;

pass! {
    /// Finds an lvalue again, rather than keep a reference to it while its owner is written.
    pub fn confine_borrows(target: Capabilities): low, with checker = Checker::of {
        let shared = |value: Expr| is_shared(type_of(value), target);
        before Bind(name, value, scope) if shared(value) && checker.disturbs(scope, value) => {
            checker.steadied(value, scope, |lvalue| walk.go(substitute(scope, name, lvalue)))
        }
        before ForEach(name, source, body) if checker.disturbs(body, source) => checker.steadied(source, body, |xs| {
            counting(fresh("at"), int(0), length(xs), |at| walk.go(bind(name, element(xs, at), body)))
        }),
        Invoke(name, arguments, ty) => {
            let is_held = |value| shared(value) && !is_container(value) && meet(&owners(value), &checker.held(name, arguments));
            invoke(name, arguments.iter().map(|value| if is_held(value) { duplicate(value) } else { value }), ty)
        }
        Assign(lvalue, value) => untangled(lvalue, |lvalue| taking(value, &|value| assign(lvalue, value))),
        Insert(lvalue, value) if depends(value, lvalue) => untangled(lvalue, |lvalue| {
            taking(value, &|value| match shared(value) {
                true => declaring(fresh("item"), value, |item| insert(lvalue, take(item))),
                false => binding(fresh("item"), value, |item| insert(lvalue, item)),
            })
        }),
        Insert(lvalue, value) => untangled(lvalue, |lvalue| taking(value, &|value| insert(lvalue, value))),
        Declare(name, value, scope) => taking(value, &|value| declare(name, value, scope)),
        Bind(name, value, scope) => taking(value, &|value| bind(name, value, scope)),
        Return(Some(value)) => taking(value, &|value| return_(Some(value))),
        Perform(value) => taking(value, &perform),
        DeleteBack(lvalue) => untangled(lvalue, delete_back),
    }
}

/// What a borrow is of.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Owner {
    /// A local or state variable, or a field of a container.
    Variable(Expr),
    /// All the state.
    Object,
    Handles,
}

impl Owner {
    fn includes(self, other: Owner) -> bool {
        let Owner::Variable(variable) = other else { return self == other };
        self == other
            || match variable.view() {
                FieldOf(container, ..) => self.includes(Owner::Variable(container)),
                StateVar(..) => self == Owner::Object,
                _ => false,
            }
    }

    /// What a method with these arguments is called on.
    fn receiver(arguments: List<Expr>) -> Owner {
        arguments.get(0).filter(|&first| is_container(first)).map_or(Owner::Object, Owner::Variable)
    }
}

/// What a reference to the value would borrow.
fn owners(value: Expr) -> Vec<Owner> {
    match value.view() {
        Var(..) | StateVar(..) | FieldOf(..) => vec![Owner::Variable(value)],
        Deref(..) => vec![Owner::Handles],
        Cond(_, yes, no) => [owners(yes), owners(no)].concat(),
        _ => whole_of(value).map(owners).unwrap_or_default(),
    }
}

fn meet(these: &[Owner], those: &[Owner]) -> bool {
    these.iter().any(|&this| those.iter().any(|&that| this.includes(that) || that.includes(this)))
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Checker {
    /// The private functions that write, and whether each writes through a handle.
    writers: Map<Name, bool>,
}

impl Checker {
    fn of(program: List<Item>) -> Checker {
        let uses = HandleUses::of(program);
        let writers = program.iter().filter_map(|item| cases!(item, low {
            Function { name, access: Access::Private, effect: Effect::Writes, .. } => Some((name, uses.by(name) == HandleUse::Writes)),
            _ => None,
        }));
        Checker { writers: writers.collect() }
    }

    /// What a call holds for writing. Its arguments may still read that, since a borrow has two phases.
    fn held(&self, callee: Name, arguments: List<Expr>) -> Vec<Owner> {
        match self.writers.get(&callee) {
            None => Vec::new(),
            Some(false) => vec![Owner::receiver(arguments)],
            Some(true) => vec![Owner::receiver(arguments), Owner::Handles],
        }
    }

    fn disturbs(&self, code: Stmt, value: Expr) -> bool {
        let borrowed = owners(value);
        let held = || collect!(code, low { Invoke(name, arguments, _) => self.held(name, arguments) });
        let written = || written_lvalues(code).into_iter().map(owners);
        !borrowed.is_empty() && written().chain(held()).any(|written| meet(&borrowed, &written))
    }

    /// Gives `then` a path that leads to the same lvalue anywhere in `scope`.
    fn steadied(&self, lvalue: Expr, scope: Stmt, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let is_steady = |step: Expr| matches!(step.view(), Int(_) | Var(..)) && !self.disturbs(scope, step);
        pinned(lvalue, &|step| !is_steady(step), then)
    }
}

/// Whether finding a value may borrow the owner of an lvalue.
fn depends(value: Expr, lvalue: Expr) -> bool {
    let read = collect!(value, low {
        stop Var(..) | StateVar(..) | FieldOf(..) => vec![Owner::Variable(this)],
        Deref(..) => vec![Owner::Handles],
        Invoke(_, arguments, _) => vec![Owner::receiver(arguments), Owner::Handles],
    });
    meet(&owners(lvalue), &read.concat())
}

/// Gives `then` a path to write through, with no step that borrows its owner again.
fn untangled(lvalue: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    pinned(lvalue, &|step| depends(step, lvalue), then)
}

/// Gives `then` the value, with such a path to all that it is sure to move from.
fn taking(value: Expr, then: &dyn Fn(Expr) -> Stmt) -> Stmt {
    let sources = collect!(value, low { stop Cond(..) => None, Take(source) => Some(source) });
    let is_tangled = |&source: &Expr| untangled(source, perform) != perform(source);
    let Some(tangled) = sources.into_iter().flatten().find(is_tangled) else { return then(value) };
    untangled(tangled, |path| {
        taking(rewrite!(value, low { Take(source) if source == tangled => take(path) }), then)
    })
}

/// Binds the chosen steps of a path: its indexes, handles and tests.
pub fn pinned(lvalue: Expr, chosen: &dyn Fn(Expr) -> bool, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let mut pins = Pins { chosen, bound: Vec::new() };
    let body = then(pins.path(lvalue, bool(true)));
    pins.bound.into_iter().rfold(body, |body, (name, step)| bind(name, step, body))
}

struct Pins<'a> {
    chosen: &'a dyn Fn(Expr) -> bool,
    bound: Vec<(Name, Expr)>,
}

impl Pins<'_> {
    /// The path is followed only if `guard` holds.
    fn path(&mut self, lvalue: Expr, guard: Expr) -> Expr {
        match lvalue.view() {
            GetField(record, name) => get_field(self.path(record, guard), name),
            GetPart(tuple, at) => get_part(self.path(tuple, guard), at),
            Contents(optional) => contents(self.path(optional, guard)),
            Element(xs, at) => element(self.path(xs, guard), self.step("at", at, guard)),
            Deref(handle, ty) => deref(self.step("handle", handle, guard), ty),
            Cond(test, yes, no) => {
                let test = self.step("chosen", test, guard);
                let yes = self.path(yes, guard.op(BinOp::And, test));
                cond(test, yes, self.path(no, guard.op(BinOp::And, not(test))))
            }
            _ => lvalue,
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
