//! The optimizer's result: state is tables, which ops update and queries look up. No container is
//! chosen yet.
//!
//! A call that breaks its `assume` can take from a table what it lacks, or raise a `Flag` twice. The
//! answers are then unspecified, but a container must stay sound.

use passmill_framework::language;

use crate::smart::Smart;
use crate::{Distribution, Sign, kernel};

language! { Indexed extends kernel {
    Item {
        /// For each key, one cell of each column. Cells start at zero or empty. With no key types, there is
        /// one of each.
        + Table(name: Name, comment: Text, keys: [Type], distribution: Distribution, columns: [Column])
            as "{comment:comment}table {name}{?[{keys}]}{? ({distribution})} {columns:members}",
        /// For costs: the state that a column's rows join, and the columns in which each of them has a partner.
        + Covers(column: Name, states: [Name], partners: [Name]) as "{column} covers {states}{? with {partners}}",
    }
    Column {
        /// A number. A Float or a Double is never subtracted from.
        Total(Name, Type) as "{0}: total {1}",
        /// An Int `Total` that is 0 or 1.
        Flag(Name) as "{0}: flag",
        /// A bag of that type.
        Group(Name, Type, Distribution) as "{0}: group of {1}{? ({2})}",
        /// A sorted map from the first type to a non-zero number of the second, which is as in `Total`.
        Ordered(Name, Type, Type) as "{0}: ordered {1} -> {2}",
        /// An `Ordered` of counts that keeps what it counts, of the second type. `Shift` takes a member in
        /// place of an amount, and a key that is followed by an order names that order's `Group`.
        Ranked(Name, Type, Type) as "{0}: ranked {1} -> group of {2}",
    }
    Type {
        /// A column's number that takes Floats and adds them exactly. It reads as the nearest Float.
        + ExactType as "Exact",
        /// Likewise, for Doubles.
        + ExactDoubleType as "ExactDouble",
    }
    Cell {
        Cell(table: Name, column: Name, key: [Expr]) as "{table}{?[{key}]}{column:member}",
    }
    Bound {
        Unbounded as "unbounded",
        Inclusive(Expr) as "inclusive {0}",
        Exclusive(Expr) as "exclusive {0}",
        /// The lower bound of a `Walk` over pairs, which skips those whose second part is not so related to a limit.
        Sifted(Bound, BinOp, Expr) as "{0} if second {1} {2}",
    }
    /// Each read of a cell ends with the type of its result.
    Expr {
        /// Of a collection or array, at an index that is in range. It is an lvalue if they are.
        + Element(Expr, Expr) as "{0}[{1}]" left 11,
        /// The number in a `Total` or `Flag`.
        + Lookup(Cell, Type) as "{0}",
        /// A `Group`, as a Bag. Or, with no key, the keys at which a `Total` is not 0; the table's other columns are
        /// then 0 wherever that is, and no loop over those keys updates it.
        + Members(Cell, Type) as "{0}",
        /// The member of a `Group` that is `Sole`, or the default.
        + Only(Cell, Type) as "{0}.only()",
        /// Whether a `Group` has that member.
        + Contains(Cell, Expr) as "{1} in {0}" nonassoc 9,
        /// The sum of an `Ordered`'s numbers between a lower and an upper bound.
        + Between(Cell, Bound, Bound, Type) as "{0}.sum({1}, {2})",
        Between(cell, Unbounded, Unbounded, _) as "{cell}.sum()",
        /// The List of its pairs (order, number) between them, from one end. Its numbers are Ints.
        + Walk(Cell, Bound, Bound, End, Type) as "{0}.walk({1}, {2}, from {3})",
        /// Its least or greatest order, or the default.
        + Extreme(Cell, End, Type) as "{0}.{1}()",
        /// Of its orders between two bounds, which are pairs, the least or greatest second part; or the default.
        + Peak(Cell, Bound, Bound, End, Type) as "{0}.second_{3}({1}, {2})",
        /// The order at a position from the least, with its Ints or Longs as repeats; the default, out of range.
        + Nth(Cell, Expr, Type) as "{0}.nth({1})",
    }
    Rows {
        /// The rows, an Int number of times.
        + Repeat(Expr, Rows) as "repeat {0} {1}" right 2 => Smart::repeat,
    }
    Stmt {
        /// Changes cells of one key. Its expressions read no column that it changes.
        + Update(table: Name, key: [Expr], changes: [Change]) as "update {table}{?[{key}]} {changes:block}",
        Update(t, key, [Adjust(c, sign, n)]) as "{t}{?[{key}]}{c:member} {sign}= {n};",
        Update(t, key, [Enter(c, x)]) as "{t}{?[{key}]}{c:member}.add({x});",
        Update(t, key, [Leave(c, x)]) as "{t}{?[{key}]}{c:member}.remove({x});",
        Update(t, key, [Shift(c, at, sign, n)]) as "{t}{?[{key}]}{c:member}[{at}] {sign}= {n};",
    }
    Change {
        Adjust(plain Name, Sign, Expr) as "{0} {1}= {2};",
        Enter(plain Name, Expr) as "{0}.add({1});",
        Leave(plain Name, Expr) as "{0}.remove({1});",
        /// Adds to, or takes from, the number at an order.
        Shift(plain Name, Expr, Sign, Expr) as "{0}[{1}] {2}= {3};",
        OnlyIf(Expr, Change) as "if {0} {1:block}",
    }
} }
