//! Building blocks on rows, for every language between `typed` and `kernel`.

use passmill_framework::{Branch, Has, convert, exists, fresh, rewrite};
use passmill_ir::any::generic::{for_, one, var, when};
use passmill_ir::any::{self, ExprView::Collect, TypeView::CollectionType, forms};
use passmill_ir::build::{Operand, letting};
use passmill_ir::{BinOp, Kind, element_type, type_of};

/// An expression of some language that has rows.
pub trait AnyExpr: Operand<Lang: Has<forms::RowsShape, Field = <Self as AnyExpr>::Rows>> {
    type Rows: Branch<Shape = forms::RowsShape, Lang = Self::Lang>;
}

impl<E: Operand<Lang: Has<forms::RowsShape, Field: Branch<Lang = E::Lang>>>> AnyExpr for E {
    type Rows = <E::Lang as Has<forms::RowsShape>>::Field;
}

pub fn kind_of(collection: impl Branch<Shape = forms::TypeShape>) -> Kind {
    match any::of(collection).view() {
        CollectionType(kind, _) => kind,
        _ => Kind::Set,
    }
}

/// The rows that `body` makes of each element. It is given an expression to use once.
pub fn for_each_element<E: AnyExpr>(collection: E, body: impl Fn(E) -> E::Rows) -> E::Rows {
    match any::of(collection).view() {
        Collect(_, rows) if !exists!(rows, any { stop Expr(_), NoRows(_) => true }) => {
            convert(rewrite!(rows, any { before Expr(_) => this, One(row) => any::of(body(convert(row))) }))
        }
        _ => {
            let name = fresh("x");
            for_(name, collection, body(var(name, element_type(type_of(collection)))))
        }
    }
}

/// The elements, as rows.
pub fn rows_of<E: AnyExpr>(collection: E) -> E::Rows {
    for_each_element(collection, one)
}

/// Whether a value is better named than computed again.
pub fn is_costly(value: impl AnyExpr) -> bool {
    exists!(any::of(value), any { For(..) => true, Prefix(..) | ArgBest(..) => true, Sorted(..) | Reach(..) | Without(..) | Slice(..) | CallExtern(..) | Builtin(..) => true })
}

/// The rows that `body` makes of the elements whose `key` equals `wanted`, given to `consume`.
pub fn matching<E: AnyExpr>(
    collection: E,
    key: impl Fn(E) -> E,
    wanted: E,
    body: impl Fn(E) -> E,
    consume: impl Fn(E::Rows) -> E,
) -> E {
    let name = fresh("x");
    let element = var(name, element_type(type_of(collection)));
    let search = |wanted| {
        consume(for_(name, collection, when(key(element).op(BinOp::Eq, wanted), one(body(element)))))
    };
    if is_costly(wanted) { letting(fresh("wanted"), wanted, search) } else { search(wanted) }
}
