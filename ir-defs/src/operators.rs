//! The enums that forms hold.

use std::cmp::Ordering;

use passmill_framework::terminal;

terminal! {
    /// Operands have one type. Integers wrap, `x / 0` is 0, `x % 0` is `x`, and `And` and `Or` are lazy.
    /// Comparisons are a total order: -0 equals 0, and NaN equals itself and is above all else.
    pub enum BinOp {
        Add as "+" left 7, Sub as "-" left 7, Mul as "*" left 8, Div as "/" left 8, Rem as "%" left 8,
        Eq as "==" nonassoc 5, Ne as "!=" nonassoc 5, Lt as "<" nonassoc 5, Le as "<=" nonassoc 5,
        Gt as ">" nonassoc 5, Ge as ">=" nonassoc 5, And as "and" left 4, Or as "or" left 3,
    }
}

impl BinOp {
    /// The comparison that holds just when this one does not.
    pub fn negated(self) -> Option<BinOp> {
        Some(match self {
            BinOp::Eq => BinOp::Ne,
            BinOp::Ne => BinOp::Eq,
            BinOp::Lt => BinOp::Ge,
            BinOp::Ge => BinOp::Lt,
            BinOp::Gt => BinOp::Le,
            BinOp::Le => BinOp::Gt,
            _ => return None,
        })
    }

    /// The comparison that says the same with its operands swapped.
    pub fn mirrored(self) -> BinOp {
        match self {
            BinOp::Lt => BinOp::Gt,
            BinOp::Gt => BinOp::Lt,
            BinOp::Le => BinOp::Ge,
            BinOp::Ge => BinOp::Le,
            other => other,
        }
    }

    /// Whether the comparison holds of operands in that order. Other operators have no answer.
    #[inline]
    pub fn holds(self, order: Ordering) -> Option<bool> {
        Some(match self {
            BinOp::Eq => order.is_eq(),
            BinOp::Ne => order.is_ne(),
            BinOp::Lt => order.is_lt(),
            BinOp::Le => order.is_le(),
            BinOp::Gt => order.is_gt(),
            BinOp::Ge => order.is_ge(),
            _ => return None,
        })
    }

    pub fn is_comparison(self) -> bool {
        self.holds(Ordering::Equal).is_some()
    }
}

terminal! {
    /// On an Int or a Long. A shift's count is an Int below the width, and `ShiftRight` fills with zeros.
    /// They bind as `+` does, so that a mix with it has brackets.
    pub enum BitOp {
        And as "&" nonassoc 7, Or as "|" nonassoc 7, Xor as "^" nonassoc 7, ShiftLeft as "<<" nonassoc 7,
        ShiftRight as ">>" nonassoc 7,
    }
}

terminal! {
    /// What an interpreted target's library computes from an array, and up to two more operands.
    pub enum ArrayOp {
        /// How many of its sorted elements, which the library can order, are less than a value.
        Bisect as "bisect",
        /// Likewise, no greater. It is not for targets with `immutable_values`.
        BisectAfter as "bisect_after",
        /// Where a value that is a plain key first is, or -1.
        Find as "find",
        /// A new array of the elements from one index to just before another, which is no less.
        Section as "section",
        /// A sorted copy of elements that the library can order. That of a collection is a List.
        Sort as "sort",
        /// The sum of its Ints or Longs from one index to just before another.
        Sum as "sum",
    }
}

terminal! {
    /// What an interpreted target's library reads from a dict, and a key.
    pub enum DictOp {
        /// Whether it has the key.
        Has as "has_key",
        /// The value at a key that it has.
        At as "value_at",
        /// With no key: a copy that has no more room than it needs.
        Compacted as "compacted",
    }
}

terminal! {
    /// What a target's library does with Strings and numbers. Lengths and positions count code points.
    pub enum Primitive {
        Concat as "concat", Length as "length",
        /// From one position to just before another. Both are clamped; in `low`, the first is at least 0 and at most the second.
        Substring as "substring",
        StartsWith as "starts_with", EndsWith as "ends_with", Contains as "contains", AsciiLower as "ascii_lower",
        /// A List of Ints.
        CodePoints as "code_points",
        /// The String of one code point, which is no surrogate.
        Character as "character",
        /// The least String above all that start with this one, or the empty one if there is none. It is not in `low`.
        AfterPrefix as "after_prefix",
        /// Each gives the nearest number.
        DoubleOfLong as "Double", DoubleOfFloat as "Double", FloatOfDouble as "Float",
        /// Likewise. It is not in `low`.
        FloatOfLong as "Float",
        /// Cuts toward zero and saturates, and NaN gives 0. In `low`, the number is in range.
        LongOfDouble as "Long",
        /// Likewise. It is not in `low`.
        IntOfDouble as "Int",
        /// Wraps. It is not in `low`.
        IntOfLong as "Int",
    }
}

terminal! {
    /// `Min` and `Max` take two values that have an order, and `Average` a collection.
    pub enum NumberFunction { Abs as "abs", Min as "min", Max as "max", Average as "avg" }
}

terminal! {
    /// How a cost grows with the number of elements.
    pub enum Growth { Constant as "O(1)", Logarithmic as "O(log n)" }
}

terminal! {
    /// The keywords that take a collection.
    pub enum Keyword {
        Sum as "sum", Len as "len", Empty as "empty", Exists as "exists", All as "all", Any as "any",
        Distinct as "distinct", Unique as "unique", The as "the", Min as "min", Max as "max",
        Reversed as "reversed",
    }
}

terminal! {
    /// What a statement can call on a collection.
    pub enum Mutation {
        Add as "add", AddAll as "add_all", Remove as "remove", RemoveAll as "remove_all",
        AddFront as "add_front", AddBack as "add_back", RemoveFront as "remove_front",
        RemoveBack as "remove_back",
    }
}

terminal! {
    pub enum Kind { Bag, Set, List }
}

terminal! {
    pub enum Access {
        Public as "",
        Private as "private",
        /// The constructor that takes state. It starts from the default state.
        Constructor as "constructor",
        /// Outside the class: part of the program that replays a trace, which starts at `main`.
        Driver as "driver",
        /// For targets with `cursors`: a method of the class that only the back end's iterator calls. Its first
        /// parameter is a [`Cursor`](crate::Cursor), whose fields it writes.
        Cursor as "cursor",
    }
}

terminal! {
    /// The end of an order at which to start.
    pub enum End { Least as "min", Greatest as "max" }
}

impl End {
    pub fn opposite(self) -> End {
        if self == End::Least { End::Greatest } else { End::Least }
    }
}

terminal! {
    /// The kind of column that holds a view.
    pub enum ColumnKind { Total as "total", Group as "group", Ordered as "ordered" }
}

terminal! {
    pub enum Sign { Plus as "+", Minus as "-" }
}

terminal! {
    /// The statistics that choose a container: what is known of a table's keys, or of a group's members.
    pub enum Distribution {
        Unknown as "",
        /// One Int, a row number: at least 0, and below the most rows that there ever were. As a member
        /// of a column, it is in at most one group, once.
        RowNumber as "row numbers",
        /// The key is highly selective: most groups have one member. It is only a hint.
        MostlyUnique = "Lone" as "mostly unique",
        /// The key is declared unique, so no group should have two. That too is only a hint.
        Unique as "unique",
        /// The key is a Map's, so no group has two, and only the one that it has is removed.
        Sole as "sole",
        /// No group holds a member twice, unless a call broke an assumption.
        Distinct as "distinct",
    }
}

terminal! {
    /// What a function may do, beyond giving its result.
    pub enum Effect {
        /// It uses its arguments only, and what their handles hold.
        Pure as "pure",
        Reads as "",
        Writes as "mut",
    }
}

terminal! {
    /// Why an object cannot answer.
    pub enum Misuse {
        /// A query's callback called an op.
        ChangedInCallback,
        /// An exception ended an earlier op, which left its work half done.
        Interrupted,
    }
}

impl Misuse {
    /// What the client is told.
    pub fn message(self) -> &'static str {
        match self {
            Misuse::ChangedInCallback => "an op was called during a query; collect the items first",
            Misuse::Interrupted => "an earlier op was cut short, so this object is unusable",
        }
    }
}
