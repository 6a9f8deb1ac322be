//! Calls functions, expands macros and iterators, and makes functions.

use std::rc::Rc;

use passmill_framework::{Label, Name};
use passmill_ir::loops::*;
use passmill_ir::{Access, Effect};

use super::model::{
    Code, Frame, Instance, Member, Routine, Signature, Specializer, Stance, Visitor, is_unit, is_unit_type,
    unit,
};
use super::properties::is_dear_to_return;
use super::steps::always_returns;
use crate::template::Outcome;
use crate::template::syntax::{self, RoutineKind, Variable};

/// Code that is made of some values, each with its name.
type Scope<'a> = &'a dyn Fn(&[(Name, Expr)]) -> Outcome<Stmt>;

impl Routine {
    /// That of a macro or an iterator is its caller's.
    pub fn effect(&self) -> Option<Effect> {
        match self.kind {
            RoutineKind::Fn => Some(Effect::Pure),
            RoutineKind::Query => Some(Effect::Reads),
            RoutineKind::Op => Some(Effect::Writes),
            RoutineKind::Macro | RoutineKind::Iterator => None,
        }
    }
}

impl Specializer {
    pub fn signature<'r>(&self, instance: &Rc<Instance>, routine: &'r Routine) -> Outcome<&'r Signature> {
        if let Some(known) = routine.signature.get() {
            return Ok(known);
        }
        let frame = self.static_frame(instance, routine.span);
        let signature = frame.deeper(routine.written, || {
            let parameter = |Variable(name, ty)| match ty {
                None if routine.effect().is_some() => frame.fail(format!("`{name}` needs a type")),
                _ => Ok((name, ty.map(|ty| frame.ty(ty)).transpose()?)),
            };
            if routine.kind != RoutineKind::Iterator
                && routine.results.len() > usize::from(routine.effect().is_some())
            {
                return frame.fail("a function declares at most one result, and a macro none");
            }
            Ok(Signature {
                parameters: routine
                    .variables
                    .iter()
                    .map(Variable::view)
                    .map(parameter)
                    .collect::<Outcome<_>>()?,
                results: routine.results.iter().map(|ty| frame.ty(ty)).collect::<Outcome<_>>()?,
            })
        })?;
        Ok(routine.signature.get_or_init(|| signature))
    }

    /// Gives `scope` some values, of which those from a position on are [`steadied`](Self::steadied).
    pub fn all_steadied(&self, mut named: Vec<(Name, Expr)>, from: usize, scope: Scope) -> Outcome<Stmt> {
        let Some(&(name, value)) = named.get(from) else { return scope(&named) };
        self.steadied(name.as_str(), value, |steady| {
            named[from].1 = steady;
            self.all_steadied(named, from + 1, scope)
        })
    }

    /// The item of a `fn`, a `query` or an `op`.
    pub fn function(&self, instance: &Rc<Instance>, routine: &Routine) -> Outcome<Item> {
        let (signature, effect) =
            (self.signature(instance, routine)?, routine.effect().unwrap_or(Effect::Writes));
        let result = signature.results.first().copied().unwrap_or(tuple_type([]));
        let frame = Frame {
            result: Some(result),
            ..self.frame(instance, var("self".into(), instance.owner), effect)
        };
        frame.span.set(routine.span);
        self.in_function(None, || {
            let mut params =
                Vec::from_iter((effect != Effect::Pure).then(|| param("self".into(), instance.owner)));
            for &(written, ty) in &signature.parameters {
                let stored =
                    ty.filter(|ty| !is_unit_type(*ty)).map(|ty| (self.new_local(written.as_str()), ty));
                params.extend(stored.map(|(name, ty)| param(name, ty)));
                frame
                    .scope
                    .borrow_mut()
                    .push((written, stored.map_or_else(unit, |(name, ty)| var(name, ty))));
            }
            let body = match routine.body.view() {
                syntax::Formula(value) if is_unit_type(result) => {
                    frame.statement(frame.code(value, Stance::Alone)?)?
                }
                syntax::Formula(value) => frame.give(Some(value))?,
                syntax::Procedure(body) => frame.step(body)?,
                syntax::Required => return frame.fail(format!("`{}` has no body", routine.written)),
            };
            if !is_unit_type(result) && !always_returns(body) {
                frame.span.set(routine.span);
                return frame.fail(format!("`{}` may end without a `return`", routine.written));
            }
            let output = if is_unit_type(result) { no_output() } else { returns(result) };
            Ok(function(routine.name, routine.doc, Access::Private, effect, params, output, body))
        })
    }
}

impl Frame<'_> {
    pub fn routine(&self, name: &str) -> Outcome<Rc<Routine>> {
        match self.member(name.into())? {
            Member::Callable(routine) => Ok(routine),
            _ => self.fail(format!("`{}` has no `{name}` to call here", self.instance.template.name)),
        }
    }

    /// Calls a member of this frame's own instance.
    pub fn invoke(&self, name: &str, arguments: &[Expr], stance: Stance) -> Outcome<Code> {
        self.call(&self.instance, self.receiver, &*self.routine(name)?, arguments, stance)
    }

    /// Likewise, an iterator.
    pub fn each(&self, name: &str, arguments: &[Expr], visit: Visitor) -> Outcome<Stmt> {
        self.iterate(&self.instance, self.receiver, &*self.routine(name)?, arguments, visit)
    }

    /// Each parameter's name and argument. Those of the type `()` at the end need no parameter.
    fn matched(
        &self,
        routine: &Routine,
        signature: &Signature,
        arguments: &[Expr],
    ) -> Outcome<Vec<(Name, Expr)>> {
        let count = signature.parameters.len();
        if arguments.len() < count || !arguments[count..].iter().all(|extra| is_unit(*extra)) {
            return self.fail(format!(
                "`{}` takes {count} arguments, not {}",
                routine.written,
                arguments.len()
            ));
        }
        let fitted = |(&(name, ty), &value): (&(Name, Option<Type>), &Expr)| {
            Ok((name, ty.map_or(Ok(value), |ty| self.fit(value, ty))?))
        };
        signature.parameters.iter().zip(arguments).map(fitted).collect()
    }

    /// Does `work` in the scope of a routine's body. An error there also says where it was used.
    fn expand<T>(
        &self,
        inner: Frame,
        routine: &Routine,
        named: &[(Name, Expr)],
        work: impl FnOnce(&Frame) -> Outcome<T>,
    ) -> Outcome<T> {
        inner.span.set(routine.span);
        inner.scope.borrow_mut().extend(named);
        self.deeper(routine.written, || work(&inner)).map_err(|mut errors| {
            let used = Label { span: self.span.get(), text: format!("`{}` is used here", routine.written) };
            errors.iter_mut().for_each(|error| error.labels.push(used.clone()));
            errors
        })
    }

    pub fn call(
        &self,
        instance: &Rc<Instance>,
        receiver: Expr,
        routine: &Routine,
        arguments: &[Expr],
        stance: Stance,
    ) -> Outcome<Code> {
        let (signature, name) = (self.cx.signature(instance, routine)?, routine.written);
        let named = self.matched(routine, signature, arguments)?;
        let result = signature.results.first().copied().unwrap_or(tuple_type([]));
        let inner = || self.cx.frame(instance, receiver, self.effect);
        match (routine.kind, routine.body.view()) {
            (RoutineKind::Iterator, _) => self.fail(format!("the iterator `{name}` is used by `for`")),
            (RoutineKind::Op, _) if self.effect != Effect::Writes => {
                self.fail(format!("only an `op` can call the op `{name}`"))
            }
            (RoutineKind::Op, _) if stance == Stance::Within => self.fail(format!(
                "the op `{name}` must be all of a statement, or of what is named, assigned or returned"
            )),
            (RoutineKind::Query, _) if self.effect == Effect::Pure => {
                self.fail(format!("only a `query` or an `op` can call `{name}`"))
            }
            (RoutineKind::Macro, syntax::Formula(value)) => {
                let stance = if stance == Stance::Forwarded { Stance::Alone } else { stance };
                self.expand(inner(), routine, &named, |inner| inner.code(value, stance))
            }
            (RoutineKind::Macro, syntax::Procedure(body)) => {
                self.expand(inner(), routine, &named, |inner| inner.step(body)).map(Code::Statement)
            }
            (RoutineKind::Query, syntax::Formula(value))
                if self.cx.oracle.is_none()
                    && (stance == Stance::Forwarded || is_dear_to_return(self.cx.target, result)) =>
            {
                self.expand(inner(), routine, &named, |inner| inner.fit(inner.term(value)?, result))
                    .map(Code::Value)
            }
            (kind, _) => {
                let stored = named.iter().map(|(_, value)| *value).filter(|value| !is_unit(*value));
                let call = invoke(
                    routine.name,
                    (kind != RoutineKind::Fn).then_some(receiver).into_iter().chain(stored),
                    result,
                );
                Ok(if kind == RoutineKind::Op { Code::Action(call) } else { Code::Value(call) })
            }
        }
    }

    pub fn iterate(
        &self,
        instance: &Rc<Instance>,
        receiver: Expr,
        routine: &Routine,
        arguments: &[Expr],
        visit: Visitor,
    ) -> Outcome<Stmt> {
        let signature = self.cx.signature(instance, routine)?;
        self.cx.all_steadied(self.matched(routine, signature, arguments)?, 0, &|named| match (
            routine.kind,
            routine.body.view(),
        ) {
            (RoutineKind::Iterator, syntax::Procedure(body)) => {
                let inner = Frame {
                    visitor: Some((&signature.results, visit)),
                    ..self.cx.frame(instance, receiver, self.effect)
                };
                self.expand(inner, routine, named, |inner| inner.step(body))
            }
            // An interface's stands for any that yields any number of times.
            (RoutineKind::Iterator, syntax::Required) => {
                let any = |&ty: &Type| if is_unit_type(ty) { unit() } else { var("yielded".into(), ty) };
                Ok(while_(
                    var("more".into(), bool_type()),
                    visit(&Vec::from_iter(signature.results.iter().map(any)))?,
                ))
            }
            _ => self.fail(format!("`{}` must be an iterator with a block", routine.written)),
        })
    }
}
