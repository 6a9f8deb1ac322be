//! Only functions, loops and variables. Containers are written in it. Values still never alias, any
//! type can be compared and hashed, and null reads as a default. `DeleteBack` is never given an empty
//! collection.

use passmill_framework::language;

use crate::{ArrayOp, Misuse, imperative, smart};

language! { Loops extends imperative {
    Item {
        /// Explains the items that follow.
        + Remark(Name, Text),
        /// A type with fields and methods of its own. Its methods are the private functions whose first
        /// parameter has that type. They read no other state.
        + Container(name: Name, doc: Text),
        /// A field of a container, which starts as its type's default. No two fields share a name.
        + ContainerField(name: Name, container: Name, doc: Text, ty: Type),
    }
    - Rows,
    Type {
        /// An element of an array that holds 0 to 255. It is read and written as an Int.
        + ByteType,
        /// The target's own hash map. Like an array, it is only moved.
        + DictType(Type, Type),
        /// The generated class, as the driver sees it.
        + ObjectType,
        /// Only a state variable, a container's field, or a method's first parameter has it. It is never assigned.
        + ContainerType(Name),
    }
    Expr {
        - Let, - Compute, - Collect, - Distinct, - Sum, - Exists, - First, - Best, - Reversed, - Sorted,
        - Without, - LastByKey, - Index, - Slice,
        /// A field of a container, and its type. It is a place.
        + FieldOf(Expr, Name, Type),
        /// An Int or Long literal, and what it is called.
        + NamedConstant(plain Name, Expr),
        /// The value at a key, or else the last operand.
        + DictGet(Expr, Expr, Expr),
        /// Of a non-zero Int or Long, as an Int.
        + TrailingZeros(Expr),
        /// For targets with `vectors`: of an array's 16 Ints from an index, a bit for each that equals the value.
        + Matches(Expr, Expr, Expr),
        /// Likewise, of 16 Ints or Longs: how many are less than the value.
        + CountBelow(Expr, Expr, Expr),
        /// For targets with `extends`: an array that was taken, with defaults after it up to a greater length.
        + Extended(Expr, Expr),
        /// For targets that are `interpreted` or have `container_types`: arithmetic on integers that neither wraps nor rounds a negative quotient.
        + Unwrapped(BinOp, Expr, Expr) => smart::unwrapped,
        /// For `interpreted` targets.
        + OnArray(ArrayOp, [Expr]),
        /// A handle of the type, with that `val`.
        + NewHandle(Expr, Type),
        /// An object, by the constructor that takes state if there are arguments.
        + Construct([Expr]),
        /// Calls an object's public method, as a client does. It stands where an `Invoke` that writes can.
        + CallMethod(Expr, Name, [Expr], Type),
        /// The Long on the next line of standard input. It stands there too.
        + ReadLong,
        /// For targets with `keyed_hashes`: a Long that an outsider cannot predict. It stands there too.
        + Entropy,
        /// Likewise: how many code units a String has, in the target's own encoding.
        + UnitCount(Expr),
        /// Likewise: the code unit at an index that is in range, as an Int that is not negative.
        + UnitAt(Expr, Expr),
        /// For `loose_scalars`: what a client or an extern gave, as a value of its type that nothing can change.
        + Admitted(Expr),
        /// For targets with `holds_handles`: whether a handle that is not null has been through `Hold`.
        + IsHeld(Expr),
    }
    Stmt {
        - InsertFront, - Delete, - DeleteFront,
        + Perform(Expr),
        /// Calls an object's method with a callback, which has that parameter and body.
        + Receive(Expr, Name, [Expr], bind Param, in Stmt),
        + DictSet(Expr, Expr, Expr),
        /// Of a key that it has.
        + DictDelete(Expr, Expr),
        /// For `interpreted` targets: makes an array longer (with `immutable_values`, a List), by an element at an index.
        + InsertAt(Expr, Expr, Expr),
        /// Likewise, shorter.
        + DeleteAt(Expr, Expr),
        /// For targets with `prefetches`: starts to bring a number or a handle that is in an array into the cache.
        + Prefetch(Expr),
        /// Writes a String, Int or Long to standard output, with nothing after it.
        + Print(Expr),
        /// Ends the call, which has no right answer to give.
        + Refuse(Misuse),
        /// For targets with `holds_handles`: stops clients from writing the `val` of a handle that is not null.
        + Hold(Expr),
    }
} }
