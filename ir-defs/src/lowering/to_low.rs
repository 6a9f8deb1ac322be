//! From `loops` to `low`.

/// Containers have taken the place of tables.
pub mod tableless {
    passmill_framework::language! { Tableless extends crate::loops {
        Item { - Table }
        - Column, - Cell, - Bound, - Change,
        Type { - ExactType, - ExactDoubleType }
        Expr { - Lookup, - Members, - Only, - Contains, - Between, - Walk, - Extreme, - Peak, - Nth }
        Stmt { - Update, - InsertFront, - DeleteFront }
    } }
}

/// Only scalars are compared and hashed.
pub mod scalar_ops {
    passmill_framework::language! { ScalarOps extends super::tableless {
        Type {
            /// For targets with `optionals`: their own. Its default is the absent one, and none changes in place.
            + OptionType(Type) as "Option<{0}>",
        }
        Expr {
            - KeyedHash,
            + Filled(Expr) as "some({0})",
            + IsPresent(Expr) as "is_some({0})",
            /// The value of an optional that has one. It lies in that, as a field does.
            + Contents(Expr) as "{0}!" left 11,
        }
    } }
}
