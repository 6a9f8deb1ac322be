//! The steps from `imperative` to `loops`, and on to `low`. Each is without the forms that one pass removes.

/// No index is out of range.
pub mod bounded {
    passmill_framework::language! { Bounded extends crate::imperative { Expr { - Index } } }
}

/// A collection changes its length only at the back.
pub mod appending {
    passmill_framework::language! { Appending extends super::bounded {
        Stmt { - InsertFront, - Delete, - DeleteFront }
    } }
}

/// No operator needs a whole collection at once.
pub mod streaming {
    passmill_framework::language! { Streaming extends super::appending {
        Expr { - Distinct, - Sorted, - Without, - LastByKey }
    } }
}

/// Only loops consume rows.
pub mod foldless {
    passmill_framework::language! { Foldless extends super::streaming {
        Expr { - Sum, - Exists, - First, - Best }
    } }
}

/// A loop runs over a stored collection, or over a table's cell.
pub mod fused {
    passmill_framework::language! { Fused extends super::foldless {
        - Rows,
        Expr { - Collect, - Reversed, - Slice }
    } }
}

/// Containers have taken the place of tables.
pub mod tableless {
    passmill_framework::language! { Tableless extends crate::loops {
        Item { - Table }
        - Column, - Cell, - Bound, - Change,
        Type { - ExactType }
        Expr { - Lookup, - Members, - Contains, - Between, - Walk, - Extreme, - Nth }
        Stmt { - Update }
    } }
}

/// Only scalars are compared and hashed.
pub mod scalar_ops {
    passmill_framework::language! { ScalarOps extends super::tableless { Expr { - KeyedHash } } }
}
