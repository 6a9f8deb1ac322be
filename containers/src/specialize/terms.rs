//! Specializes terms, which are values or types.

use std::rc::Rc;

use passmill_framework::{List, Name, exists, try_rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::{BinOp, Effect, field_position, type_of};

use super::model::{Code, Frame, Instance, Member, Routine, Stance, as_type, is_unit_type, type_value};
use super::properties::capability;
use crate::template::Outcome;
use crate::template::syntax::{self, Named, Term};

/// What a name, or a path of them, stands for. Those of an instance come with the container that has its fields.
pub(super) enum Referent {
    Known(Expr),
    CellField(Rc<Instance>, Expr, Name, Type),
    Nested(Rc<Instance>, Expr),
    Callable(Rc<Instance>, Expr, Rc<Routine>),
    Target,
    Undefined(Name),
}

impl Frame<'_> {
    pub fn term(&self, term: Term) -> Outcome<Expr> {
        try_rewrite!(term, syntax -> loops, Term -> Expr {
            IntLiteral(value) => int(value),
            LongLiteral(value) => long(value),
            before Word(_) | Dot(..) => self.known(self.resolve(this)?)?,
            before Subscript(whole, at) => self.subscript(whole, walk.go(at))?,
            before Apply(..) => self.value_of(self.code(this, Stance::Within)?)?,
            before Record(fields) => self.record(fields)?,
            before Choice(test, yes, no) => {
                let test = self.fit(walk.go(test), bool_type())?;
                match test.view() {
                    Bool(is_yes) => walk.go(if is_yes { yes } else { no }),
                    _ => self.alike(walk.go(yes), walk.go(no)).map(|(yes, no)| cond(test, yes, no))?,
                }
            }
            before Infix(op @ (BinOp::And | BinOp::Or), left, right) => {
                let left = self.fit(walk.go(left), bool_type())?;
                match left.view() {
                    Bool(known) if known == (op == BinOp::Or) => left,
                    _ => binary(op, left, self.fit(walk.go(right), bool_type())?),
                }
            }
            Infix(op, left, right) => self.infix(op, left, right)?,
            Exact(op, left, right) => self.exact(op, left, right)?,
            Bitwise(op, left, right) => self.bitwise(op, left, right)?,
            Opposite(test) => not(self.fit(test, bool_type())?),
            Negative(number) => negate(self.number(number)?),
            DotPart(whole, at) => self.part(whole, at)?,
            Tuple(parts) => self.tuple(parts)?,
        })
    }

    /// A term that may be a call which writes, or which is statements.
    pub(super) fn code(&self, term: Term, stance: Stance) -> Outcome<Code> {
        let syntax::Apply(callee, arguments) = term.view() else { return self.term(term).map(Code::Value) };
        let (callee, arguments) = (self.resolve(callee)?, self.terms(arguments)?);
        match (callee, &arguments[..]) {
            (Referent::Callable(instance, receiver, routine), _) => {
                self.call(&instance, receiver, &routine, &arguments, stance)
            }
            (Referent::Undefined(name), _) => self.builtin(name, &arguments, stance),
            (Referent::Known(to), &[value]) if let Some(to) = as_type(to) => {
                self.convert(value, to).map(Code::Value)
            }
            _ => self.fail("this cannot be called"),
        }
    }

    pub(super) fn terms(&self, terms: List<Term>) -> Outcome<Vec<Expr>> {
        terms.iter().map(|term| self.term(term)).collect()
    }

    pub fn value_of(&self, code: Code) -> Outcome<Expr> {
        match code {
            Code::Value(value) | Code::Action(value) => Ok(value),
            Code::Statement(_) => self.fail("this is statements, and has no value"),
        }
    }

    pub fn ty(&self, term: Term) -> Outcome<Type> {
        self.type_in(self.term(term)?)
    }

    pub(super) fn type_in(&self, value: Expr) -> Outcome<Type> {
        as_type(value).map_or_else(|| self.fail("expected a type, found a value"), Ok)
    }

    /// A condition that must be known before the program runs.
    pub fn decide(&self, test: Term) -> Outcome<bool> {
        self.settle(self.term(test)?)
    }

    pub(super) fn settle(&self, test: Expr) -> Outcome<bool> {
        match (self.fit(test, bool_type())?.view(), &self.cx.oracle) {
            (Bool(known), _) => Ok(known),
            // It depends on a number that is a parameter.
            (_, Some(oracle)) if !exists!(test, loops { Invoke(..) => true }) => Ok(oracle.ask(test)),
            _ => self.fail("this must be known before the program runs"),
        }
    }

    pub(super) fn resolve(&self, term: Term) -> Outcome<Referent> {
        match term.view() {
            syntax::Word(name) => {
                let local =
                    self.scope.borrow().iter().rfind(|(own, _)| *own == name).map(|(_, value)| *value);
                local.map_or_else(
                    || self.member_of(&self.instance, self.receiver, name),
                    |value| Ok(Referent::Known(value)),
                )
            }
            syntax::Dot(whole, name) => match self.resolve(whole)? {
                Referent::Nested(instance, receiver) => match self.member_of(&instance, receiver, name)? {
                    Referent::Undefined(_) => {
                        self.fail(format!("`{}` has no `{name}` here", instance.template.name))
                    }
                    member => Ok(member),
                },
                Referent::Target => match (capability(self.cx.target, name.as_str()), &self.cx.oracle) {
                    (None, _) => self.fail(format!("a target has no capability `{name}`")),
                    (Some(known), None) => Ok(Referent::Known(bool(known))),
                    (_, Some(oracle)) => Ok(Referent::Known(bool(
                        oracle.ask(var(format!("target.{name}").as_str().into(), bool_type())),
                    ))),
                },
                whole => {
                    let (record, field) = (self.value(self.known(whole)?)?, Name::numbered(name.as_str(), 1));
                    match field_position(record, field) {
                        Some(_) => Ok(Referent::Known(get_field(record, field))),
                        None => self.fail(format!("{} has no field `{name}`", self.spelled(type_of(record)))),
                    }
                }
            },
            _ => self.term(term).map(Referent::Known),
        }
    }

    fn member_of(&self, instance: &Rc<Instance>, receiver: Expr, name: Name) -> Outcome<Referent> {
        let member = match Rc::ptr_eq(instance, &self.instance) {
            true => self.member(name)?,
            false => self.cx.static_frame(instance, self.span.get()).member(name)?,
        };
        Ok(match member {
            Member::Field(..) | Member::CellField(..) if self.effect == Effect::Pure => {
                return self.fail(format!("only a `query` or an `op` can use the field `{name}`"));
            }
            Member::Known(value) => Referent::Known(value),
            Member::Field(field, ty) => Referent::Known(field_of(receiver, field, ty)),
            Member::CellField(field, ty) => Referent::CellField(Rc::clone(instance), receiver, field, ty),
            Member::Nested(inner, field) => {
                let receiver = field.map_or(receiver, |field| field_of(receiver, field, inner.owner));
                Referent::Nested(inner, receiver)
            }
            Member::Callable(routine) => Referent::Callable(Rc::clone(instance), receiver, routine),
            Member::Target => Referent::Target,
            Member::Undefined => Referent::Undefined(name),
        })
    }

    fn known(&self, referent: Referent) -> Outcome<Expr> {
        match referent {
            Referent::Known(value) => Ok(value),
            Referent::Undefined(name) => self.fail(format!("`{name}` is not defined here")),
            Referent::CellField(_, _, name, _) => {
                self.fail(format!("the cell `{0}` is read as `{0}[slot]`", name.as_str()))
            }
            Referent::Callable(.., routine) => self.fail(format!("`{}` must be called", routine.written)),
            Referent::Nested(..) | Referent::Target => self.fail("this has members, and is no value"),
        }
    }

    fn subscript(&self, whole: Term, at: Expr) -> Outcome<Expr> {
        let (instance, receiver, field, ty) = match self.resolve(whole)? {
            Referent::CellField(instance, receiver, field, ty) => (instance, receiver, field, ty),
            whole => {
                let whole = self.known(whole)?;
                return self.elements(whole).and(self.fit(at, int_type())).map(|at| element(whole, at));
            }
        };
        let column = self.cx.frame(&instance, receiver, self.effect);
        if !column.is_keyed()? {
            return self.fit(at, tuple_type([])).map(|_| field_of(receiver, field, ty));
        }
        let at = self.fit(at, int_type())?;
        if self.cx.oracle.is_some() {
            return Ok(element(field_of(receiver, field, array_type(ty)), at));
        }
        let slots = column.known(column.member_of(&instance, receiver, "slots".into())?)?;
        Ok(get_field(element(slots, at), field))
    }

    fn record(&self, fields: List<Named>) -> Outcome<Expr> {
        let mut stored = Vec::new();
        for Named(name, ty) in fields.iter().map(Named::view) {
            let ty = self.ty(ty)?;
            stored.extend((!is_unit_type(ty)).then(|| field_type(Name::numbered(name.as_str(), 1), ty)));
        }
        Ok(type_value(record_type(stored)))
    }

    fn tuple(&self, parts: List<Expr>) -> Outcome<Expr> {
        match parts.iter().map(as_type).collect::<Option<Vec<_>>>() {
            Some(types) if !types.is_empty() => Ok(type_value(tuple_type(types))),
            _ => parts.iter().try_for_each(|part| self.value(part).map(drop)).map(|()| make_tuple(parts)),
        }
    }

    fn part(&self, whole: Expr, at: u32) -> Outcome<Expr> {
        let ty = type_of(self.value(whole)?);
        match ty.view() {
            TupleType(parts) if (at as usize) < parts.len() => Ok(get_part(whole, at)),
            _ => self.fail(format!("{} has no part {at}", self.spelled(ty))),
        }
    }
}
