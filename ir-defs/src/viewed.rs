//! Where the optimizer works. A query reads views by their definitions, before any table holds them.

use passmill_framework::language;

use crate::smart::Smart;
use crate::{ColumnKind, indexed};

language! { Viewed extends indexed {
    View {
        /// What a column holds. The rows use only state, and each is a tuple: the keys, then the order
        /// of an `Ordered`, then the number to add or the member.
        View(ColumnKind, Rows) as "{0}({1})" => Smart::view,
    }
    Cell {
        /// The cell, at a key, of a column that holds the view.
        + Defined(View, [Expr]) as "{0}{?[{1}]}",
    }
    Expr {
        /// The Set of the keys at which a view counts rows; several keys make a tuple.
        + KeysOf(View, Type) as "{0}.keys()",
    }
    Item {
        /// The ops keep that table's column equal to the view.
        + Holds(table: Name, column: Name, view: View) as "{table}{column:member} holds {view}",
        /// The elements of this state are row numbers.
        + Numbered(Name) as "numbered {0}",
        /// A hint: no two elements of this state should have the same key.
        + UniqueKey(Name, bind Param, in Expr) as "unique {0} by ({1}) -> {2}",
    }
} }
