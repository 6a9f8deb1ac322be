//! Takes reads and writes that may go through null, and leaves them under
//! tests. The test covers a whole path, so no default `val` is made just to read one field of it.
//!
//! ```text
//! p.val.team.val.bonus   =>   p == null or p.val.team == null ? 0 : p.val.team.val.bonus
//! p.val.pay = n          =>   if p != null { p.val.pay = n }
//! ```

use std::cell::RefCell;

use passmill_framework::{Walk as Walker, exists, pass};
use passmill_ir::BinOp::*;
use passmill_ir::loops::{self, *};
use passmill_ir::type_of;

use passmill_ir::build::*;

pass! {
    /// Tests each handle before its `val` is used.
    pub fn guard_nulls: loops {
        let tested = &RefCell::default();
        before Function { body, .. } if !exists!(body, loops { Deref(..) => true }) => this,
        before Deref(..) | GetField(..) | GetPart(..) | Length(_) => Guard { walk, tested }.read(this),
        // Its index is in range, so no handle on the way to it is null.
        before Element(..) => Guard { walk, tested }.path(this, &mut Vec::new()),
        before Assign(place, value) => Guard { walk, tested }.write(place, |place| assign(place, walk.go(value))),
        before Insert(place, value) => Guard { walk, tested }.write(place, |place| insert(place, walk.go(value))),
        before DeleteBack(place) => Guard { walk, tested }.write(place, delete_back),
        before ForEach(name, source, body) => {
            let body = walk.go(body);
            Guard { walk, tested }.write(source, |source| for_each(name, source, body))
        }
    }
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

    fn write(&self, place: Expr, stmt: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let mut handles = Vec::new();
        let place = self.path(place, &mut handles);
        let open = handles.iter().fold(bool(true), |all, &handle| all.op(And, not(is_null(handle))));
        let outer = self.tested.replace(handles);
        let stmt = stmt(place);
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
