//! Rows stay flat: there is no `xs + []`, no loop over `[e]`, and no loop over a comprehension.

use passmill_framework::{Branch, Name, canonical, cases, fresh, substitute, uses};

use super::Smart;
use super::data::is_path;
use crate::any::{self, *};
use crate::{BinOp, ColumnKind, Kind, element_type, row_type, type_of};

/// The nodes that a union or a loop's body may have, if the body is to be copied into each part of the union.
const MOST_COPIED: usize = 400;

impl Smart {
    pub fn for_(name: Name, source: Expr, body: Rows) -> Option<Rows> {
        match source.view() {
            _ if is_none(body) => Some(body),
            Zero(_) => Some(no_rows(row_type(body))),
            Collect(_, rows) => fuse(name, rows, body),
            _ => None,
        }
    }

    pub fn when(test: Expr, rows: Rows) -> Option<Rows> {
        match (test.view(), rows.view()) {
            (Bool(true), _) | (_, NoRows(_)) => Some(rows),
            (Bool(false), _) => Some(no_rows(row_type(rows))),
            (Binary(BinOp::And, first, second), _) => Some(any::when(first, any::when(second, rows))),
            _ => None,
        }
    }

    pub fn both(first: Rows, second: Rows) -> Option<Rows> {
        if is_none(first) { Some(second) } else { is_none(second).then_some(first) }
    }

    pub fn with(name: Name, value: Expr, rows: Rows) -> Option<Rows> {
        cases!(rows, any {
            NoRows(_) => Some(rows),
            One(Var(used, _)) if used == name => Some(one(value)),
            _ => is_path(value).then(|| substitute(rows, name, value)),
        })
    }

    pub fn repeat(times: Expr, rows: Rows) -> Option<Rows> {
        match times.view() {
            Int(0) => Some(no_rows(row_type(rows))),
            _ => (times == int(1) || is_none(rows)).then_some(rows),
        }
    }

    /// Views that differ only in the names of their variables are one node.
    pub fn view(column_kind: ColumnKind, rows: Rows) -> Option<View> {
        let renamed = canonical(rows);
        (renamed != rows)
            .then(|| passmill_framework::without_smart_constructors(|| any::view(column_kind, renamed)))
    }

    pub fn collect(kind: Kind, rows: Rows) -> Option<Expr> {
        cases!(rows, any {
            NoRows(ty) => Some(any::zero(collection_type(kind, ty))),
            For(name, source, One(Var(name, _))) => {
                matches!(type_of(source).view(), CollectionType(own, _) if own == kind).then_some(source)
            }
            _ => None,
        })
    }

    /// The sum or the first of rows that have no loop.
    pub fn only_row(rows: Rows) -> Option<Expr> {
        match rows.view() {
            NoRows(ty) => Some(any::zero(ty)),
            One(row) => Some(row),
            When(test, rest) => Some(any::cond(test, Smart::only_row(rest)?, any::zero(row_type(rest)))),
            With(name, value, rest) => Some(any::let_(name, value, Smart::only_row(rest)?)),
            _ => None,
        }
    }

    pub fn exists(rows: Rows) -> Option<Expr> {
        match rows.view() {
            NoRows(_) => Some(bool(false)),
            One(_) => Some(bool(true)),
            When(test, rest) => Some(any::binary(BinOp::And, test, any::exists(rest))),
            With(name, value, rest) => Some(any::let_(name, value, any::exists(rest))),
            Both(first, second) => Some(any::binary(BinOp::Or, any::exists(first), any::exists(second))),
            Repeat(times, rest) => {
                Some(any::binary(BinOp::And, any::binary(BinOp::Gt, times, int(0)), any::exists(rest)))
            }
            For(..) => None,
        }
    }
}

fn is_none(rows: Rows) -> bool {
    matches!(rows.view(), NoRows(_))
}

/// `body` for each of `rows`, as one nest of loops.
fn fuse(name: Name, rows: Rows, body: Rows) -> Option<Rows> {
    let each = |rows| any::for_(name, any::collect(Kind::List, rows), body);
    let under = |inner: Name, ty: Type, rest: Rows| match inner != name && uses(body, inner) > 0 {
        true => {
            let renamed = fresh(inner.as_str());
            (renamed, each(substitute(rest, inner, var(renamed, ty))))
        }
        false => (inner, each(rest)),
    };
    Some(match rows.view() {
        NoRows(_) => no_rows(row_type(body)),
        One(row) => any::with(name, row, body),
        When(test, rest) => any::when(test, each(rest)),
        Repeat(times, rest) => any::repeat(times, each(rest)),
        For(inner, source, rest) => {
            let (inner, rest) = under(inner, element_type(type_of(source)), rest);
            any::for_(inner, source, rest)
        }
        With(inner, value, rest) => {
            let (inner, rest) = under(inner, type_of(value), rest);
            any::with(inner, value, rest)
        }
        // Copying a body that holds copies would double it at each level.
        Both(..) if passmill_framework::exists!(body, any { Both(..) => true }) => return None,
        Both(..) if rows.raw().is_larger_than(MOST_COPIED) && body.raw().is_larger_than(MOST_COPIED) => {
            return None;
        }
        Both(first, second) => any::both(each(first), each(second)),
    })
}
