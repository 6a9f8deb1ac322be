//! Names resolved and types inferred. Every leaf holds its type, so `type_of` needs no environment.

use passmill_framework::language;

use crate::smart::Smart;
use crate::surface;

language! { Typed extends surface {
    Type {
        - Named,
        + HandleType(Name) as "{0}",
        + MapType(Type, Type) as "Map<{0}, {1}>",
    }
    Expr {
        - Ident, - Apply, - EmptyLiteral,
        + Var(use Name, Type) as "{0}",
        + StateVar(Name, Type) as "{0}",
        + EnumCase(Name, Type) as "{0}",
        /// The default of a type: empty, null, or made of defaults.
        + Zero(Type) as "default({0})" => Smart::zero,
        Zero(HandleType(_)) as "null",
        Zero(CollectionType(..)) as "[]",
        /// `h.val`, and its type. The null handle's is a default.
        + Deref(Expr, Type) as "{0}.val" left 11,
        + Call(Name, [Expr], Type) as "{0}({1})",
        + CallExtern(Name, [Expr], Type) as "{0}({1})",
        /// An Int as a Long.
        + Widen(Expr) as "Long({0})" => Smart::widen,
        /// A collection as one of another type.
        + Coerce(Expr, Type) as "{1}({0})",
        /// `+` on collections.
        + Join(Expr, Expr) as "{0} + {1}" left 7,
        /// `-` on collections: without the first occurrence of each element on the right.
        + Without(Expr, Expr) as "{0} - {1}" left 7,
    }
} }
