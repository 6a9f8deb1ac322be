//! Leaves only writes that a view can follow. Each change to a state collection adds one element, or
//! removes one that is there (a List is searched anyway, so its removals are not guarded). The element,
//! and the handle of a write through one, have names.
//!
//! `xs.remove(f(x));` becomes `let e = f(x); if e in xs { xs.remove(e); }`.

use std::cell::RefCell;

use passmill_framework::{cases, exists, pass, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Access, Kind, element_type, type_of};

use super::facts::{Facts, enclosing_read, handle_read};
use super::terms::{kind_of, membership, replace, rows_of, variable};

pass! {
    /// Writes each change to a collection as the addition or removal of one element.
    pub fn expose_writes: viewed, with facts = Facts::of {
        Assign(place, value) if facts.is_relation(place) => cases!(item, viewed {
            Op { access: Access::Constructor, .. } => insert_all(place, value),
            _ => replace_all(place, value),
        }),
        Delete(place, value) if facts.is_relation(place) && kind_of(place) != Some(Kind::List) => {
            named(value, "element", |value| if_(membership(value, place), delete(place, value), block([])))
        }
        DeleteFront(list) | DeleteBack(list) if facts.is_relation(list) => if_(exists(rows_of(list)), this, block([])),
        Assign(place, value) => write_named(place, value, assign),
        Insert(place, value) => write_named(place, value, insert),
        InsertFront(place, value) => write_named(place, value, insert_front),
        Delete(place, value) => write_named(place, value, delete),
        DeleteFront(place) => with_named_handle(place, delete_front),
        DeleteBack(place) => with_named_handle(place, delete_back),
    }
}

/// Names a value that reads anything but variables: views are out of step while they follow a write.
fn named(value: Expr, hint: &str, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    if !exists!(value, viewed { StateVar(..) | Deref(..) | CallExtern(..) => true, For(..) => true }) {
        return then(value);
    }
    let (name, variable) = variable(hint, type_of(value));
    bind(name, value, then(variable))
}

fn write_named(place: Expr, value: Expr, write: fn(Expr, Expr) -> Stmt) -> Stmt {
    let changes_collection = type_of(place) != type_of(value);
    let followed = changes_collection || enclosing_read(place).is_some();
    if followed {
        named(value, "value", |value| with_named_handle(place, |place| write(place, value)))
    } else {
        write(place, value)
    }
}

fn with_named_handle(place: Expr, write: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let Some((handle, _)) = enclosing_read(place).and_then(handle_read) else { return write(place) };
    name_indexes(place, |place| named(handle, "target", |target| write(replace(place, &[(handle, target)]))))
}

/// Names the indexes that lead from the handle to the place, each as a whole.
fn name_indexes(place: Expr, write: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let positions = RefCell::new(Vec::new());
    let place = rewrite!(place, viewed {
        before Deref(..) => this,
        before Index(list, position) => {
            let (name, variable) = variable("position", int_type());
            positions.borrow_mut().push((name, position));
            index(walk.go(list), variable)
        }
    });
    positions
        .into_inner()
        .into_iter()
        .rev()
        .fold(write(place), |stmt, (name, position)| bind(name, position, stmt))
}

fn insert_all(place: Expr, elements: Expr) -> Stmt {
    let (name, element) = variable("element", element_type(type_of(place)));
    for_each(name, elements, insert(place, element))
}

fn replace_all(place: Expr, value: Expr) -> Stmt {
    if let Some(added) = appended(place, value) {
        return insert_all(place, added);
    }
    let (name, element) = variable("element", element_type(type_of(place)));
    let remove = if kind_of(place) == Some(Kind::List) { delete_back(place) } else { delete(place, element) };
    named(value, "elements", |elements| block([for_each(name, place, remove), insert_all(place, elements)]))
}

/// The `ys` of `xs = xs + ys`.
fn appended(place: Expr, value: Expr) -> Option<Expr> {
    cases!(value, viewed {
        Collect(kind, Both(first, added)) if collect(kind, first) == place => Some(collect(kind, added)),
        _ => None,
    })
}
