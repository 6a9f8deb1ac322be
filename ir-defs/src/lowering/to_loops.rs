//! From `imperative` to `loops`.

/// No index is out of range.
pub mod bounded {
    passmill_framework::language! { Bounded extends crate::imperative { Expr { - Index } } }
}

/// A collection changes its length only at the back, or a state List at either end.
pub mod appending {
    passmill_framework::language! { Appending extends super::bounded {
        Stmt { - Delete }
    } }
}

/// No operator needs a whole collection at once.
pub mod streaming {
    passmill_framework::language! { Streaming extends super::appending {
        Expr { - Distinct, - Sorted, - SortedRows, - Reach, - Without, - LastByKey }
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
