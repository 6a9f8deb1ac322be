//! What code reads and writes, as paths into variables, state, handles and table columns.

use passmill_framework::{Branch, Field, Name, collect};

use super::lvalues::written_lvalues;
use crate::any::{self, *};
use crate::build::{Operand, Statement};
use crate::type_of;

/// An lvalue, without its indexes: `rows[i].name` is `rows.name`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Path {
    pub root: Root,
    fields: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Root {
    Local(Name),
    /// A state variable, or that field of any container.
    Member(Name),
    /// The `val` of any handle of this type, since two of them may be the same.
    Val(Type),
    Column(Name, Name),
}

impl Root {
    pub fn val(handle: impl Branch<Shape = forms::TypeShape>) -> Root {
        Root::Val(of(handle))
    }
}

impl From<Root> for Path {
    fn from(root: Root) -> Path {
        Path { root, fields: Vec::new() }
    }
}

impl Path {
    fn overlaps(&self, other: &Path) -> bool {
        self.root == other.root && self.fields.iter().zip(&other.fields).all(|(a, b)| a == b)
    }

    /// This path, when its root is a name for `base`.
    pub fn within(&self, base: &Path) -> Path {
        Path { root: base.root, fields: [&base.fields[..], &self.fields].concat() }
    }
}

pub fn overlap(these: &[Path], those: &[Path]) -> bool {
    these.iter().any(|this| those.iter().any(|that| this.overlaps(that)))
}

/// The lvalues that an expression may stand for. A value that is made afresh has none.
pub fn paths_of(value: impl Operand) -> Vec<Path> {
    let inside = |whole: Expr, field| {
        let mut paths = paths_of(whole);
        paths.iter_mut().for_each(|path| path.fields.push(field));
        paths
    };
    match of(value).view() {
        Var(name, _) => vec![Root::Local(name).into()],
        StateVar(name, _) | FieldOf(_, name, _) => vec![Root::Member(name).into()],
        Deref(handle, _) => vec![Root::Val(type_of(handle)).into()],
        GetField(record, name) => inside(record, name.encode()),
        GetPart(tuple, at) => inside(tuple, at),
        At(_, whole) | Element(whole, _) | Index(whole, _) | Contents(whole) => paths_of(whole),
        OnDict(crate::DictOp::At, operands) => operands.get(0).map(paths_of).unwrap_or_default(),
        Cond(_, first, second) | DictGet(first, _, second) => [paths_of(first), paths_of(second)].concat(),
        _ => Vec::new(),
    }
}

/// Every lvalue on which an expression's value depends.
pub fn reads(value: impl Operand) -> Vec<Path> {
    let found = collect!(of(value), any {
        stop Var(..) | StateVar(..) | FieldOf(..) | Deref(..) | GetField(..) | GetPart(..) => [paths_of(this), reads_on_the_way(this)].concat(),
        Cell(table, column, _) => vec![Root::Column(table, column).into()],
    });
    found.concat()
}

/// What is read to find an lvalue.
fn reads_on_the_way(lvalue: Expr) -> Vec<Path> {
    match lvalue.view() {
        Var(..) | StateVar(..) | FieldOf(..) => Vec::new(),
        At(_, whole) | GetField(whole, _) | GetPart(whole, _) => reads_on_the_way(whole),
        Deref(handle, _) => reads(handle),
        _ => reads(lvalue),
    }
}

/// Every lvalue that a statement itself changes.
pub fn writes(stmt: impl Statement) -> Vec<Path> {
    let stmt = of(stmt);
    let columns = collect!(stmt, any {
        stop Update(table, _, changes) => changes.iter().map(move |change| Root::Column(table, changed_column(change)).into()),
    });
    written_lvalues(stmt).into_iter().flat_map(paths_of).chain(columns.into_iter().flatten()).collect()
}

/// The column that a change is to.
pub fn changed_column(change: impl Branch<Shape = forms::ChangeShape>) -> Name {
    match of(change).view() {
        Adjust(column, ..) | Enter(column, _) | Leave(column, _) | Shift(column, ..) => column,
        OnlyIf(_, inner) => changed_column(inner),
    }
}
