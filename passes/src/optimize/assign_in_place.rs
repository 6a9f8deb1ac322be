//! Has an assignment of a comprehension over the collection itself touch only the rows that change.
//!
//! `xs = [x | x <- xs, x.id != p];` becomes `for x in [x | x <- xs, x.id == p] { xs.remove(x); }`.

use passmill_framework::{cases, fresh, pass};
use passmill_ir::build::binding;
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, Kind};

use super::edits::{Edit, Edited, Removal, one_by_one};
use super::number_lists::can_number;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Has an assignment of a comprehension over the collection itself touch only the rows that change.
    pub fn assign_in_place: viewed, with ref summary = WriteSummary::of, optional {
        Assign(lvalue, value) if summary.is_relation(lvalue) => {
            replaced(lvalue, value).or_else(|| in_place(lvalue, value)).or_else(|| trimmed(lvalue, value))
        }
        Assign(lvalue @ StateVar(..), value) => trimmed(lvalue, value),
    }
}

fn replaced(lvalue: Expr, value: Expr) -> Option<Stmt> {
    let (rows, stays_apart) = cases!(value, viewed {
        LastByKey(Collect(_, rows), _) if keeps_keys(rows, lvalue) => (rows, true),
        Collect(Kind::Bag, rows) => (rows, true),
        Collect(Kind::Set, rows) | Distinct(Kind::Set, rows) => (rows, false),
        _ => return None,
    });
    one_by_one(rows, lvalue, stays_apart, &Plain(lvalue)).inspect(|_| fired("replace-rows"))
}

/// Whether each pair comes from one of the Map's, and has its key.
fn keeps_keys(rows: Rows, map: Expr) -> bool {
    let nest = LoopNest::of(rows);
    matches!((&nest.sources[..], nest.head()), ([only], Some(pair))
        if only.collection == map && key_of(pair) == Some(get_part(only.variable(), 0)))
}

fn in_place(lvalue: Expr, value: Expr) -> Option<Stmt> {
    let is_old = |old: Expr| old == lvalue;
    let edit = cases!(value, viewed {
        // Some of a Map's pairs have no key twice, whatever becomes of their values.
        LastByKey(Collect(_, rows), _) => {
            let edit = Edit::of(collect(Kind::Set, rows), &is_old)?;
            (keeps_keys(rows, lvalue) || matches!((edit.front.view(), edit.back.view()), (Zero(_), Zero(_)))).then_some(edit)?
        }
        _ => Edit::of(value, &is_old)?,
    });
    // A List that is searched for each of many elements is better built again.
    let searches = matches!(edit.removal, Removal::Values(values) if !matches!(values.view(), Zero(_)));
    (kind_of(lvalue) != Some(Kind::List) || !searches || edit.is_keyed && can_number(lvalue)).then_some(())?;
    fired("assign-in-place");
    Some(edit.statement(&Plain(lvalue)))
}

/// `xs = xs[a:b];` takes from both ends, once for each element that is cut off.
fn trimmed(list: Expr, value: Expr) -> Option<Stmt> {
    let Slice(old, from, to) = value.view() else { return None };
    (old == list).then(|| fired("trim-list"))?;
    let cut = |from, to, removal| for_each(fresh("element"), slice(list, from, to), removal);
    let back = block(to.map(|to| cut(Some(to), None, delete_back(list))));
    Some(match from {
        Some(from) => {
            binding(fresh("from"), from, |from| block([back, cut(None, Some(from), delete_front(list))]))
        }
        None => back,
    })
}

fn key_of(pair: Expr) -> Option<Expr> {
    cases!(pair, viewed {
        Cond(_, yes, no) => key_of(yes).filter(|key| key_of(no) == Some(*key)),
        _ => Some(get_part(pair, 0)),
    })
}

/// A state collection.
pub struct Plain(pub Expr);

impl Edited for Plain {
    fn add(&self, end: End, element: Expr) -> Stmt {
        match kind_of(self.0) {
            Some(Kind::Set) => if_(not(membership(element, self.0)), insert(self.0, element), block([])),
            Some(Kind::List) if end == End::Least => insert_front(self.0, element),
            _ => insert(self.0, element),
        }
    }

    fn remove(&self, element: Expr) -> Stmt {
        delete(self.0, element)
    }

    fn remove_end(&self, end: End) -> Stmt {
        if end == End::Least { delete_front(self.0) } else { delete_back(self.0) }
    }
}
