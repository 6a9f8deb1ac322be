//! Takes `Index`, which may be out of range, and leaves `Element` under a test. Handles and indexes that
//! will be needed twice get names.
//!
//! ```text
//! l[i + 1]         =>   let at = i + 1 in (0 <= at and at < len l ? l[at] : 0)
//! l[i].add(x)      =>   let at = i; if 0 <= at and at < len l { l[at].add(x) }
//! ```

use passmill_framework::{Walk as Walker, cases, fresh, pass};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::imperative;
use passmill_ir::lowering::bounded::{self, *};
use passmill_ir::{element_type, type_of};

use super::windows::{Window, is_stream};

pass! {
    /// Tests each index against the length of its List.
    pub fn check_indexes: imperative -> bounded {
        Index(Collect(_, rows), Int(0)) => first(rows),
        Index(list, at) if is_stream(list) => letting(fresh("at"), at, |at| {
            let (name, ty) = (fresh("x"), element_type(type_of(list)));
            first(for_(name, slice(list, Some(at), Some(at.plus(1))), one(var(name, ty))))
        }),
        Index(list, at) => {
            let (window, default) = (Window::of(list, &|part| part), zero(element_type(type_of(list))));
            window.around_expr(letting(fresh("at"), at, |at| cond(in_range(window.count, at), window.at(at), default)))
        }
        Deref(handle, ty) if !handle.is_cheap() => letting(fresh("handle"), handle, |handle| deref(handle, ty)),
        before Assign(lvalue, value) => locate(lvalue, walk, &|lvalue| assign(lvalue, walk.go(value))),
        before Insert(lvalue, value) => locate(lvalue, walk, &|lvalue| insert(lvalue, walk.go(value))),
        before InsertFront(lvalue, value) => locate(lvalue, walk, &|lvalue| insert_front(lvalue, walk.go(value))),
        before Delete(lvalue, value) => locate(lvalue, walk, &|lvalue| delete(lvalue, walk.go(value))),
        before DeleteFront(lvalue) => locate(lvalue, walk, &delete_front),
        before DeleteBack(lvalue) => locate(lvalue, walk, &delete_back),
    }
}

fn in_range(count: Expr, at: Expr) -> Expr {
    at.op(Ge, int(0)).op(And, at.op(Lt, count))
}

/// Finds an lvalue once, so that no step of the write can move it, and writes it if it is there.
fn locate(
    lvalue: imperative::Expr,
    walk: &Walker<imperative::Lang, Lang>,
    write: &dyn Fn(Expr) -> Stmt,
) -> Stmt {
    let fixed = |hint, value: imperative::Expr, body: &dyn Fn(Expr) -> Stmt| match value.view() {
        imperative::Var(..) | imperative::Int(_) => body(walk.go(value)),
        _ => binding(fresh(hint), walk.go(value), body),
    };
    cases!(lvalue, imperative {
        GetField(record, name) => locate(record, walk, &|record| write(get_field(record, name))),
        GetPart(tuple, at) => locate(tuple, walk, &|tuple| write(get_part(tuple, at))),
        Deref(handle, ty) => fixed("handle", handle, &|handle| write(deref(handle, walk.go(ty)))),
        Index(list, at) => locate(list, walk, &|list| {
            fixed("at", at, &|at| provided(in_range(length(list), at), write(element(list, at))))
        }),
        _ => write(walk.go(lvalue)),
    })
}
