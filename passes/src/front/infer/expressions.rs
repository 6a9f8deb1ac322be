//! The type of each form of expression.

use passmill_framework::{Diagnostic, Span};
use passmill_ir::inferring::*;
use passmill_ir::{Kind, Primitive, surface};

use super::checker::{Annotation, Checker, Typed, declared, faulty};
use super::optional_types::{held_type, optional_type};
use super::unify::field_named;
use crate::front::limits::excess_of_type;

impl Checker<'_> {
    /// The hint is the type that would fit. Only `[]`, `none`, an Int literal and an enum's case follow it;
    /// nothing is checked against it.
    pub(super) fn infer(&mut self, expr: surface::Expr, hint: Option<Type>) -> Typed {
        let (span, form) = match expr.view() {
            surface::At(span, form) => (span, form),
            _ => (self.own_span(), expr),
        };
        let hint = hint.map(|ty| self.resolved(ty));
        let (expr, ty) = self.nested(|checker| checker.form(form, span, hint)).unwrap_or_else(faulty);
        self.annotate(span, form, ty);
        Typed { expr: at(span, expr), ty, span }
    }

    pub(super) fn annotate(&mut self, span: Span, form: surface::Expr, ty: Type) {
        if let Some(annotations) = &mut self.annotations {
            annotations.push(Annotation { span, form, ty, locals: self.locals.clone() });
        }
    }

    /// Whether the type of an expression depends on its hint.
    pub(super) fn needs_hint(&self, expr: surface::Expr) -> bool {
        match expr.view() {
            surface::At(_, form) => self.needs_hint(form),
            surface::Ident(name) => {
                self.variable(name).is_none() && !self.scope.constants.contains_key(&name)
            }
            other => matches!(other, surface::EmptyLiteral),
        }
    }

    fn form(&mut self, form: surface::Expr, span: Span, hint: Option<Type>) -> (Expr, Type) {
        let (in_key, whole_hint) = (std::mem::take(&mut self.in_key), hint);
        // Where an optional is wanted, its value will do.
        let hint = hint.map(|ty| held_type(ty).unwrap_or(ty));
        let wanted = hint.map(Type::view);
        match form.view() {
            surface::At(..) => {
                self.in_key = in_key;
                let inner = self.infer(form, whole_hint);
                (inner.expr, inner.ty)
            }
            surface::Bool(value) => (bool(value), bool_type()),
            surface::Int(value) if hint == Some(double_type()) => (double(value.into()), double_type()),
            surface::Int(value) => (int(value), int_type()),
            surface::Long(value) => (long(value), long_type()),
            surface::Float(value) => (float(value), float_type()),
            surface::Double(value) => (double(value), double_type()),
            surface::Str(value) => (str(value), string_type()),
            surface::EmptyLiteral => {
                let hint = hint.filter(|ty| matches!(ty.view(), CollectionType(..) | MapType(..)));
                let ty = hint.unwrap_or_else(|| collection_type(Kind::List, self.unknown()));
                (zero(ty), ty)
            }
            surface::Ident(name) => self.name(name, span, hint),
            surface::Apply(name, arguments) => self.call(name, arguments, span, hint),
            surface::Method(receiver, name, arguments) => self.method(receiver, name, arguments, span),
            surface::OrElse(optional, otherwise) => self.or_else(optional, otherwise, hint),
            surface::Annotated(value, ty) => (self.check(value, declared(ty)), declared(ty)),
            surface::Not(operand) => self.negation(operand),
            surface::Negate(operand) => {
                let operand = self.infer(operand, None);
                (negate(operand.expr), self.number(operand.ty, operand.span, "-"))
            }
            surface::Binary(op, left, right) => self.binary(op, left, right, span, hint),
            surface::Implies(left, right) => {
                (implies(self.check(left, bool_type()), self.check(right, bool_type())), bool_type())
            }
            surface::Member(element, collection) => (self.membership(element, collection), bool_type()),
            surface::Cond(test, yes, no) => {
                let (test, (yes, no)) = (self.check(test, bool_type()), self.infer_pair(yes, no, hint));
                let (yes, no, ty) = self.alike(yes, no, "choose between");
                (cond(test, yes, no), ty)
            }
            surface::Let(name, value, body) => {
                let value = self.infer(value, None);
                self.in_key = in_key;
                let body = self.with_local(name, value.ty, |checker| checker.infer(body, hint));
                self.ended_lets.push(name);
                (let_(name, value.expr, body.expr), body.ty)
            }
            surface::MakeTuple(parts) => {
                let hint = |at| if let Some(TupleType(hints)) = wanted { hints.get(at) } else { None };
                let part = |(at, part)| {
                    self.in_key = in_key;
                    self.infer(part, hint(at))
                };
                let parts: Vec<_> = parts.iter().enumerate().map(part).collect();
                let ty = tuple_type(parts.iter().map(|part| part.ty));
                self.bounded(make_tuple(parts.iter().map(|part| part.expr)), ty, span)
            }
            surface::MakeRecord(fields) => {
                let hint =
                    |name| if let Some(RecordType(hints)) = wanted { field_named(hints, name) } else { None };
                let fields: Vec<_> = (fields.iter().map(surface::FieldValue::view))
                    .map(|surface::FieldValue(name, value)| (name, self.infer(value, hint(name))))
                    .collect();
                let ty = record_type(fields.iter().map(|(name, value)| field_type(*name, value.ty)));
                self.bounded(
                    make_record(fields.iter().map(|(name, value)| field_value(*name, value.expr))),
                    ty,
                    span,
                )
            }
            surface::GetPart(whole, position) => {
                let whole = self.infer(whole, None);
                self.part(whole, position, span)
            }
            surface::GetField(whole, name) => {
                let whole = self.infer(whole, None);
                self.field(whole, name, span)
            }
            surface::Comprehension(rows) => {
                let (rows, kind, element) = self.rows(rows, hint.and_then(wanted_element));
                self.bounded(comprehension(rows), collection_type(kind, element), span)
            }
            surface::Prefix(keyword, operand) => self.prefix(keyword, operand),
            surface::TryPrefix(keyword, operand) => {
                let (found, ty) = self.prefix(keyword, operand);
                let Prefix(_, operand) = found.view() else { return faulty() };
                (try_prefix(keyword, operand), optional_type(self.shape(Typed { expr: found, ty, span })))
            }
            surface::ArgBest(end, name, source, key) => {
                let (source, element, key) = self.ranked(name, source, key);
                (arg_best(end, name, source, key), element)
            }
            surface::TryArgBest(end, name, source, key) => {
                let (source, ty, key) = self.ranked(name, source, key);
                (
                    try_arg_best(end, name, source, key),
                    optional_type(self.shape(Typed { expr: source, ty, span })),
                )
            }
            surface::SortedBy(name, source, key) => {
                let (source, element, key) = self.ranked(name, source, key);
                (sorted_by(name, source, key), collection_type(Kind::List, element))
            }
            surface::Descending(key) => self.descending(key, in_key, span),
            surface::GroupBy(name, source, key) => {
                let (expr, ty) = self.group(name, source, key);
                self.bounded(expr, ty, span)
            }
            surface::Reach(name, starts, next) => self.reach(name, starts, next),
            surface::ListOf(elements) => {
                let (expr, ty) = self.list_of(elements, hint.and_then(wanted_element));
                self.bounded(expr, ty, span)
            }
            surface::Updated(record, fields) => self.updated(record, fields, span, hint),
            surface::Matched(tuple, at, count) => self.matched(tuple, at, count, span),
            surface::Sorted(ascending, source) => {
                let (ascending, source) = (self.check(ascending, bool_type()), self.infer(source, None));
                let (_, element) = self.collection(source);
                self.ordered(element, source.span);
                (sorted(ascending, source.expr), collection_type(Kind::List, element))
            }
            surface::Index(whole, position) => self.index(whole, position),
            surface::Slice(whole, from, to) => {
                let whole = self.infer(whole, None);
                let [from, to] = [from, to].map(|bound| bound.map(|bound| self.check(bound, int_type())));
                if self.resolved(whole.ty) == string_type() {
                    let operands = [whole.expr, from.unwrap_or(int(0)), to.unwrap_or(int(i32::MAX))];
                    return (builtin(Primitive::Substring, operands), string_type());
                }
                self.list(whole, "be sliced");
                (slice(whole.expr, from, to), whole.ty)
            }
        }
    }

    /// Refuses a value whose type has grown past the limit, as it may by doubling.
    fn bounded(&mut self, expr: Expr, ty: Type, span: Span) -> (Expr, Type) {
        let Some(excess) = excess_of_type(self.shown(ty)) else { return (expr, ty) };
        self.refuse(Diagnostic::new(format!("the type of this {excess}")).at(span, ""))
    }
}

fn wanted_element(wanted: Type) -> Option<Type> {
    match wanted.view() {
        CollectionType(_, element) => Some(element),
        MapType(key, value) => Some(tuple_type([key, value])),
        _ => None,
    }
}
