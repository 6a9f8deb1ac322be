//! From `loops` to `low`.

/// Containers have taken the place of tables.
pub mod tableless {
    passmill_framework::language! { Tableless extends crate::loops {
        Item { - Table }
        - Column, - Cell, - Bound, - Change,
        Type { - ExactType }
        Expr { - Lookup, - Members, - Contains, - Between, - Walk, - Extreme, - Nth }
        Stmt { - Update, - InsertFront, - DeleteFront }
    } }
}

/// Only scalars are compared and hashed.
pub mod scalar_ops {
    passmill_framework::language! { ScalarOps extends super::tableless { Expr { - KeyedHash } } }
}
