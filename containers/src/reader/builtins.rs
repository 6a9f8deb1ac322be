//! The names that every `.low` file knows.

use std::iter::successors;

use passmill_framework::fresh;
use passmill_ir::loops::{self, *};
use passmill_ir::{ArrayOp, BinOp, Kind, element_type, parts, type_of};

use super::Value;

pub fn get(name: &str) -> Option<Value> {
    Some(match name {
        "true" | "false" => (name == "true").into(),
        "Bool" => bool_type().into(),
        "Byte" => byte_type().into(),
        "Int" => int_type().into(),
        "Long" => long_type().into(),
        "Float" => float_type().into(),
        "Array" => Value::host(|a| array_type(a[0].ty())),
        "List" => Value::host(|a| collection_type(Kind::List, a[0].ty())),
        "Dict" => Value::host(|a| dict_type(a[0].ty(), a[1].ty())),
        "type_of" => Value::host(|a| type_of(a[0].expr())),
        "zero" => Value::host(|a| zero(a[0].ty())),
        "array" => Value::host(|a| new_array(a[0].expr(), a[1].ty())),
        "extended" => Value::host(|a| extended(a[0].expr(), a[1].expr())),
        "len" => Value::host(|a| length(a[0].expr())),
        "take" => Value::host(|a| moved(a[0].expr())),
        "push" => Value::host(|a| insert(a[0].expr(), a[1].expr())),
        "pop" => Value::host(|a| delete_back(a[0].expr())),
        "get" => Value::host(|a| dict_get(a[0].expr(), a[1].expr(), a[2].expr())),
        "set" => Value::host(|a| dict_set(a[0].expr(), a[1].expr(), a[2].expr())),
        "delete" => Value::host(|a| dict_delete(a[0].expr(), a[1].expr())),
        "same" => Value::host(|a| same(a[0].expr(), a[1].expr())),
        "hash" => Value::host(|a| hash(a[0].expr())),
        "keyed_hash" => Value::host(|a| keyed_hash(a[0].expr(), a[1].expr())),
        "entropy" => Value::host(|_| entropy()),
        "trailing_zeros" => Value::host(|a| trailing_zeros(a[0].expr())),
        "matches" => Value::host(|a| loops::matches(a[0].expr(), a[1].expr(), a[2].expr())),
        "count_below" => Value::host(|a| count_below(a[0].expr(), a[1].expr(), a[2].expr())),
        "prefetch" => Value::host(|a| prefetch(a[0].expr())),
        "visit_each" => Value::host(|a| visit_each(a[0].expr(), &a[1])),
        "insert_at" => Value::host(|a| insert_at(a[0].expr(), a[1].expr(), a[2].expr())),
        "delete_at" => Value::host(|a| delete_at(a[0].expr(), a[1].expr())),
        "bisect" => Value::host(|a| on_array(ArrayOp::Bisect, a.iter().map(Value::expr))),
        "index_of" => Value::host(|a| on_array(ArrayOp::Find, a.iter().map(Value::expr))),
        "section" => Value::host(|a| on_array(ArrayOp::Section, a.iter().map(Value::expr))),
        "sorted_copy" => Value::host(|a| on_array(ArrayOp::Sort, a.iter().map(Value::expr))),
        "sum_of" => Value::host(|a| on_array(ArrayOp::Sum, a.iter().map(Value::expr))),
        _ => return None,
    })
}

pub fn converted(value: Expr, to: Type) -> Expr {
    match (type_of(value).view(), to.view()) {
        _ if type_of(value) == to => value,
        (BoolType, _) => cond(value, int(1), int(0)),
        (IntType, LongType) => widen(value),
        _ => convert(value, to),
    }
}

fn visit_each(array: Expr, visitor: &Value) -> Stmt {
    let (name, Value::Host(visit)) = (fresh("member"), visitor) else {
        panic!("a visitor is written in Rust")
    };
    for_each(name, array, visit(&[var(name, element_type(type_of(array))).into()]).stmt())
}

/// A number needs no moving.
fn moved(place: Expr) -> Expr {
    let is_number = matches!(type_of(place).view(), IntType | LongType | FloatType);
    if is_number { place } else { take(place) }
}

/// Compares part by part, so that a key which is passed in parts is never put together.
fn same(a: Expr, b: Expr) -> Expr {
    let pairs = parts(a).into_iter().zip(parts(b));
    pairs.fold(bool(true), |all, (a, b)| binary(BinOp::And, all, binary(BinOp::Eq, a, b)))
}

/// A Long whose high bits are well mixed. Each part has its own multiplier, so none waits for another.
fn hash(value: Expr) -> Expr {
    // 2^64 over the golden ratio spreads runs and strides evenly.
    let multipliers =
        successors(Some(0x9e37_79b9_7f4a_7c15_u64), |last| Some(last.wrapping_mul(0x2545_f491_4f6c_dd1d)));
    let terms = parts(value).into_iter().zip(multipliers);
    terms.fold(long(0), |sum, (part, by)| {
        binary(BinOp::Add, sum, binary(BinOp::Mul, hash_of(part), long(by as i64)))
    })
}
