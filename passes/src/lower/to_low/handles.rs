//! Takes reads and writes through handles that may be null, and leaves them under tests: a read gives a default, and a
//! write does nothing. A test covers a whole path, so no default `val` is made just to read one field of it. Where
//! calls are cheap, the read of a number or a handle is one, so that no link of a chain is read twice.
//!
//! ```text
//! p.val.pay = n          =>   if p != null { p.val.pay = n }
//! p.val.pay              =>   p == null ? 0 : p.val.pay
//! p.val.team.val.bonus   =>   bonusOfTeam(teamOfPerson(p))
//! ```

use std::cell::RefCell;

use passmill_framework::{Walk as Walker, exists, pass, rewrite};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::scalar_ops::{self, *};
use passmill_ir::{Capabilities, is_register_sized, type_of};

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;

pass! {
    /// Tests each handle for null before its `val` is read or written.
    pub fn lower_handles(target: Capabilities): scalar_ops, with ref aliases = aliases, sharing {
        before Function { body, .. } if exists!(body, scalar_ops { Deref(..) => true }) => {
            with_helpers(this, aliases, |helpers| {
                guarded(if target.null && target.cheap_calls { with_calls(body, helpers) } else { body })
            })
        }
        before Function { .. } => this,
    }
}

fn guarded(body: Stmt) -> Stmt {
    let tested = &RefCell::default();
    rewrite!(body, scalar_ops {
        before Deref(..) | GetField(..) | GetPart(..) | Length(_) => Guard { walk, tested }.read(this),
        // Its index is in range, so no handle on the way to it is null.
        before Element(..) => Guard { walk, tested }.path(this, &mut Vec::new()),
        before Assign(lvalue, value) => Guard { walk, tested }.write(lvalue, |lvalue| assign(lvalue, walk.go(value))),
        before Insert(lvalue, value) => Guard { walk, tested }.write(lvalue, |lvalue| insert(lvalue, walk.go(value))),
        before DeleteBack(lvalue) => Guard { walk, tested }.write(lvalue, delete_back),
        before ForEach(name, source, body) => {
            let body = walk.go(body);
            Guard { walk, tested }.write(source, |source| for_each(name, source, body))
        }
    })
}

struct Guard<'a> {
    walk: &'a Walker<'a, Lang, Lang>,
    /// The handles that the statement being rewritten has tested already.
    tested: &'a RefCell<Vec<Expr>>,
}

impl Guard<'_> {
    fn read(&self, value: Expr) -> Expr {
        let mut handles = Vec::new();
        let path = self.path(value, &mut handles);
        match handles.into_iter().map(is_null).reduce(|any, next| any.op(Or, next)) {
            Some(blocked) => cond(blocked, zero(type_of(path)), path),
            None => path,
        }
    }

    fn write(&self, lvalue: Expr, stmt: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let mut handles = Vec::new();
        let lvalue = self.path(lvalue, &mut handles);
        let open = handles.iter().fold(bool(true), |all, &handle| all.op(And, not(is_null(handle))));
        let outer = self.tested.replace(handles);
        let stmt = stmt(lvalue);
        self.tested.replace(outer);
        provided(open, stmt)
    }

    /// The path unguarded. The handles that it goes through are noted, outermost first.
    fn path(&self, value: Expr, handles: &mut Vec<Expr>) -> Expr {
        match value.view() {
            GetField(record, name) => get_field(self.path(record, handles), name),
            GetPart(tuple, at) => get_part(self.path(tuple, handles), at),
            Length(xs) => length(self.path(xs, handles)),
            Element(xs, at) => element(self.path(xs, &mut Vec::new()), self.walk.go(at)),
            Deref(handle, ty) => {
                let handle = self.path(handle, handles);
                if !self.tested.borrow().contains(&handle) {
                    handles.push(handle);
                }
                deref(handle, ty)
            }
            _ => self.walk.go(value),
        }
    }
}

fn is_null(handle: Expr) -> Expr {
    handle.op(Eq, zero(type_of(handle)))
}

fn with_calls(body: Stmt, helpers: &Helpers<Item>) -> Stmt {
    rewrite!(body, scalar_ops {
        before Assign(lvalue, value) => assign(lvalue, reading(value, last_link(lvalue).map(|link| link.0), helpers)),
        before Expr(value) => reading(value, None, helpers),
    })
}

/// A write tests its handle anyway, so its value reads through that one directly.
fn reading(value: Expr, tested: Option<Expr>, helpers: &Helpers<Item>) -> Expr {
    rewrite!(value, scalar_ops {
        before Deref(..) | GetField(..) | GetPart(..) if let Some((handle, _)) = last_link(this) => {
            if Some(handle) == tested && last_link(handle).is_none() { this } else { by_calls(this, helpers) }
        }
    })
}

/// The handle that a path last goes through, and the fields after it.
fn last_link(path: Expr) -> Option<(Expr, Vec<String>)> {
    let (whole, field) = match path.view() {
        Deref(handle, _) => return Some((handle, Vec::new())),
        GetField(record, name) => (record, name.as_str().to_owned()),
        GetPart(tuple, at) => (tuple, format!("part{at}")),
        _ => return None,
    };
    let (handle, mut fields) = last_link(whole)?;
    fields.push(field);
    Some((handle, fields))
}

/// Only a value that costs nothing to return is read by a call.
fn by_calls(path: Expr, helpers: &Helpers<Item>) -> Expr {
    let Some((handle, fields)) = last_link(path) else { return path };
    let through = |other: Expr| rewrite!(path, scalar_ops { before Deref(_, ty) => deref(other, ty) });
    let earlier = by_calls(handle, helpers);
    if !is_register_sized(type_of(path)) || fields.is_empty() {
        return through(earlier);
    }
    let verb = fields.join(".") + "Of";
    helpers.call((&verb, &[type_of(handle)]), [("handle", earlier)], type_of(path), |[handle]| {
        guarded(return_(Some(through(handle))))
    })
}
