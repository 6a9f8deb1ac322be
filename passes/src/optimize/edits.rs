//! Reads a collection's new value as the few changes that make it of the old one.

use passmill_framework::{Name, cases, exists, freshen, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, element_type, given_parts, type_of};

use crate::analysis::planner::Comparison;
use crate::analysis::terms::*;

/// All its expressions are of the state before the change.
#[derive(Clone, Copy)]
pub struct Edit {
    pub removal: Removal,
    /// Lists of what comes before and after the elements that stay.
    pub front: Expr,
    pub back: Expr,
    /// Whether the elements to remove are given, or have a key or a range.
    pub is_keyed: bool,
}

#[derive(Clone, Copy)]
pub enum Removal {
    /// One occurrence for each of these.
    Values(Expr),
    End(End),
}

/// How one collection is changed, element by element.
pub trait Edited {
    fn add(&self, end: End, element: Expr) -> Stmt;
    fn remove(&self, element: Expr) -> Stmt;
    fn remove_end(&self, end: End) -> Stmt;
}

impl Edit {
    pub fn adding(back: Expr) -> Edit {
        let nothing = zero(collection_type(Kind::List, element_type(type_of(back))));
        Edit { removal: Removal::Values(nothing), front: nothing, back, is_keyed: true }
    }

    pub fn of(new: Expr, is_old: &dyn Fn(Expr) -> bool) -> Option<Edit> {
        let ty = element_type(type_of(new));
        let removing =
            |removal| Some(Edit { removal, ..Edit::adding(zero(collection_type(Kind::List, ty))) });
        cases!(new, viewed {
            _ if is_old(new) => removing(Removal::Values(zero(type_of(new)))),
            Without(old, removed) if is_old(old) => removing(Removal::Values(removed)),
            Slice(old, Some(Int(1)), None) if is_old(old) => removing(Removal::End(End::Least)),
            Slice(old, None, Some(Binary(BinOp::Sub, Sum(For(_, counted, One(Int(1)))), Int(1)))) if is_old(old) && is_old(counted) => {
                removing(Removal::End(End::Greatest))
            }
            Collect(kind, rows) | Distinct(kind @ Kind::Set, rows) => {
                let pieces = pieces(rows);
                let (at, own) = (0..).zip(&pieces).find_map(|(at, piece)| Some((at, Edit::of_loop(*piece, kind, is_old)?)))?;
                let list = |pieces: Vec<Rows>| collect(Kind::List, pieces.into_iter().fold(no_rows(ty), both));
                let front = list([&pieces[..at], &[rows_in(own.front)]].concat());
                Some(Edit { front, back: list([&[rows_in(own.back)], &pieces[at + 1..]].concat()), ..own })
            }
            _ => None,
        })
    }

    fn of_loop(rows: Rows, kind: Kind, is_old: &dyn Fn(Expr) -> bool) -> Option<Edit> {
        let For(name, source, each) = rows.view() else { return None };
        let row = var(name, element_type(type_of(source)));
        if each == one(row) {
            return Edit::of(source, is_old).filter(|_| kind_of(source) == Some(kind));
        }
        let changes = negation(stays(each, row));
        // A List would lose the places of rows that are replaced.
        let keeps_order = kind != Kind::List || only_filters(each, row);
        (is_old(source) && changes != bool(true) && !has_extern(changes) && keeps_order).then_some(())?;
        let changed = |rest| for_(name, source, when(changes, rest));
        let replaced = if only_filters(each, row) { no_rows(type_of(row)) } else { changed(each) };
        Some(Edit {
            removal: Removal::Values(collect(Kind::Bag, changed(one(row)))),
            is_keyed: Comparison::of(changes, &[name])
                .is_some_and(|it| it.op == BinOp::Eq || it.is_bound() && !it.is_constant()),
            ..Edit::adding(collect(Kind::List, replaced))
        })
    }

    pub fn map(self, change: impl Fn(Expr) -> Expr) -> Edit {
        let removal = if let Removal::Values(values) = self.removal {
            Removal::Values(change(values))
        } else {
            self.removal
        };
        Edit { removal, front: change(self.front), back: change(self.back), ..self }
    }

    pub fn statement(self, target: &dyn Edited) -> Stmt {
        let each = |values: Expr, step: &dyn Fn(Expr) -> Stmt| {
            let (name, element) = variable("element", element_type(type_of(values)));
            for_each(name, values, step(element))
        };
        let removal = match self.removal {
            Removal::Values(values) => each(freshen(values), &|element| target.remove(element)),
            Removal::End(end) => target.remove_end(end),
        };
        // What is added is worked out before anything changes.
        let named = |values: Expr, then: &dyn Fn(Expr) -> Stmt| match values.view() {
            Zero(_) | Collect(_, _) if !reads_state(values) => then(values),
            Collect(kind, rows) if let One(only) = rows.view() => {
                let (name, entering) = variable("entering", type_of(only));
                bind(name, freshen(only), then(collect(kind, one(entering))))
            }
            _ => {
                let (name, entering) = variable("entering", type_of(values));
                bind(name, freshen(values), then(entering))
            }
        };
        named(self.front, &|front| {
            named(self.back, &|back| {
                let is_short = cases!(front, viewed { Zero(_) | Collect(_, One(_)) => true, _ => false });
                let at_front = each(if is_short { front } else { reversed(front) }, &|element| {
                    target.add(End::Least, element)
                });
                block([removal, at_front, each(back, &|element| target.add(End::Greatest, element))])
            })
        })
    }
}

/// `[c ? f(x) : x | x <- xs]` as a loop that replaces one row at a time, so that views which cannot tell the two apart
/// are left alone. `stays_apart` says that no new row can equal another old one.
pub fn one_by_one(rows: Rows, old: Expr, stays_apart: bool, target: &dyn Edited) -> Option<Stmt> {
    let (name, new) = cases!(rows, viewed { For(name, source, One(new)) if source == old => (name, new), _ => return None });
    let row = var(name, type_of(new));
    let changes = negation(is_same(new, row));
    let new = replace(new, &[(changes, bool(true)), (negation(changes), bool(false))]);
    // In a Set, a new row that equals one still to be replaced must also be what replaces that.
    let is_safe = stays_apart || substitute(new, name, new) == new;
    let is_steady = !has_loop(new) && !exists!(new, viewed { StateVar(..) => this == old });
    (is_safe && is_steady && changes != bool(true) && !has_extern(changes)).then_some(())?;
    let changed = freshen(collect(Kind::Bag, for_(name, old, when(changes, one(row)))));
    Some(for_each(name, changed, block([target.remove(row), target.add(End::Greatest, new)])))
}

fn reads_state(value: Expr) -> bool {
    exists!(value, viewed { StateVar(..) | CallExtern(..) => true })
}

fn pieces(rows: Rows) -> Vec<Rows> {
    if let Both(first, second) = rows.view() { [pieces(first), pieces(second)].concat() } else { vec![rows] }
}

/// The rows of a List that `Edit` made, which needs no new name.
fn rows_in(list: Expr) -> Rows {
    match list.view() {
        Zero(_) => no_rows(element_type(type_of(list))),
        Collect(_, rows) => rows,
        _ => for_(Name::new("element"), list, one(var(Name::new("element"), element_type(type_of(list))))),
    }
}

fn only_filters(each: Rows, old: Expr) -> bool {
    cases!(each, viewed {
        When(_, rest) => only_filters(rest, old),
        One(new) => is_same(new, old) == bool(true),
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
        (Binary(BinOp::Add | BinOp::Sub, base, change), _) if base == old && is_integer(type_of(old)) => {
            is_same(change, zero(type_of(old)))
        }
        (_, Some((new, old))) => all_of(new.into_iter().zip(old).map(|(new, old)| is_same(new, old))),
        _ => bool(false),
    }
}
