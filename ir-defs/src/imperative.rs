//! Functions, loops and variables, beside the collection expressions that they are about to replace.
//!
//! Expressions have no effect, but for an `Invoke` of a function that writes, which is always the
//! whole value of a `Bind`, `Declare`, `Perform` or `Return`. A collection is a growable sequence.

use passmill_framework::language;

use crate::{BitOp, Effect, smart, viewed};

language! { Imperative extends viewed {
    - View,
    Cell { - Defined }
    Item {
        - Holds, - Numbered, - UniqueKey, - Query, - Op, - Invariant,
        /// Its parameters are never written.
        + Function(name: Name, doc: Text, access: Access, effect: Effect, params: bind [Param], output: Output, body: in Stmt),
    }
    Output {
        NoOutput,
        Returns(Type),
        /// It takes a callback, which `Yield` calls.
        Yields(Type),
    }
    - Assumption,
    Type {
        /// Of fixed length. It is never part of the API, and is moved, never copied.
        + ArrayType(Type),
    }
    Expr {
        - Require, - KeysOf, - Call,
        /// Of a function with no output, the type is the empty tuple.
        + Invoke(Name, [Expr], Type),
        /// What a variable holds after a statement, which writes nothing else that outlives it.
        + Compute(bind Name, Expr, in Stmt),
        /// Of a collection, array or dict.
        + Length(Expr),
        /// That many defaults, as the array type.
        + NewArray(Expr, Type),
        /// Gives up the value in a place, which is assigned before it is read again, if ever.
        + Take(Expr),
        + Bits(BitOp, Expr, Expr),
        /// A Long's low half as an Int, an enum's position as an Int, or a Float's bits as an Int and back.
        + Convert(Expr, Type),
        /// A Long that is equal for equal values. It need not be well mixed.
        + HashOf(Expr),
    }
    Stmt {
        /// A variable that can be assigned.
        + Declare(bind Name, Expr, in Stmt),
        + While(Expr, Stmt),
        /// Counts from the first Int to just below the second, which is evaluated once.
        + ForRange(bind Name, Expr, Expr, in Stmt) => smart::for_range,
        /// Leaves the innermost loop.
        + Break,
        + Labelled(Name, Stmt),
        /// Leaves the `Labelled` of that name.
        + Exit(Name),
        + Return(Expr?),
        + Yield(Expr),
    }
} }
