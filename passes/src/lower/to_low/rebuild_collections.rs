//! Takes writes into a collection, and leaves writes of a new one. Arrays still change in place.
//!
//! ```text
//! h.val.tags.add(t)   =>   h.val = { tags : h.val.tags + [t] }
//! ```

use itertools::Itertools;
use passmill_framework::pass;
use passmill_ir::low::{self, *};
use passmill_ir::{ArrayOp, type_of};

use passmill_ir::build::whole_write;

pass! {
    /// Replaces a collection instead of changing it.
    pub fn rebuild_collections: low {
        Insert(place, value) if is_collection(place) => replace(place, pushed(place, value)),
        DeleteBack(place) if is_collection(place) => replace(place, popped(place)),
        Assign(place, value) => replace(place, value),
        Block(stmts) => block(stmts.iter().coalesce(|first, second| chained(first, second).ok_or((first, second)))),
    }
}

fn replace(place: Expr, value: Expr) -> Stmt {
    let (place, value) = whole_write(place, value);
    match place.view() {
        Element(whole, at) if is_collection(whole) => replace(whole, replaced(whole, at, value)),
        _ => assign(place, value),
    }
}

/// One write for two, if the second only sorts what the first made longer.
fn chained(first: Stmt, second: Stmt) -> Option<Stmt> {
    let (Assign(place, longer), Assign(again, sorted)) = (first.view(), second.view()) else { return None };
    let Pushed(..) = longer.view() else { return None };
    (again == place && sorted == on_array(ArrayOp::Sort, [place]))
        .then(|| assign(place, on_array(ArrayOp::Sort, [longer])))
}

fn is_collection(place: Expr) -> bool {
    matches!(type_of(place).view(), CollectionType(..))
}
