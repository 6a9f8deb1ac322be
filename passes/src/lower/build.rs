//! Shorthands for writing code in any imperative language. A binder hands its variable to a closure.

use passmill_framework::{Branch, Name, fresh};
use passmill_ir::any::forms::{ExprShape, StmtShape};
use passmill_ir::any::{self, *};
use passmill_ir::{BinOp, direct_parts, element_type, type_of};

/// A node of `any` as one of the language that the caller works in.
#[track_caller]
pub fn narrow<B: Branch>(node: impl Branch<Shape = B::Shape>) -> B {
    passmill_framework::convert(node)
}

/// An expression of some language.
pub trait Operand: Branch<Shape = ExprShape> {
    fn op(self, op: BinOp, right: Self) -> Self {
        narrow(binary(op, of(self), of(right)))
    }

    fn plus(self, amount: i32) -> Self {
        let op = if amount < 0 { BinOp::Sub } else { BinOp::Add };
        self.op(op, narrow(int(amount.abs())))
    }

    /// Whether it costs next to nothing to evaluate again.
    fn is_cheap(self) -> bool {
        is_cheap(of(self))
    }
}

impl<E: Branch<Shape = ExprShape>> Operand for E {}

fn is_cheap(value: Expr) -> bool {
    match value.view() {
        Var(..) | StateVar(..) | Bool(_) | Int(_) | Long(_) | Float(_) | Str(_) | EnumCase(..) | Zero(_) => {
            true
        }
        GetField(whole, _) | GetPart(whole, _) | Deref(whole, _) | Length(whole) => is_cheap(whole),
        Element(whole, at) => is_cheap(whole) && is_cheap(at),
        _ => false,
    }
}

pub trait Statement: Branch<Shape = StmtShape> {}

impl<S: Branch<Shape = StmtShape>> Statement for S {}

fn variable_like<E: Operand>(name: Name, value: E) -> E {
    narrow(var(name, type_of(of(value))))
}

pub fn binding<E: Operand, S: Statement>(name: impl Into<Name>, value: E, body: impl FnOnce(E) -> S) -> S {
    let name = name.into();
    narrow(bind(name, of(value), of(body(variable_like(name, value)))))
}

/// Binds a value to a fresh name, unless it is cheap.
pub fn naming<E: Operand, S: Statement>(hint: &str, value: E, body: impl FnOnce(E) -> S) -> S {
    if value.is_cheap() { body(value) } else { binding(fresh(hint), value, body) }
}

pub fn declaring<E: Operand, S: Statement>(name: impl Into<Name>, value: E, body: impl FnOnce(E) -> S) -> S {
    let name = name.into();
    narrow(declare(name, of(value), of(body(variable_like(name, value)))))
}

pub fn computing<E: Operand, S: Statement>(name: Name, start: E, body: impl FnOnce(E) -> S) -> E {
    narrow(compute(name, of(start), of(body(variable_like(name, start)))))
}

pub fn letting<E: Operand>(name: Name, value: E, body: impl FnOnce(E) -> E) -> E {
    narrow(let_(name, of(value), of(body(variable_like(name, value)))))
}

pub fn counting<E: Operand, S: Statement>(
    name: impl Into<Name>,
    from: E,
    to: E,
    body: impl FnOnce(E) -> S,
) -> S {
    let name = name.into();
    narrow(for_range(name, of(from), of(to), of(body(variable_like(name, from)))))
}

pub fn visiting<E: Operand, S: Statement>(name: impl Into<Name>, source: E, body: impl FnOnce(E) -> S) -> S {
    let name = name.into();
    let element = narrow(var(name, element_type(type_of(of(source)))));
    narrow(for_each(name, of(source), of(body(element))))
}

pub fn provided<S: Statement>(test: impl Operand, body: S) -> S {
    narrow(if_(of(test), of(body), block([])))
}

pub fn increase<E: Operand, S: Statement>(place: E, amount: i32) -> S {
    narrow(assign(of(place), of(place.plus(amount))))
}

pub fn is_literal(value: impl Operand) -> bool {
    matches!(of(value).view(), MakeTuple(_) | MakeRecord(_))
}

/// The fields of a record or tuple, as expressions; nothing, for any other value.
pub fn parts<E: Operand>(value: E) -> Option<Vec<E>> {
    match of(value).view() {
        Take(place) => Some(parts(place)?.into_iter().map(|part| narrow(take(part))).collect()),
        _ => direct_parts(value),
    }
}

/// A record or tuple of the same type as `like`, made of other parts.
pub fn assemble<E: Operand>(like: E, parts: impl IntoIterator<Item = E>) -> E {
    let parts = parts.into_iter().map(any::of);
    narrow(match type_of(of(like)).view() {
        RecordType(fields) => {
            make_record(field_names(fields).zip(parts).map(|(name, part)| field_value(name, part)))
        }
        _ => make_tuple(parts),
    })
}

fn field_names(fields: passmill_framework::List<FieldType>) -> impl Iterator<Item = Name> {
    fields.iter().map(FieldType::view).map(|FieldType(name, _)| name)
}
