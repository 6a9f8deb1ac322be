//! What the reads and writes of a Map's entries are desugared to.

use passmill_framework::{any_free, cases, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind, element_type, type_of};

use super::edits::Edit;
use crate::analysis::terms::*;

/// What `row` makes of the value at a key, if there is one.
pub fn entry_rows(map: Expr, key: Expr, row: impl FnOnce(Expr) -> Expr) -> Rows {
    let (name, pair) = variable("pair", element_type(type_of(map)));
    for_(name, map, when(equal(get_part(pair, 0), key), one(row(get_part(pair, 1)))))
}

/// `map[key]`
pub fn value_at(map: Expr, key: Expr) -> Expr {
    first(entry_rows(map, key, |value| value))
}

pub fn as_value(value: Expr) -> Option<(Expr, Expr)> {
    cases!(value, viewed {
        First(For(pair, map, When(Binary(BinOp::Eq, GetPart(Var(pair, _), 0), key), One(GetPart(Var(pair, _), 1))))) => {
            (!mentions(key, &[pair])).then_some((map, key))
        }
        _ => None,
    })
}

/// `map.remove(key);`
pub fn remove_at(map: Expr, key: Expr) -> Stmt {
    delete(map, make_tuple([key, value_at(map, key)]))
}

pub fn as_removal(stmt: Stmt) -> Option<(Expr, Expr)> {
    cases!(stmt, viewed {
        Delete(map @ StateVar(..), MakeTuple([key, old])) => as_value(old).filter(|entry| *entry == (map, key)),
        _ => None,
    })
}

/// `map[key] = new;`
pub fn write_at(map: Expr, key: Expr, new: Expr) -> Stmt {
    let (name, entry) = variable("entry", type_of(new));
    bind(name, new, block([remove_at(map, key), insert(map, make_tuple([key, entry]))]))
}

/// Only the writes to a Map add a pair to a Set without a test, so what this finds is a Map.
pub fn as_write(stmt: Stmt) -> Option<(Expr, Expr, Expr)> {
    cases!(stmt, viewed {
        Bind(name, new, Block([removal, Insert(map, MakeTuple([key, Var(name, _)]))])) => {
            (kind_of(map) == Some(Kind::Set) && as_removal(removal) == Some((map, key))).then_some((map, key, new))
        }
        _ => None,
    })
}

/// A new value, with `old` for each read of the entry that it replaces.
pub fn with_old(new: Expr, map: Expr, key: Expr, old: Expr) -> Expr {
    rewrite!(new, viewed {
        before First(_) if as_value(this) == Some((map, key)) && !any_free(key, |name| env.binds(name)) => old,
    })
}

/// The whole of which a value is a field, or a field's field; and the same read of another whole.
pub fn field_read(read: Expr) -> (Expr, impl Fn(Expr) -> Expr) {
    let mut whole = read;
    while let GetField(outer, _) | GetPart(outer, _) = whole.view() {
        whole = outer;
    }
    (whole, move |value| replace(read, &[(whole, value)]))
}

/// A write whose new value is a few changes to the collection that was there.
pub fn as_edit(stmt: Stmt) -> Option<(Expr, Expr, Edit)> {
    let (map, key, new) = as_write(stmt).filter(|(.., new)| kind_of(*new).is_some())?;
    Some((map, key, Edit::of(new, &|old| as_value(old) == Some((map, key)))?))
}
