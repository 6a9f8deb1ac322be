//! Functions, loops and variables, beside the collection expressions that they are about to replace.
//!
//! Expressions have no effect, but for an `Invoke` of a function that writes, which is always the
//! whole value of a `Bind`, `Declare`, `Perform` or `Return`. A collection is a growable sequence.

use passmill_framework::language;

use crate::smart::Smart;
use crate::{BitOp, Effect, viewed};

language! { Imperative extends viewed {
    - View,
    Cell { - Defined }
    Item {
        - Holds, - Numbered, - IsMap, - UniqueKey, - Query, - Op, - Invariant, - CostLimit, - Covers,
        /// Its parameters are never written.
        + Function(name: Name, doc: Text, access: Access, effect: Effect, params: bind [Param], output: Output, body: in Stmt)
            as "{doc:comment}{?{access} }{?{effect} }fn {name}({params}){? {output}} {body:block}",
    }
    Output {
        NoOutput as "",
        Returns(Type) as "-> {0}",
        /// It takes a callback, which `Yield` calls.
        Yields(Type) as "yields {0}",
    }
    - Assumption,
    Type {
        /// Of fixed length. It is never part of the API, and is moved, never copied.
        + ArrayType(Type) as "Array<{0}>",
    }
    Expr {
        - Require, - KeysOf, - Call,
        /// Of a function with no output, the type is the empty tuple.
        + Invoke(Name, [Expr], Type) as "{0}({1})",
        /// What a variable holds after a statement, which writes nothing else that outlives it.
        + Compute(bind Name, Expr, in Stmt) as "compute {0} = {1} {2:block}",
        /// Of a collection, array or dict.
        + Length(Expr) as "len({0})",
        /// That many defaults, as the array type.
        + NewArray(Expr, Type) as "new {1}({0})",
        /// Gives up the value in an lvalue, which is assigned before it is read again, if ever.
        + Take(Expr) as "take({0})",
        + Bits(BitOp, Expr, Expr) as "{1} {0} {2}" by 0 => Smart::bits,
        /// A Long's low half as an Int, an enum's position as an Int, or a Float's bits as an Int and back.
        /// Likewise a Double's, as a Long.
        /// For targets with `text_keys`: a dict's key as a String.
        + Convert(Expr, Type) as "{1}({0})",
        /// A Long that is equal for equal values. It need not be well mixed.
        + HashOf(Expr) as "hash({0})",
        /// Likewise, but well mixed. With `keyed_hashes`, it cannot be foreseen without the seed, a Long.
        + KeyedHash(seed: Expr, value: Expr) as "keyed_hash({seed}, {value})",
        /// A Long that an outsider cannot predict; without `keyed_hashes`, 0. It stands where an `Invoke` that writes can.
        + Entropy as "entropy()",
    }
    Stmt {
        - Returning,
        /// Counts from the first Int to just below the second, which is evaluated once.
        + ForRange(bind Name, Expr, Expr, in Stmt) as "for {0} in {1}..{2} {3:block}" => Smart::for_range,
        + Yield(Expr) as "yield {0};",
    }
} }
