//! Shorthands for writing code in any imperative language. A binder hands its variable to a closure.

use passmill_framework::{Branch, Diagnostic, Has, Lang as _, Name, Sort, convert, fresh};

use crate::any::forms::{ExprShape, ItemShape, StmtShape, TypeShape};
use crate::any::generic::*;
use crate::any::{self, ExprView::*, FieldTypeView::*, ItemView::*, TypeView::*};
use crate::{BinOp, element_type, type_of};

/// Part of an item, as a node of the next language. A dump may hold a form that only an earlier pass removes.
pub fn lowered<I: Sort, To: Branch>(item: I, node: impl Branch<Shape = To::Shape>) -> Result<To, Diagnostic> {
    let Err(why) = To::Lang::LANGUAGE.check_forms(node.raw()) else { return Ok(convert(node)) };
    let name = I::Lang::LANGUAGE.item_name(item.raw()).expect("every item has a name");
    Err(Diagnostic::new(format!("`{name}` needs an earlier pass first: {why}")))
}

/// A function with another body.
pub fn with_body<I: Sort<Shape = ItemShape>>(item: I, body: impl Statement<Lang = I::Lang>) -> I {
    match (any::of(item).view(), any::of(body)) {
        (Function(name, doc, access, effect, params, output, old), new) if new != old => {
            convert(any::function(name, doc, access, effect, params, output, new))
        }
        _ => item,
    }
}

/// A function without its body and its comment. Any other item stays whole.
pub fn declaration<I: Sort<Shape = ItemShape>>(item: I) -> I {
    let Function(name, _, access, effect, params, output, _) = any::of(item).view() else { return item };
    convert(any::function(name, "".into(), access, effect, params, output, any::block([])))
}

/// The fields of a tuple or record, as expressions. Any other value has none.
pub fn direct_parts<E: Operand>(value: E) -> Option<Vec<E>> {
    match type_of(any::of(value)).view() {
        TupleType(types) => Some((0..types.len() as u32).map(|at| get_part(value, at)).collect()),
        RecordType(fields) => Some(
            fields
                .iter()
                .map(any::FieldType::view)
                .map(|FieldType(name, _)| get_field(value, name))
                .collect(),
        ),
        _ => None,
    }
}

/// The record, tuple, optional or collection of which this is a direct part.
pub fn whole_of<E: Operand>(part: E) -> Option<E> {
    match any::of(part).view() {
        GetField(whole, _) | GetPart(whole, _) | Index(whole, _) | Element(whole, _) | Contents(whole) => {
            Some(convert(whole))
        }
        _ => None,
    }
}

/// An expression of some language.
pub trait Operand:
    Branch<
        Shape = ExprShape,
        Lang: Has<ExprShape, Field = Self>
                  + Has<StmtShape, Field = <Self as Operand>::Stmt>
                  + Has<TypeShape, Field = <Self as Operand>::Type>,
    >
{
    /// A statement of that language.
    type Stmt: Branch<Shape = StmtShape, Lang = Self::Lang>;
    /// A type of that language.
    type Type: Branch<Shape = TypeShape, Lang = Self::Lang>;

    fn op(self, op: BinOp, right: Self) -> Self {
        binary(op, self, right)
    }

    fn plus(self, amount: i32) -> Self {
        self.op(if amount < 0 { BinOp::Sub } else { BinOp::Add }, int(amount.abs()))
    }

    /// Whether it costs next to nothing to evaluate again.
    fn is_cheap(self) -> bool {
        match any::of(self).view() {
            Var(..) | StateVar(..) | FieldOf(..) | NamedConstant(..) => true,
            Bool(_) | Int(_) | Long(_) | Float(_) | Double(_) | Str(_) | EnumCase(..) | Zero(_) => true,
            GetField(whole, _)
            | GetPart(whole, _)
            | Deref(whole, _)
            | Length(whole)
            | IsPresent(whole)
            | Contents(whole) => whole.is_cheap(),
            Element(whole, at) => whole.is_cheap() && at.is_cheap(),
            _ => false,
        }
    }
}

impl<E: Branch<Shape = ExprShape>> Operand for E
where
    E::Lang: Has<ExprShape, Field = E>
        + Has<StmtShape, Field: Branch<Lang = E::Lang>>
        + Has<TypeShape, Field: Branch<Lang = E::Lang>>,
{
    type Stmt = <E::Lang as Has<StmtShape>>::Field;
    type Type = <E::Lang as Has<TypeShape>>::Field;
}

/// A statement of some language.
pub trait Statement: Branch<Shape = StmtShape> {}

impl<S: Branch<Shape = StmtShape>> Statement for S {}

/// What a block holds, or else the one statement.
pub fn statements<S: Statement>(stmt: S) -> Vec<S> {
    match any::of(stmt).view() {
        any::StmtView::Block(stmts) => stmts.iter().map(convert).collect(),
        _ => vec![stmt],
    }
}

pub fn binding<E: Operand>(name: impl Into<Name>, value: E, body: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    let name = name.into();
    bind(name, value, body(var(name, type_of(value))))
}

/// Binds a value to a fresh name, unless it is cheap.
pub fn naming<E: Operand>(hint: &str, value: E, body: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    if value.is_cheap() { body(value) } else { binding(fresh(hint), value, body) }
}

pub fn declaring<E: Operand>(name: impl Into<Name>, value: E, body: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    let name = name.into();
    declare(name, value, body(var(name, type_of(value))))
}

/// The body of a function that fills a new collection, and returns it.
pub fn building<E: Operand>(empty: E, fill: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    declaring("result", empty, |result| block([fill(result), return_(Some(result))]))
}

pub fn computing<E: Operand>(name: Name, start: E, body: impl FnOnce(E) -> E::Stmt) -> E {
    compute(name, start, body(var(name, type_of(start))))
}

pub fn letting<E: Operand>(name: Name, value: E, body: impl FnOnce(E) -> E) -> E {
    let_(name, value, body(var(name, type_of(value))))
}

pub fn counting<E: Operand>(
    name: impl Into<Name>,
    from: E,
    to: E,
    body: impl FnOnce(E) -> E::Stmt,
) -> E::Stmt {
    let name = name.into();
    for_range(name, from, to, body(var(name, int_type())))
}

pub fn visiting<E: Operand>(name: impl Into<Name>, source: E, body: impl FnOnce(E) -> E::Stmt) -> E::Stmt {
    let name = name.into();
    for_each(name, source, body(var(name, element_type(type_of(source)))))
}

pub fn provided<E: Operand>(test: E, body: E::Stmt) -> E::Stmt {
    if_(test, body, block([]))
}

pub fn increase<E: Operand>(lvalue: E, amount: i32) -> E::Stmt {
    assign(lvalue, lvalue.plus(amount))
}

pub fn is_literal(value: impl Operand) -> bool {
    matches!(any::of(value).view(), MakeTuple(_) | MakeRecord(_))
}

/// Whether it is a record, a tuple, an optional or a collection.
pub fn is_compound(value: impl Operand) -> bool {
    matches!(
        any::of(type_of(value)).view(),
        TupleType(_) | RecordType(_) | CollectionType(..) | OptionType(_)
    )
}

/// The fields of a record or tuple, as expressions; nothing, for any other value.
pub fn parts<E: Operand>(value: E) -> Option<Vec<E>> {
    match any::of(value).view() {
        Take(lvalue) => Some(parts(lvalue)?.into_iter().map(|part| convert(any::take(part))).collect()),
        _ => direct_parts(value),
    }
}

/// A record or tuple with the same fields as `like`, made of other parts.
pub fn assemble<E: Operand>(like: E, parts: impl IntoIterator<Item = E>) -> E {
    let RecordType(fields) = any::of(type_of(like)).view() else { return make_tuple(parts) };
    let fields = fields.iter().map(any::FieldType::view).zip(parts);
    convert(any::make_record(fields.map(|(FieldType(name, _), part)| any::field_value(name, any::of(part)))))
}

/// A write to a field as one of the whole record or tuple that it lies in: the lvalue, and its value.
pub fn whole_write<E: Operand>(lvalue: E, value: E) -> (E, E) {
    let Some((whole, parts)) = whole_of(lvalue).and_then(|whole| Some((whole, parts(whole)?))) else {
        return (lvalue, value);
    };
    whole_write(
        whole,
        assemble(whole, parts.into_iter().map(|part| if part == lvalue { value } else { part })),
    )
}
