//! Takes copies of any value, and leaves copies of one level of a collection, which is what a target with
//! a garbage collector has.
//!
//! ```text
//! copy(pair)   =>   copyStringIntBagPair(pair), which is (pair.0, copy(pair.1))
//! ```

use passmill_framework::{exists, pass};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{map_optional, type_of};

use crate::lower::helpers::{Helpers, helped};
use crate::lower::type_names::aliases;

pass! {
    /// Copies nested values level by level.
    pub fn expand_copies: low, with ref aliases = aliases, sharing, giving [Item] {
        Duplicate(value) => helped(aliases, |helpers| copy_by_levels("copy", value, helpers)),
    }
}

fn can_change(ty: Type) -> bool {
    exists!(ty, low { CollectionType(..) => true })
}

/// Each pass has its own `verb` for the functions that this makes.
pub fn copy_by_levels(verb: &str, value: Expr, helpers: &Helpers<Item>) -> Expr {
    let copy = |part| copy_by_levels(verb, part, helpers);
    let ty = type_of(value);
    match ty.view() {
        _ if !can_change(ty) => value,
        CollectionType(_, element) if !can_change(element) => duplicate(value),
        _ => helpers.call((verb, &[ty]), [("value", value)], ty, |[value]| match parts(value) {
            _ if let Some(copied) = map_optional(value, copy) => return_(Some(copied)),
            Some(parts) => return_(Some(assemble(value, parts.into_iter().map(copy)))),
            None => building(zero(ty), |result| visiting("x", value, |x| insert(result, copy(x)))),
        }),
    }
}
