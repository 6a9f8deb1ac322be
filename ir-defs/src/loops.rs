//! Only functions, loops and variables. Containers are written in it. Values still never alias, any
//! type can be compared and hashed, and null reads as a default. `DeleteBack` and `DeleteFront` are never given an
//! empty collection.

use passmill_framework::language;

use crate::lowering::fused;
use crate::smart::Smart;
use crate::{ArrayOp, DictOp, Misuse};

language! { Loops extends fused {
    Item {
        /// Explains the items that follow.
        + Remark(Name, Text) as "{1:comment}",
        /// A type with fields and methods of its own. Its methods are the private functions whose first
        /// parameter has that type. They read no other state.
        + Container(name: Name, doc: Text) as "{doc:comment}container {name}",
        /// A field of a container, which starts as its type's default. No two fields share a name.
        + ContainerField(name: Name, container: Name, doc: Text, ty: Type)
            as "{doc:comment}field {container}.{name}: {ty}",
    }
    Type {
        /// An element of an array that holds 0 to 255. It is read and written as an Int.
        + ByteType as "Byte",
        /// The target's own hash map. Like an array, it is only moved.
        + DictType(Type, Type) as "Dict<{0}, {1}>",
        /// The generated class, as the driver sees it.
        + ObjectType as "Object",
        /// Only a state variable, a container's field, or a method's first parameter has it. It is never assigned.
        + ContainerType(Name) as "{0}",
    }
    Expr {
        - Let, - Compute,
        /// A field of a container, and its type. It is an lvalue.
        + FieldOf(Expr, Name, Type) as "{0}.{1}" left 11,
        /// An Int or Long literal, and what it is called.
        + NamedConstant(plain Name, Expr) as "{0}/*{1}*/",
        /// The value at a key, or else the last operand.
        + DictGet(Expr, Expr, Expr) as "{0}.get({1}, {2})" left 11,
        /// Of a non-zero Int or Long, as an Int.
        + TrailingZeros(Expr) as "trailing_zeros({0})",
        /// For targets with `vectors`: of an array's 16 Ints from an index, a bit for each that equals the value.
        + Matches(Expr, Expr, Expr) as "matches({0}, {1}, {2})",
        /// Likewise, of 16 Ints or Longs: how many are less than the value.
        + CountBelow(Expr, Expr, Expr) as "count_below({0}, {1}, {2})",
        /// For targets with `extends`: an array that was taken, with defaults after it up to a greater length.
        + Extended(Expr, Expr) as "extended({0}, {1})",
        /// For targets that are `interpreted` or have `container_types`: arithmetic on integers that neither wraps nor rounds a negative quotient.
        + Unwrapped(BinOp, Expr, Expr) as "{1} {0}! {2}" by 0 => Smart::unwrapped,
        /// For `interpreted` targets.
        + OnArray(ArrayOp, [Expr]) as "{0}({1})",
        /// For targets with `dict_ops`. Its keys are plain.
        + OnDict(DictOp, [Expr]) as "{0}({1})",
        /// A handle of the type, with that `val`.
        + NewHandle(Expr, Type) as "new {1}({0})",
        /// An object, by the constructor that takes state if there are arguments.
        + Construct([Expr]) as "new Object({0})",
        /// Calls an object's public method, as a client does. It stands where an `Invoke` that writes can.
        + CallMethod(Expr, Name, [Expr], Type) as "{0}.{1}({2})" left 11,
        /// The Long on the next line of standard input. It stands there too.
        + ReadLong as "read_long()",
        /// For targets with `keyed_hashes`: how many code units a String has, in the target's own encoding.
        + UnitCount(Expr) as "unit_count({0})",
        /// Likewise: the code unit at an index that is in range, as an Int that is not negative.
        + UnitAt(Expr, Expr) as "unit_at({0}, {1})",
        /// For `loose_scalars`: what a client or an extern gave, as a value of its type that nothing can change.
        + Admitted(Expr) as "admitted({0})",
        /// For `native_tuples`: whether a client's record or tuple of scalars, none a Float, is sure to need no admitting.
        + IsAdmitted(Expr) as "is_admitted({0})",
        /// For targets with `holds_handles`: whether a handle that is not null has been through `Hold`.
        + IsHeld(Expr) as "is_held({0})",
    }
    Stmt {
        /// Calls an object's method with a callback, which has that parameter and body. Given a cursor's `start`, it
        /// runs the body for each item of the method's lazy form.
        + Receive(Expr, Name, [Expr], bind Param, in Stmt) as "for {3} in {0}.{1}({2}) {4:block}",
        + DictSet(Expr, Expr, Expr) as "{0}.set({1}, {2});" left 11,
        /// Of a key that it has.
        + DictDelete(Expr, Expr) as "{0}.delete({1});" left 11,
        /// For `interpreted` targets: makes an array longer (with `immutable_values`, a List), by an element at an index.
        + InsertAt(Expr, Expr, Expr) as "{0}.insert_at({1}, {2});" left 11,
        /// Likewise, shorter.
        + DeleteAt(Expr, Expr) as "{0}.delete_at({1});" left 11,
        /// For targets with `prefetches`: starts to bring a number or a handle that is in an array into the cache.
        + Prefetch(Expr) as "prefetch({0});",
        /// Writes a String, Int or Long to standard output, with nothing after it.
        + Print(Expr) as "print({0});",
        /// Ends the call, which has no right answer to give.
        + Refuse(Misuse) as "refuse {0};",
        /// For targets with `holds_handles`: stops clients from writing the `val` of a handle that is not null.
        + Hold(Expr) as "hold({0});",
    }
} }
