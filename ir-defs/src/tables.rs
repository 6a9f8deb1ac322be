//! The columns of tables.

use passmill_framework::{Branch, Name};

use crate::any::*;

/// The name of a column of any kind.
pub fn column_name(column: impl Branch<Shape = forms::ColumnShape>) -> Name {
    let (Total(name, _) | Flag(name) | Group(name, ..) | Ordered(name, ..) | Ranked(name, ..)) =
        of(column).view();
    name
}
