//! Takes assignments that add to or take from the old value. Leaves changes in place, which need no copy.
//!
//! ```text
//! xs = xs + ys;
//! xs.add_all(ys);
//! ```

use passmill_framework::pass;
use passmill_ir::Mutation;
use passmill_ir::desugaring::inlined;

pass! {
    /// Turns `xs = xs + ys` and `xs = xs - ys` into changes in place.
    pub fn self_assignments: inlined {
        Assign(lvalue, Join(lvalue, added)) => mutate(Mutation::AddAll, lvalue, Some(added)),
        Assign(lvalue, Without(lvalue, removed)) => mutate(Mutation::RemoveAll, lvalue, Some(removed)),
    }
}
