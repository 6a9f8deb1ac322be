//! Takes `+` on collections, and changes of kind. Leaves rows, made distinct where they fill a Set.
//!
//! ```text
//! set + bag
//! Distinct(Set, Both(For(x, set, One(x)), For(y, bag, One(y))))
//! ```

use passmill_framework::{Name, pass};
use passmill_ir::desugaring::joined::{self, *};
use passmill_ir::desugaring::stepped;
use passmill_ir::{Kind, type_of};

use crate::desugar::build::rows::{kind_of, rows_of};

pass! {
    /// Builds joined and converted collections from rows.
    pub fn collection_operators: stepped -> joined {
        Join(left, right) => gather(kind_of(type_of(left)), both(rows_of(left), rows_of(right))),
        Coerce(collection, ty) if type_of(collection) == ty => collection,
        Coerce(collection, ty) => gather(kind_of(ty), rows_of(collection)),
        Without(left @ Zero(_), _) | Without(left, Zero(_)) => left,
    }
}

fn gather(kind: Kind, rows: Rows) -> Expr {
    if kind == Kind::Set && !differ(rows, None) { distinct(kind, rows) } else { collect(kind, rows) }
}

/// Whether the rows are sure to differ: there is at most one, or they are some of one Set's elements.
fn differ(rows: Rows, element: Option<Name>) -> bool {
    match rows.view() {
        NoRows(_) => true,
        One(row) => element.is_none_or(|element| matches!(row.view(), Var(name, _) if name == element)),
        When(_, rest) => differ(rest, element),
        For(name, source, rest) => {
            element.is_none() && kind_of(type_of(source)) == Kind::Set && differ(rest, Some(name))
        }
        With(..) | Both(..) => false,
    }
}
