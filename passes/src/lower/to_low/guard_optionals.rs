//! Takes reads of an optional's value that trust it to be the default while it is absent. Leaves them under tests,
//! since a target's own optional then has no value, and a client's record may have any.
//!
//! ```text
//! o.value                      =>   o.present ? o.value : 0
//! o.present and o.value > 3    (stays)
//! ```

use std::cell::RefCell;

use passmill_framework::{Name, Walk as Walker, cases, exists, pass, rewrite, uses};
use passmill_ir::BinOp::{And, Or};
use passmill_ir::analysis::{Code, Root, overlap, paths_of, reads, root_of, written_lvalues};
use passmill_ir::build::*;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{has_value, held_type, is_optional_flag, type_of, value_of};

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;

pass! {
    /// Tests each optional before its value is read.
    pub fn guard_optionals: scalar_ops, with ref aliases = aliases, sharing {
        before Function { body, .. } if exists!(body, scalar_ops { GetField(whole, _) => is_optional(whole) }) => {
            with_helpers(this, aliases, |helpers| guarded(body, helpers))
        }
        before Function { .. } => this,
    }
}

fn is_optional(value: Expr) -> bool {
    held_type(type_of(value)).is_some()
}

fn is_in_optional(lvalue: Expr) -> bool {
    whole_of(lvalue).is_some_and(|whole| is_optional(whole) || is_in_optional(whole))
}

fn guarded(body: Stmt, helpers: &Helpers<Item>) -> Stmt {
    let known = &Present::default();
    rewrite!(body, scalar_ops {
        before GetField(optional, field) if is_optional(optional) => match is_optional_flag(field) {
            true => in_each_branch(walk.go(optional), &has_value),
            false => in_each_branch(walk.go(optional), &|found| read(found, known.has(optional), helpers)),
        },
        before Take(lvalue) if is_in_optional(lvalue) => walk.go(lvalue),
        before Assign(lvalue, value) if is_in_optional(lvalue) => {
            let (whole, value) = whole_write(lvalue, value);
            assign(walk.go(whole), walk.go(value))
        }

        before Cond(test, yes, no) => {
            cond(walk.go(test), known.given(test, || walk.go(yes)), known.given(not(test), || walk.go(no)))
        }
        before Binary(And, a, b) => binary(And, walk.go(a), known.given(a, || walk.go(b))),
        before Binary(Or, a, b) => binary(Or, walk.go(a), known.given(not(a), || walk.go(b))),
        before If(test, yes, no) => {
            let guarded = walk.go(test);
            known.forget_changed_by(test);
            if_(guarded, known.given(test, || walk.go(yes)), known.given(not(test), || walk.go(no)))
        }
        before Block(stmts) => known.given(bool(true), || block(Vec::from_iter(stmts.iter().map(|stmt| known.step(stmt, walk))))),
        before Bind(name, value, scope) => bind(name, known.value_for(name, value, walk), walk.go(scope)),
        before Declare(name, value, scope) => declare(name, known.value_for(name, value, walk), walk.go(scope)),
        before While(..) | ForEach(..) | ForRange(..) => {
            known.forget_changed_by(this);
            if let ForEach(name, ..) | ForRange(name, ..) = this.view() {
                known.forget(|optional| uses(optional, name) > 0);
            }
            None::<Stmt>
        }

        before Receive(..) => {
            known.forget(|_| true);
            None::<Stmt>
        }

        // No default is made just to read a part of it.
        GetField(Cond(test, yes, no), field) if is_guard(test, no) => cond(test, get_field(yes, field), get_field(no, field)),
        GetPart(Cond(test, yes, no), at) if is_guard(test, no) => cond(test, get_part(yes, at), get_part(no, at)),
        Length(Cond(test, yes, no)) if is_guard(test, no) => cond(test, length(yes), int(0)),
        Element(Cond(test, yes, no), at) if is_guard(test, no) => element(yes, at),
        ForEach(name, Cond(test, yes, no), body) if is_guard(test, no) => provided(test, for_each(name, yes, body)),
    })
}

fn is_guard(test: Expr, otherwise: Expr) -> bool {
    matches!(test.view(), GetField(_, field) if is_optional_flag(field))
        && otherwise == zero(type_of(otherwise))
}

fn in_each_branch(optional: Expr, read: &dyn Fn(Expr) -> Expr) -> Expr {
    match optional.view() {
        Cond(test, yes, no) => cond(test, in_each_branch(yes, read), in_each_branch(no, read)),
        _ => read(optional),
    }
}

/// An optional that is not a path goes to a function, so that it is evaluated once and outlives its value.
fn read(optional: Expr, is_present: bool, helpers: &Helpers<Item>) -> Expr {
    let value = value_of(optional);
    match root_of(optional) {
        _ if is_literal(optional) => value,
        Some(_) if is_present => value,
        Some(_) => cond(has_value(optional), value, zero(type_of(value))),
        None => helpers.call(
            ("valueOf", &[type_of(optional)]),
            [("optional", optional)],
            type_of(value),
            |[own]| return_(Some(read(own, false, helpers))),
        ),
    }
}

/// The optionals that are known to have values where the walk has come to. One that may have changed leaves a gap.
#[derive(Default)]
struct Present(RefCell<Vec<Option<Expr>>>);

impl Present {
    fn has(&self, optional: Expr) -> bool {
        self.0.borrow().contains(&Some(optional))
    }

    fn given<R>(&self, test: Expr, inside: impl FnOnce() -> R) -> R {
        let outside = self.0.borrow().len();
        self.learn(test);
        let result = inside();
        self.0.borrow_mut().truncate(outside);
        result
    }

    fn learn(&self, test: Expr) {
        cases!(test, scalar_ops {
            GetField(optional, field) if is_optional_flag(field) => self.0.borrow_mut().push(Some(optional)),
            Binary(And, a, b) => [a, b].into_iter().for_each(|part| self.learn(part)),
            Not(Binary(Or, a, b)) => [a, b].into_iter().for_each(|part| self.learn(not(part))),
            _ => {}
        })
    }

    fn forget(&self, is_stale: impl Fn(Expr) -> bool) {
        self.0.borrow_mut().iter_mut().for_each(|known| _ = known.take_if(|optional| is_stale(*optional)));
    }

    fn forget_changed_by(&self, code: impl Code<Lang = Lang, Expr = Expr>) {
        self.forget(|optional| {
            let read = reads(optional);
            let is_local = read.iter().all(|path| matches!(path.root, Root::Local(_)));
            written_lvalues(code).into_iter().any(|lvalue| overlap(&paths_of(lvalue), &read))
                || !is_local && exists!(code, scalar_ops { Invoke(..) | CallMethod(..) => true, Yield(_) | Receive(..) => true })
        });
    }

    fn value_for(&self, name: Name, value: Expr, walk: &Walker<Lang, Lang>) -> Expr {
        let guarded = walk.go(value);
        self.forget_changed_by(value);
        self.forget(|optional| uses(optional, name) > 0);
        guarded
    }

    /// A statement of a block, after which the rest of that runs.
    fn step(&self, stmt: Stmt, walk: &Walker<Lang, Lang>) -> Stmt {
        let guarded = walk.go(stmt);
        cases!(stmt, scalar_ops {
            If(test, Return(_) | Break | Exit(_) | Fail(_), Block([])) => self.learn(not(test)),
            _ => {}
        });
        self.forget_changed_by(stmt);
        guarded
    }
}
