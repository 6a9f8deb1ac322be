//! The columns of tables.

use passmill_framework::{Branch, Name, convert};

use crate::any::*;

/// The name of a column of any kind.
pub fn column_name(column: impl Branch<Shape = forms::ColumnShape>) -> Name {
    let (Total(name, _) | Flag(name) | Group(name, ..) | Ordered(name, ..) | Ranked(name, ..)) =
        of(column).view();
    name
}

/// Whether a read is of the sum of all of an ordered column's integers, which each container keeps.
pub fn is_size(read: impl Branch<Shape = forms::ExprShape>) -> bool {
    matches!(of(read).view(), Between(_, low, high, ty) if (low, high) == (unbounded(), unbounded()) && !crate::is_floating(ty))
}

/// The type of a column's number that adds values of a type exactly.
pub fn exact_type_of<T: Branch<Shape = forms::TypeShape>>(amount: T) -> T {
    match of(amount).view() {
        FloatType => convert(exact_type()),
        DoubleType => convert(exact_double_type()),
        _ => amount,
    }
}

/// The type in which a column's number is read and written.
pub fn number_type<T: Branch<Shape = forms::TypeShape>>(stored: T) -> T {
    match of(stored).view() {
        ExactType => convert(float_type()),
        ExactDoubleType => convert(double_type()),
        _ => stored,
    }
}
