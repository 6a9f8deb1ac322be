//! Takes writes into a collection, and leaves writes of a new one. Arrays still change in place.
//!
//! ```text
//! h.val.tags.add(t)   =>   h.val = { tags : h.val.tags + [t] }
//! ```

use itertools::Itertools;
use passmill_framework::pass;
use passmill_ir::build::whole_write;
use passmill_ir::low::{self, *};
use passmill_ir::{ArrayOp, type_of};

pass! {
    /// Replaces a collection instead of changing it.
    pub fn rebuild_collections: low {
        Insert(lvalue, value) if is_collection(lvalue) => replace(lvalue, pushed(lvalue, value)),
        DeleteBack(lvalue) if is_collection(lvalue) => replace(lvalue, popped(lvalue)),
        Assign(lvalue, value) => replace(lvalue, value),
        Block(stmts) => block(stmts.iter().coalesce(|first, second| chained(first, second).ok_or((first, second)))),
    }
}

fn replace(lvalue: Expr, value: Expr) -> Stmt {
    let (lvalue, value) = whole_write(lvalue, value);
    match lvalue.view() {
        Element(whole, at) if is_collection(whole) => replace(whole, replaced(whole, at, value)),
        _ => assign(lvalue, value),
    }
}

/// One write for two, if the second only sorts what the first made longer.
fn chained(first: Stmt, second: Stmt) -> Option<Stmt> {
    let (Assign(lvalue, longer), Assign(again, sorted)) = (first.view(), second.view()) else { return None };
    let Pushed(..) = longer.view() else { return None };
    (again == lvalue && sorted == on_array(ArrayOp::Sort, [lvalue]))
        .then(|| assign(lvalue, on_array(ArrayOp::Sort, [longer])))
}

fn is_collection(lvalue: Expr) -> bool {
    matches!(type_of(lvalue).view(), CollectionType(..))
}
