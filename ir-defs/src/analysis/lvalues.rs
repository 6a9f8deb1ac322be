//! Lvalues: what a statement can write. One is a root, or a field or element of another.

use passmill_framework::{Branch, Has, Name, collect, convert, uses};

use crate::any::forms::ExprShape;
use crate::any::{self, *};
use crate::build::{Operand, Statement, whole_of};
use crate::field_position;

/// A node or list of any language.
pub trait Code: Branch {
    /// An expression of that language.
    type Expr: Operand;

    /// The same, in `any`.
    fn widened(self) -> impl Branch<Lang = Lang>;
}

impl<B: Branch<Lang: Has<ExprShape, Field: Operand>>> Code for B
where
    Lang: Has<B::Shape, Field: Branch<Lang = Lang>>,
{
    type Expr = <B::Lang as Has<ExprShape>>::Field;

    fn widened(self) -> impl Branch<Lang = Lang> {
        of(self)
    }
}

fn outermost<E: Operand>(part: E) -> E {
    whole_of(part).map_or(part, outermost)
}

/// The variable, state, container's field or `val` that an lvalue lies in. Any other expression has none.
pub fn root_of<E: Operand>(lvalue: E) -> Option<E> {
    let root = outermost(lvalue);
    matches!(of(root).view(), Var(..) | StateVar(..) | FieldOf(..) | Deref(..)).then_some(root)
}

/// The name of that root, if it is state or a container's field.
pub fn state_of(lvalue: impl Operand) -> Option<Name> {
    if let StateVar(name, _) | FieldOf(_, name, _) = outermost(of(lvalue)).view() { Some(name) } else { None }
}

/// Whether an expression names storage that outlives it. A choice between two lvalues does.
pub fn is_lvalue(value: impl Operand) -> bool {
    match outermost(of(value)).view() {
        Cond(_, yes, no) => is_lvalue(yes) && is_lvalue(no),
        _ => root_of(value).is_some(),
    }
}

/// What a statement writes, if it is a single write.
pub fn written_lvalue<S: Statement + Code>(stmt: S) -> Option<S::Expr> {
    match of(stmt).view() {
        Assign(lvalue, _) | Mutate(_, lvalue, _) | DictSet(lvalue, ..) | DictDelete(lvalue, _) => {
            Some(lvalue)
        }
        Insert(lvalue, _) | InsertFront(lvalue, _) | InsertAt(lvalue, ..) => Some(lvalue),
        Delete(lvalue, _) | DeleteFront(lvalue) | DeleteBack(lvalue) | DeleteAt(lvalue, _) => Some(lvalue),
        _ => None,
    }
    .map(convert)
}

/// All that some code writes or moves from, tables and calls aside.
pub fn written_lvalues<C: Code>(code: C) -> Vec<C::Expr> {
    collect!(code.widened(), any {
        Assign(lvalue, _) | Mutate(_, lvalue, _) | DictSet(lvalue, ..) | DictDelete(lvalue, _)
        | Insert(lvalue, _) | InsertFront(lvalue, _) | InsertAt(lvalue, ..)
        | Delete(lvalue, _) | DeleteFront(lvalue) | DeleteBack(lvalue) | DeleteAt(lvalue, _) => convert(lvalue),
        Take(lvalue) => convert(lvalue),
    })
}

/// The positions of the fields of a variable that some code reads, unless it also uses the variable whole.
pub fn fields_read(name: Name, code: impl Code) -> Option<Vec<usize>> {
    let read = collect!(code.widened(), any {
        GetField(whole @ Var(own, _), field) if own == name && !env.binds(name) => field_position(whole, field),
        GetPart(Var(own, _), at) if own == name && !env.binds(name) => Some(at as usize),
    });
    (read.len() == uses(code, name)).then(|| read.into_iter().collect())?
}
