//! Has an assignment of a comprehension over the collection itself touch only the rows that change.
//!
//! `xs = [x | x <- xs, x.id != p];` becomes `for x in [x | x <- xs, x.id == p] { xs.remove(x); }`.

use passmill_framework::{Name, cases, freshen, pass};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind, element_type, given_parts, type_of};

use super::number_lists::can_number;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Has an assignment of a comprehension over the collection itself touch only the rows that change.
    pub fn assign_in_place: viewed, with summary = WriteSummary::of, optional {
        Assign(lvalue, Collect(_, rows) | Distinct(_, rows)) if summary.is_relation(lvalue) => in_place(this, lvalue, rows),
    }
}

fn in_place(assignment: Stmt, lvalue: Expr, rows: Rows) -> Option<Stmt> {
    let ty = element_type(type_of(lvalue));
    let (name, each, added) = own_rows(lvalue, rows)?;
    let changes = negation(stays(each, var(name, ty)));
    let is_set = kind_of(lvalue) == Some(Kind::Set);
    let drops_repeats = matches!(assignment.view(), Assign(_, value) if matches!(value.view(), Distinct(..)));
    // A List would lose the places of rows that are replaced, and finds few rows quickly only by a key.
    let suits_list =
        || only_filters(each, name) && can_number(lvalue) && matches!(changes.view(), Binary(BinOp::Eq, ..));
    let applies = changes != bool(true) && !has_extern(changes) && (is_set || !drops_repeats);
    (applies && (kind_of(lvalue) != Some(Kind::List) || suits_list())).then_some(())?;
    fired("assign-in-place");

    let leaving = collect(Kind::Bag, for_(name, lvalue, when(changes, one(var(name, ty)))));
    let (old_name, old) = variable("leaving", type_of(leaving));
    let replaced = if only_filters(each, name) { no_rows(ty) } else { freshen(for_(name, old, each)) };
    let entering = collect(Kind::List, both(replaced, added));
    let (new_name, new) = variable("entering", type_of(entering));
    let [(gone, gone_row), (come, come_row)] = ["row", "row"].map(|hint| variable(hint, ty));
    let is_new = if is_set { not(membership(come_row, lvalue)) } else { bool(true) };
    let removals = for_each(gone, old, delete(lvalue, gone_row));
    let writes = match entering.view() {
        Zero(_) => removals,
        _ => bind(
            new_name,
            entering,
            block([removals, for_each(come, new, if_(is_new, insert(lvalue, come_row), block([])))]),
        ),
    };
    Some(bind(old_name, leaving, writes))
}

/// The loop over the collection that the rows start with, and the rows after it.
fn own_rows(lvalue: Expr, rows: Rows) -> Option<(Name, Rows, Rows)> {
    cases!(rows, viewed {
        For(name, source, each) if source == lvalue => Some((name, each, no_rows(element_type(type_of(lvalue))))),
        Both(first, second) => own_rows(lvalue, first).map(|(name, each, added)| (name, each, both(added, second))),
        _ => None,
    })
}

fn only_filters(each: Rows, name: Name) -> bool {
    cases!(each, viewed {
        When(_, rest) => only_filters(rest, name),
        One(Var(own, _)) => own == name,
        _ => false,
    })
}

/// A condition under which the rows are just the old one.
fn stays(each: Rows, old: Expr) -> Expr {
    match each.view() {
        When(test, rest) => all_of([test, stays(rest, old)]),
        One(new) => is_same(new, old),
        _ => bool(false),
    }
}

fn is_same(new: Expr, old: Expr) -> Expr {
    match (new.view(), given_parts(new).zip(parts(old))) {
        _ if new == old => bool(true),
        (Cond(test, yes, no), _) => cond(test, is_same(yes, old), is_same(no, old)),
        (_, Some((new, old))) => all_of(new.into_iter().zip(old).map(|(new, old)| is_same(new, old))),
        _ => bool(false),
    }
}
