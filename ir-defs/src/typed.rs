//! Names resolved and types inferred. Every leaf holds its type, so `type_of` needs no environment.

use passmill_framework::language;

use crate::smart::Smart;
use crate::{NumberFunction, Primitive, surface};

language! { Typed extends surface {
    Item { - Const }
    Stmt { - IfLet }
    Type {
        - Named,
        + HandleType(Name) as "{0}",
        + MapType(Type, Type) as "Map<{0}, {1}>",
    }
    Expr {
        - Ident, - Apply, - EmptyLiteral, - Method, - Matched, - Annotated,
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
        /// Of some pairs, in their order, the last with each key, as a collection of the type.
        + LastByKey(Expr, Type) as "last_by_key({0})",
        /// `+` on collections.
        + Join(Expr, Expr) as "{0} + {1}" left 7,
        /// `-` on collections: without the first occurrence of each element on the right.
        + Without(Expr, Expr) as "{0} - {1}" left 7,
        /// The whole value of a `Bind`, `Return` or `Perform`. Of an op with no result, the type is the empty tuple.
        + CallOp(Name, [Expr], Type) as "{0}({1})",
        /// A Map's value at a key, as an optional.
        + TryIndex(Expr, Expr) as "{0}.get({1})" left 11,
        + OnNumbers(NumberFunction, [Expr]) as "{0}({1})",
        + Builtin(Primitive, [Expr]) as "{0}({1})" => Smart::builtin,
    }
} }
