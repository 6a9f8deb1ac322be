//! The steps from `typed` to `kernel`. The first has the forms of both, and each later one has less sugar.

/// Comprehensions are `Collect`s.
pub mod collected {
    passmill_framework::language! { Collected restores crate::kernel {
        Type { - Named }
        Expr { - Ident, - Apply, - EmptyLiteral, - Comprehension }
    } }
}

/// No source spans. IR files know it as `Unplaced`.
pub mod spanless {
    passmill_framework::language! { Unplaced extends super::collected {
        Expr { - At }
        Stmt { - StmtAt }
    } }
}

/// Calls are written out, but for those that `kernel` allows.
pub mod inlined {
    passmill_framework::language! { Inlined extends super::spanless {} }
}

/// A Map is the Set of its pairs.
pub mod mapless {
    passmill_framework::language! { Mapless extends super::inlined { Type { - MapType } } }
}

/// A collection changes by one element at a time.
pub mod stepped {
    passmill_framework::language! { Stepped extends super::mapless { Stmt { - Mutate } } }
}

/// Every new collection is made from rows.
pub mod joined {
    passmill_framework::language! { Joined extends super::stepped { Expr { - Join, - Coerce } } }
}
