//! What back ends print. Each form is one construct of a target.
//!
//! - Every record, tuple and enum type has an `Alias`, after those of its parts.
//! - `Binary` takes only scalars: numbers, Bool, String, enums, handles and Natives. Bools and enums are
//!   only tested for equality. With `native_tuples` it also compares plain keys and native orders.
//!   On Floats and Doubles, comparison is the target's. No integer is divided by 0 or -1,
//!   and no Float by 0. `HashOf` takes only Strings, handles and Natives.
//! - `Deref` is never given null, but to read on a target without `null`. `DeleteBack` is never given an
//!   empty collection, or `ForEach` one that its body changes.
//! - `Contents` is given only a path to an optional that has a value, and is never assigned or taken.
//! - Nothing is copied but by `Duplicate`: a `Bind` or a parameter may refer to the lvalue that it was
//!   given, which does not change while it is used. Numbers, Bools, enums and handles are held by value.
//! - Without `inline_records`, no part of a record or tuple is assigned, so they can be immutable.
//! - A dict's keys are [`Native`](crate::DictKeys::Native).
//! - Without `ownership`, there is no `Take`, and `Duplicate` takes only a collection, and copies one level.

use passmill_framework::language;

use crate::lowering::scalar_ops;

language! { Low extends scalar_ops {
    Expr {
        /// An equal value that shares nothing mutable or owned with this one. Handles are not followed.
        + Duplicate(Expr) as "copy({0})",
        /// With `immutable_values`, in place of writes: a collection with one more element at the back.
        + Pushed(Expr, Expr) as "pushed({0}, {1})",
        /// Likewise, without its last.
        + Popped(Expr) as "popped({0})",
        /// Likewise, with another value at an index.
        + Replaced(Expr, Expr, Expr) as "replaced({0}, {1}, {2})",
    }
    Stmt {
        - Labelled, - Exit,
        /// Without `loops`: a local function, then the statement that may jump to it. The function's end
        /// is the end of the whole. No variable is then assigned, and `Return` is in tail position.
        + Label(Name, bind [Param], in Stmt, Stmt) as "label {0}({1}) {2:block}\n{3}",
        /// Calls a label, in tail position.
        + Jump(Name, [Expr]) as "jump {0}({1});",
    }
} }
