//! The columns of tables.

use passmill_framework::{Branch, Name};

use crate::any::*;

/// The name of a column of any kind.
pub fn column_name(column: impl Branch<Shape = forms::ColumnShape>) -> Name {
    let (Total(name, _) | Flag(name) | Group(name, ..) | Ordered(name, ..) | Ranked(name, ..)) =
        of(column).view();
    name
}

/// Whether a read is of the sum of all of an ordered column's integers, which each container keeps.
pub fn is_size(read: impl Branch<Shape = forms::ExprShape>) -> bool {
    matches!(of(read).view(), Between(_, low, high, ty) if (low, high) == (unbounded(), unbounded()) && ty != float_type())
}
