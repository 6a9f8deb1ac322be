//! Takes the keywords on collections, `in` and `=>`. Leaves the kernel's few consumers of rows.
//!
//! ```text
//! all [x > 0 | x <- xs]
//! not Exists(For(x, xs, When(x <= 0, One(true))))
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::desugaring::joined;
use passmill_ir::kernel::{self, *};
use passmill_ir::{BinOp, End, Keyword, Kind, element_type, type_of};

use crate::desugar::build::rows::{for_each_element, kind_of, matching, rows_of};

pass! {
    /// Says `len`, `all`, `min`, `in` and their kin by sums and searches of rows.
    pub fn derived_operators: joined -> kernel {
        Implies(premise, conclusion) => binary(BinOp::Or, not(premise), conclusion),
        Member(element, collection) => matching(collection, |x| x, element, |x| x, exists),
        ArgBest(end, name, collection, key) => {
            let element = var(name, element_type(type_of(collection)));
            best(end, for_(name, collection, one(make_tuple([key, element]))))
        }
        Prefix(keyword, collection) => derive(keyword, collection),
    }
}

fn derive(keyword: Keyword, collection: Expr) -> Expr {
    let kind = kind_of(type_of(collection));
    let some_is = |wanted: bool| {
        exists(for_each_element(collection, |test| {
            when(binary(BinOp::Eq, test, bool(wanted)), one(bool(true)))
        }))
    };
    match keyword {
        Keyword::Sum => sum(rows_of(collection)),
        Keyword::Len => count(collection),
        Keyword::Exists => exists(rows_of(collection)),
        Keyword::Empty => not(exists(rows_of(collection))),
        Keyword::Any => some_is(true),
        Keyword::All => not(some_is(false)),
        Keyword::The => first(rows_of(collection)),
        Keyword::Min => extreme(End::Least, collection),
        Keyword::Max => extreme(End::Greatest, collection),
        Keyword::Reversed => reversed(collection),
        Keyword::Distinct if kind == Kind::Set => collection,
        Keyword::Distinct => distinct(kind, rows_of(collection)),
        Keyword::Unique if kind == Kind::Set => bool(true),
        Keyword::Unique => {
            let name = fresh("elements");
            let elements = var(name, type_of(collection));
            let_(
                name,
                collection,
                binary(BinOp::Eq, count(distinct(kind, rows_of(elements))), count(elements)),
            )
        }
    }
}

fn count(collection: Expr) -> Expr {
    sum(for_each_element(collection, |_| one(int(1))))
}

fn extreme(end: End, collection: Expr) -> Expr {
    let name = fresh("x");
    let element = var(name, element_type(type_of(collection)));
    best(end, for_(name, collection, one(make_tuple([element, element]))))
}
