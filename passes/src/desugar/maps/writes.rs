//! A write to a Map, or through one, as the removal of the old pair and the insertion of a new one.
//!
//! ```text
//! m[k].hits = 0;
//! let entry = {hits : 0, name : m[k].name};  Delete(m, (k, m[k]))  Insert(m, (k, entry))
//! ```

use passmill_framework::fresh;
use passmill_ir::build::{assemble, binding};
use passmill_ir::desugaring::inlined::*;
use passmill_ir::{BinOp, Keyword, Kind, Mutation, direct_parts, is_map, type_of};

use crate::desugar::build::lvalues::pinned;

/// The statement with no Map on the way to its lvalue, if it had one.
pub fn rewritten(stmt: Stmt) -> Option<Stmt> {
    match stmt.view() {
        Assign(lvalue, value) if is_inside_map(lvalue) => {
            Some(pinned(lvalue, &|lvalue| write(lvalue, value)))
        }
        Mutate(mutation, lvalue, argument) if is_inside_map(lvalue) => {
            Some(pinned(lvalue, &|lvalue| write(lvalue, mutated(mutation, lvalue, argument))))
        }
        Mutate(_, map, Some(key)) if is_map(map) => Some(delete(map, entry(map, key))),
        _ => None,
    }
}

fn is_inside_map(lvalue: Expr) -> bool {
    match lvalue.view() {
        Index(whole, _) if is_map(whole) => true,
        GetField(whole, _) | GetPart(whole, _) | Index(whole, _) => is_inside_map(whole),
        _ => false,
    }
}

/// The pair that a Map has for a key; or else one that it lacks.
fn entry(map: Expr, key: Expr) -> Expr {
    make_tuple([key, index(map, key)])
}

fn only(element: Expr) -> Expr {
    collect(Kind::List, one(element))
}

/// Replaces each whole around the lvalue, out to the outermost Map.
fn write(lvalue: Expr, value: Expr) -> Stmt {
    match (lvalue.view(), is_inside_map(lvalue)) {
        (Index(map, key), _) if !is_inside_map(map) => binding(fresh("entry"), value, |value| {
            block([delete(map, entry(map, key)), insert(map, make_tuple([key, value]))])
        }),
        (GetField(whole, _) | GetPart(whole, _) | Index(whole, _), true) => {
            write(whole, replaced(lvalue, value))
        }
        _ => unreachable!("the lvalue is inside a Map"),
    }
}

/// The whole of which `part` is a field or element, with another value there.
fn replaced(part: Expr, value: Expr) -> Expr {
    let (GetField(whole, _) | GetPart(whole, _) | Index(whole, _)) = part.view() else { return value };
    let or_old = |old: Expr| if old == part { value } else { old };
    match (type_of(whole).view(), part.view()) {
        (RecordType(_) | TupleType(_), _) => {
            assemble(whole, direct_parts(whole).into_iter().flatten().map(or_old))
        }
        (MapType(..), Index(_, key)) => {
            join(without(whole, only(entry(whole, key))), only(make_tuple([key, value])))
        }
        (_, Index(_, at)) => {
            let in_range =
                binary(BinOp::And, binary(BinOp::Ge, at, int(0)), binary(BinOp::Lt, at, length_of(whole)));
            let after = slice(whole, Some(binary(BinOp::Add, at, int(1))), None);
            cond(in_range, join(join(slice(whole, None, Some(at)), only(value)), after), whole)
        }
        _ => unreachable!("a field is of a record or tuple"),
    }
}

fn length_of(list: Expr) -> Expr {
    prefix(Keyword::Len, list)
}

/// The collection as the mutation would leave it.
fn mutated(mutation: Mutation, old: Expr, argument: Option<Expr>) -> Expr {
    match (mutation, argument) {
        (Mutation::Remove, Some(key)) if is_map(old) => without(old, only(entry(old, key))),
        (Mutation::Remove, Some(element)) => without(old, only(element)),
        (Mutation::RemoveAll, Some(elements)) => without(old, elements),
        (Mutation::AddAll, Some(elements)) => join(old, elements),
        (Mutation::AddFront, Some(element)) => join(only(element), old),
        (_, Some(element)) => join(old, only(element)),
        (Mutation::RemoveFront, None) => slice(old, Some(int(1)), None),
        (_, None) => slice(old, None, Some(binary(BinOp::Sub, length_of(old), int(1)))),
    }
}
