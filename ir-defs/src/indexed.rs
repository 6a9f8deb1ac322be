//! The optimizer's result: state is tables, which ops update and queries look up. No container is
//! chosen yet.
//!
//! A call that breaks its `assume` can take from a table what it lacks, or raise a `Flag` twice. The
//! answers are then unspecified, but a container must stay sound.

use passmill_framework::language;

use crate::{Distribution, Sign, kernel, smart};

language! { Indexed extends kernel {
    Item {
        /// For each key, one cell of each column. Cells start at zero or empty. With no key types, there is
        /// one of each.
        + Table(name: Name, comment: Text, keys: [Type], distribution: Distribution, columns: [Column]),
    }
    Column {
        /// A number. One of `FloatType` is never subtracted from.
        Total(Name, Type),
        /// An Int `Total` that is 0 or 1.
        Flag(Name),
        /// A bag of that type.
        Group(Name, Type, Distribution),
        /// A sorted map from the first type to a non-zero number of the second, which is as in `Total`.
        Ordered(Name, Type, Type),
        /// An `Ordered` of counts that keeps what it counts, of the second type. `Shift` takes a member in
        /// place of an amount, and a key that is followed by an order names that order's `Group`.
        Ranked(Name, Type, Type),
    }
    Type {
        /// A column's number that takes Floats and adds them exactly. It reads as the nearest Float.
        + ExactType,
    }
    Cell {
        Cell(table: Name, column: Name, key: [Expr]),
    }
    Bound { Unbounded, Inclusive(Expr), Exclusive(Expr) }
    /// Each read of a cell ends with the type of its result.
    Expr {
        /// Of a collection or array, at an index that is in range. It is a place if they are.
        + Element(Expr, Expr),
        /// The number in a `Total` or `Flag`.
        + Lookup(Cell, Type),
        /// A `Group`, as a Bag.
        + Members(Cell, Type),
        /// Whether a `Group` has that member.
        + Contains(Cell, Expr),
        /// The sum of an `Ordered`'s numbers between a lower and an upper bound.
        + Between(Cell, Bound, Bound, Type),
        /// The List of its pairs (order, number) between them, from one end. Its numbers are Ints.
        + Walk(Cell, Bound, Bound, End, Type),
        /// Its least or greatest order, or the default.
        + Extreme(Cell, End, Type),
        /// The order at a position from the least, with its numbers as repeats; the default, out of range.
        + Nth(Cell, Expr, Type),
    }
    Rows {
        /// The rows, an Int number of times.
        + Repeat(Expr, Rows) => smart::repeat,
    }
    Stmt {
        /// Changes cells of one key. Its expressions read no column that it changes.
        + Update(table: Name, key: [Expr], changes: [Change]),
    }
    Change {
        Adjust(plain Name, Sign, Expr),
        Enter(plain Name, Expr),
        Leave(plain Name, Expr),
        /// Adds to, or takes from, the number at an order.
        Shift(plain Name, Expr, Sign, Expr),
        OnlyIf(Expr, Change),
    }
} }
