//! The steps from `typed` to `kernel`. The first has the forms of both, and each later one has less sugar.

/// Comprehensions are `Collect`s.
pub mod collected {
    passmill_framework::language! { Collected restores crate::kernel {
        Item { - Const }
        Type { - Named }
        Expr { - Ident, - Apply, - EmptyLiteral, - Method, - Matched, - Annotated, - Comprehension }
        Stmt { - IfLet }
    } }
}

/// No source spans. IR files know it as `Unplaced`.
pub mod spanless {
    passmill_framework::language! { Unplaced extends super::collected {
        Expr { - At }
        Stmt { - StmtAt }
    } }
}

/// No literal or function is short for a longer form.
pub mod longhand {
    passmill_framework::language! { Longhand extends super::spanless { Expr { - ListOf, - Updated, - OnNumbers } } }
}

/// An optional is just a record.
pub mod definite {
    passmill_framework::language! { Definite extends super::longhand {
        Expr { - OrElse, - TryPrefix, - TryArgBest, - TryIndex }
    } }
}

/// Every key ascends.
pub mod ascending {
    passmill_framework::language! { Ascending extends super::definite { Expr { - SortedBy, - Descending } } }
}

/// A group is the rows that have its key.
pub mod ungrouped {
    passmill_framework::language! { Ungrouped extends super::ascending { Expr { - GroupBy } } }
}

/// No op calls another.
pub mod flat_ops {
    passmill_framework::language! { FlatOps extends super::ungrouped { Expr { - CallOp } } }
}

/// A jump in a loop names what it leaves.
pub mod inlined {
    passmill_framework::language! { Inlined extends super::flat_ops { Stmt { - Continue } } }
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
