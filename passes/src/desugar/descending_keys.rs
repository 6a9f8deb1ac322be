//! Takes keys with parts that descend. Leaves keys that ascend in the same order, or else starts from the other end.
//!
//! ```text
//! argmin {x -> desc x.score} xs           =>   argmax {x -> x.score} xs
//! sorted {x -> (x.day, desc x.size)} xs   =>   SortedRows(Least, [((x.day, -1 - x.size), x) | x <- xs])
//! ```

use passmill_framework::{Name, cases, exists, fresh, pass};
use passmill_ir::BinOp::*;
use passmill_ir::build::{Operand, letting};
use passmill_ir::desugaring::ascending;
use passmill_ir::desugaring::definite::{self, *};
use passmill_ir::{End, Kind, Primitive, direct_parts, element_type, type_of};

pass! {
    /// Makes every key ascend.
    pub fn reverse_descending_keys: definite -> ascending {
        before ArgBest(end, name, xs, key) => {
            let (end, key) = oriented(end, key);
            arg_best(end, name, walk.go(xs), walk.go(key))
        }
        before SortedBy(name, xs, key) => {
            let (end, key) = oriented(End::Least, key);
            let (xs, key) = (walk.go(xs), walk.go(key));
            sorted_rows(end, for_(name, xs, one(make_tuple([key, var(name, element_type(type_of(xs)))]))))
        }
        before Descending(key) => walk.go(key),
    }
}

/// Of the two ends, the one for which the key is cheaper.
fn oriented(end: End, key: Expr) -> (End, Expr) {
    match effort(key, true) < effort(key, false) {
        true => (end.opposite(), rewritten(key, true)),
        false => (end, rewritten(key, false)),
    }
}

/// A measure of the work to reverse the parts that need it. Sequences are the dearest.
fn effort(key: Expr, reverses: bool) -> usize {
    cases!(key, definite {
        Descending(inner) => effort(inner, !reverses),
        Let(_, _, inner) => effort(inner, reverses),
        MakeTuple(parts) => parts.iter().map(|part| effort(part, reverses)).sum(),
        _ if !reverses => 0,
        _ => if exists!(type_of(key), definite { StringType | CollectionType(..) | NativeType(_) => true }) { 1000 } else { 1 },
    })
}

fn rewritten(key: Expr, reverses: bool) -> Expr {
    cases!(key, definite {
        Descending(inner) => rewritten(inner, !reverses),
        Let(name, value, inner) => let_(name, value, rewritten(inner, reverses)),
        MakeTuple(parts) => make_tuple(parts.iter().map(|part| rewritten(part, reverses))),
        _ => if reverses { letting(fresh("key"), key, opposite) } else { key },
    })
}

/// A value that is less just where this one is greater.
fn opposite(key: Expr) -> Expr {
    match type_of(key).view() {
        BoolType => not(key),
        IntType => int(-1).op(Sub, key),
        LongType => long(-1).op(Sub, key),
        // Only NaN is above 0 with either sign. It must come first.
        FloatType | DoubleType => {
            let origin = zero(type_of(key));
            make_tuple([key.op(Le, origin).op(Or, negate(key).op(Le, origin)), negate(key)])
        }
        EnumType(cases) => rank(key, &cases.to_vec()),
        StringType => opposite(builtin(Primitive::CodePoints, [key])),
        // With a mark at its end, a List is above those that go on from it.
        CollectionType(_, element) => {
            let name = fresh("element");
            let marked = make_tuple([bool(false), opposite(var(name, element))]);
            let end = make_tuple([bool(true), zero(type_of(get_part(marked, 1)))]);
            collect(Kind::List, both(for_(name, key, one(marked)), one(end)))
        }
        _ => direct_parts(key).map_or(key, |parts| make_tuple(parts.into_iter().map(opposite))),
    }
}

/// How many of the cases are above the key, which is one of them.
fn rank(key: Expr, cases: &[Name]) -> Expr {
    let (low, high) = cases.split_at(cases.len() / 2);
    match low {
        [] => int(0),
        _ => cond(
            key.op(Lt, enum_case(high[0], type_of(key))),
            rank(key, low).plus(high.len() as i32),
            rank(key, high),
        ),
    }
}
