//! Shorthands for writing code in any imperative language. A binder hands its variable to a closure.

use crate::any::forms::{ExprShape, ItemShape, StmtShape};
use crate::any::*;
use crate::{BinOp, direct_parts, element_type, type_of};
use passmill_framework::{Branch, Diagnostic, Lang as _, List, Name, Sort, fresh};

/// A node of `any` as one of the language that the caller works in.
#[track_caller]
pub fn narrow<B: Branch>(node: impl Branch<Shape = B::Shape>) -> B {
    passmill_framework::convert(node)
}

/// Part of an item, as a node of the next language. A dump may hold a form that only an earlier pass removes.
pub fn lowered<I: Sort, To: Branch>(item: I, node: impl Branch<Shape = To::Shape>) -> Result<To, Diagnostic> {
    let Err(why) = To::Lang::LANGUAGE.check_forms(node.raw()) else { return Ok(narrow(node)) };
    let name = I::Lang::LANGUAGE.item_name(item.raw()).expect("every item has a name");
    Err(Diagnostic::new(format!("`{name}` needs an earlier pass first: {why}")))
}

/// A function with another body.
pub fn with_body<I: Sort<Shape = ItemShape>>(item: I, body: impl Statement) -> I {
    match (of(item).view(), of(body)) {
        (Function(name, doc, access, effect, params, output, old), new) if new != old => {
            narrow(function(name, doc, access, effect, params, output, new))
        }
        _ => item,
    }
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
        FieldOf(..) | NamedConstant(..) => true,
        Element(whole, at) => is_cheap(whole) && is_cheap(at),
        _ => false,
    }
}

pub trait Statement: Branch<Shape = StmtShape> {}

impl<S: Branch<Shape = StmtShape>> Statement for S {}

/// A form that binds `name` to a value, for a body that is made of the variable.
fn scoped<E: Operand, B: Branch, Any: Branch<Shape = B::Shape>>(
    form: impl FnOnce(Name, Expr, Any) -> Any,
    (name, value): (Name, E),
    body: impl FnOnce(E) -> B,
) -> B {
    let value = of(value);
    narrow(form(name, value, narrow(body(narrow(var(name, type_of(value)))))))
}

pub fn binding<E: Operand, S: Statement>(name: impl Into<Name>, value: E, body: impl FnOnce(E) -> S) -> S {
    scoped(bind, (name.into(), value), body)
}

/// Binds a value to a fresh name, unless it is cheap.
pub fn naming<E: Operand, S: Statement>(hint: &str, value: E, body: impl FnOnce(E) -> S) -> S {
    if value.is_cheap() { body(value) } else { binding(fresh(hint), value, body) }
}

pub fn declaring<E: Operand, S: Statement>(name: impl Into<Name>, value: E, body: impl FnOnce(E) -> S) -> S {
    scoped(declare, (name.into(), value), body)
}

pub fn computing<E: Operand, S: Statement>(name: Name, start: E, body: impl FnOnce(E) -> S) -> E {
    let start = of(start);
    narrow(compute(name, start, of(body(narrow(var(name, type_of(start)))))))
}

pub fn letting<E: Operand>(name: Name, value: E, body: impl FnOnce(E) -> E) -> E {
    scoped(let_, (name, value), body)
}

pub fn counting<E: Operand, S: Statement>(
    name: impl Into<Name>,
    from: E,
    to: E,
    body: impl FnOnce(E) -> S,
) -> S {
    scoped(|name, from, body| for_range(name, from, of(to), body), (name.into(), from), body)
}

pub fn visiting<E: Operand, S: Statement>(name: impl Into<Name>, source: E, body: impl FnOnce(E) -> S) -> S {
    let (name, source) = (name.into(), of(source));
    narrow(for_each(name, source, of(body(narrow(var(name, element_type(type_of(source))))))))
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
    let parts = parts.into_iter().map(of);
    narrow(match type_of(of(like)).view() {
        RecordType(fields) => {
            make_record(field_names(fields).zip(parts).map(|(name, part)| field_value(name, part)))
        }
        _ => make_tuple(parts),
    })
}

/// A write to a field as one of the whole record or tuple that it lies in: the place, and its value.
pub fn whole_write<E: Operand>(place: E, value: E) -> (E, E) {
    let (GetField(whole, _) | GetPart(whole, _)) = of(place).view() else { return (place, value) };
    let whole: E = narrow(whole);
    let parts = parts(whole).into_iter().flatten().map(|part| if part == place { value } else { part });
    whole_write(whole, assemble(whole, parts))
}

fn field_names(fields: List<FieldType>) -> impl Iterator<Item = Name> {
    fields.iter().map(FieldType::view).map(|FieldType(name, _)| name)
}
