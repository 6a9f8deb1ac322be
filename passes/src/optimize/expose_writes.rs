//! Leaves only writes that a view can follow. Each change to a state collection adds one element, or
//! removes one that is there (a List is searched anyway, so its removals are not guarded). The element,
//! and the handle of a write through one, have names.
//!
//! `xs.remove(f(x));` becomes `let e = f(x); if e in xs { xs.remove(e); }`.

use std::cell::RefCell;

use passmill_framework::{cases, exists, pass, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Access, Kind, element_type, type_of};

use super::map_forms::{as_removal, as_write};
use crate::analysis::terms::{kind_of, membership, replace, rows_of, variable};
use crate::analysis::write_summary::{WriteSummary, enclosing_read, handle_read};

pass! {
    /// Writes each change to a collection as the addition or removal of one element.
    pub fn expose_writes: viewed, with ref summary = WriteSummary::of {
        Assign(lvalue, value) if summary.is_relation(lvalue) => cases!(item, viewed {
            Op { access: Access::Constructor, .. } => insert_all(lvalue, value),
            _ => replace_all(lvalue, value),
        }),
        // `expose-entries` takes these.
        before Bind(..) if as_write(this).is_some() => this,
        before Delete(..) if as_removal(this).is_some() => this,
        Delete(lvalue, value) if summary.is_relation(lvalue) && kind_of(lvalue) != Some(Kind::List) => {
            named(value, "element", |value| if_(membership(value, lvalue), delete(lvalue, value), block([])))
        }
        DeleteFront(list) | DeleteBack(list) if summary.is_relation(list) => if_(exists(rows_of(list)), this, block([])),
        Assign(lvalue, value) => write_named(lvalue, value, assign),
        Insert(lvalue, value) => write_named(lvalue, value, insert),
        InsertFront(lvalue, value) => write_named(lvalue, value, insert_front),
        Delete(lvalue, value) => write_named(lvalue, value, delete),
        DeleteFront(lvalue) => with_named_handle(lvalue, delete_front),
        DeleteBack(lvalue) => with_named_handle(lvalue, delete_back),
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

fn write_named(lvalue: Expr, value: Expr, write: fn(Expr, Expr) -> Stmt) -> Stmt {
    let changes_collection = type_of(lvalue) != type_of(value);
    let followed = changes_collection || enclosing_read(lvalue).is_some();
    if followed {
        named(value, "value", |value| with_named_handle(lvalue, |lvalue| write(lvalue, value)))
    } else {
        write(lvalue, value)
    }
}

fn with_named_handle(lvalue: Expr, write: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let Some((handle, _)) = enclosing_read(lvalue).and_then(handle_read) else { return write(lvalue) };
    name_indexes(lvalue, |lvalue| {
        named(handle, "target", |target| write(replace(lvalue, &[(handle, target)])))
    })
}

/// Names the indexes that lead from the handle to the lvalue, each as a whole.
fn name_indexes(lvalue: Expr, write: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let positions = RefCell::new(Vec::new());
    let lvalue = rewrite!(lvalue, viewed {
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
        .fold(write(lvalue), |stmt, (name, position)| bind(name, position, stmt))
}

fn insert_all(lvalue: Expr, elements: Expr) -> Stmt {
    let (name, element) = variable("element", element_type(type_of(lvalue)));
    for_each(name, elements, insert(lvalue, element))
}

fn replace_all(lvalue: Expr, value: Expr) -> Stmt {
    let (name, element) = variable("element", element_type(type_of(lvalue)));
    let remove =
        if kind_of(lvalue) == Some(Kind::List) { delete_back(lvalue) } else { delete(lvalue, element) };
    named(value, "elements", |elements| block([for_each(name, lvalue, remove), insert_all(lvalue, elements)]))
}

/// The List and its new value, if `replace_all` named that.
pub fn as_replacement(stmt: Stmt) -> Option<(Expr, Expr)> {
    cases!(stmt, viewed { Bind(_, new, Block([ForEach(_, list, DeleteBack(list)), ..])) => Some((list, new)), _ => None })
}
