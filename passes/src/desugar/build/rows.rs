//! Building blocks on rows, for every language between `typed` and `kernel`.

use passmill_framework::{Branch, Has, In, convert, exists, fresh, rewrite};
use passmill_ir::any::{self, *};
use passmill_ir::{BinOp, Kind, element_type, type_of};

/// An expression of some language that has rows.
pub trait AnyExpr: Branch<Shape = forms::ExprShape, Lang: Has<forms::RowsShape>> {}

impl<E: Branch<Shape = forms::ExprShape, Lang: Has<forms::RowsShape>>> AnyExpr for E {}

pub fn kind_of(collection: impl Branch<Shape = forms::TypeShape>) -> Kind {
    match of(collection).view() {
        CollectionType(kind, _) => kind,
        _ => Kind::Set,
    }
}

/// The rows that `body` makes of each element. It is given an expression to use once.
pub fn for_each_element<E: AnyExpr>(
    collection: E,
    body: impl Fn(E) -> In<E::Lang, Rows>,
) -> In<E::Lang, Rows> {
    let (collection, body) = (of(collection), |element: Expr| of(body(convert(element))));
    convert(match collection.view() {
        Collect(_, rows) if !exists!(rows, any { stop Expr(_), NoRows(_) => true }) => {
            rewrite!(rows, any { before Expr(_) => this, One(row) => body(row) })
        }
        _ => {
            let name = fresh("x");
            for_(name, collection, body(var(name, element_type(type_of(collection)))))
        }
    })
}

/// The elements, as rows.
pub fn rows_of<E: AnyExpr>(collection: E) -> In<E::Lang, Rows> {
    for_each_element(collection, |element| convert(one(of(element))))
}

/// Whether a value is better named than computed again.
pub fn is_costly(value: impl AnyExpr) -> bool {
    exists!(of(value), any { For(..) => true, Prefix(..) | ArgBest(..) => true, Sorted(..) | Reach(..) | Without(..) | Slice(..) | CallExtern(..) | Builtin(..) => true })
}

/// The rows that `body` makes of the elements whose `key` equals `wanted`, given to `consume`.
pub fn matching<E: AnyExpr>(
    collection: E,
    key: impl Fn(Expr) -> Expr,
    wanted: E,
    body: impl Fn(Expr) -> Expr,
    consume: impl Fn(Rows) -> Expr,
) -> E {
    let (name, collection, wanted) = (fresh("x"), of(collection), of(wanted));
    let element = var(name, element_type(type_of(collection)));
    let search = |wanted| {
        consume(for_(name, collection, when(binary(BinOp::Eq, key(element), wanted), one(body(element)))))
    };
    convert(match is_costly(wanted) {
        true => {
            let outside = fresh("wanted");
            let_(outside, wanted, search(var(outside, type_of(wanted))))
        }
        false => search(wanted),
    })
}
