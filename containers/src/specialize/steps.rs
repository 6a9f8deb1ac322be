//! Specializes statements.

use passmill_framework::{List, Name, try_rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::{Effect, type_of};

use super::model::{Code, Frame, Stance, is_unit, is_unit_type};
use super::terms::Referent;
use crate::template::Outcome;
use crate::template::syntax::{self, RoutineKind, Step, Term, Variable};

impl Frame<'_> {
    pub(super) fn step(&self, step: Step) -> Outcome<Stmt> {
        try_rewrite!(step, syntax -> loops, Step -> Stmt, Term -> Expr {
            before Term(term) => self.term(term)?,
            before Located(span, inner) => {
                self.span.set(span);
                walk.go(inner)
            }
            // What follows a return may make no sense in this configuration.
            before Steps(all) => {
                let mut has_returned = false;
                block(all.iter().map_while(|step| {
                    (!has_returned).then(|| walk.go(step)).inspect(|made| has_returned = always_returns(*made))
                }))
            }
            before Local(name, is_assignable, value, scope) => self.local(name, is_assignable, value, scope)?,
            before Fork(test, yes, no) => {
                let test = self.fit(walk.go(test), bool_type())?;
                match test.view() {
                    Bool(is_yes) => walk.go(if is_yes { yes } else { no }),
                    _ => if_(test, walk.go(yes), walk.go(no)),
                }
            }
            before Repeat(test, body) => {
                let test = self.fit(walk.go(test), bool_type())?;
                if test == bool(false) { block([]) } else { while_(test, self.loop_body(&[], true, body)?) }
            }
            before Count(written, from, to, body) => {
                let (from, to) = (self.fit(walk.go(from), int_type())?, self.fit(walk.go(to), int_type())?);
                let name = self.cx.new_local(written.as_str());
                for_range(name, from, to, self.loop_body(&[(written, var(name, int_type()))], true, body)?)
            }
            before Visit(variables, source, body) => self.visit(variables, source, body)?,
            before Give(value) => self.give(value)?,
            before Emit(values) => self.emit(values)?,
            before Store(lvalue, value) => self.store(walk.go(lvalue), value)?,
            before Run(call) => self.statement(self.code(call, Stance::Alone)?)?,
            Leave => self.leave()?,
        })
    }

    fn with<T>(&self, names: &[(Name, Expr)], work: impl FnOnce() -> T) -> T {
        let outer = self.scope.borrow().len();
        self.scope.borrow_mut().extend(names);
        let done = work();
        self.scope.borrow_mut().truncate(outer);
        done
    }

    fn loop_body(&self, names: &[(Name, Expr)], can_break: bool, body: Step) -> Outcome<Stmt> {
        let outer = self.can_break.replace(can_break);
        let body = self.with(names, || self.step(body));
        self.can_break.set(outer);
        body
    }

    fn leave(&self) -> Outcome<Stmt> {
        if self.can_break.get() {
            Ok(break_())
        } else {
            self.fail("`break` leaves a `while`, or a `for` over a range")
        }
    }

    fn local(&self, written: Name, is_assignable: bool, value: Term, scope: Step) -> Outcome<Stmt> {
        let value = self.value(self.value_of(self.code(value, Stance::Alone)?)?)?;
        let (ty, rest) = (type_of(value), |value| self.with(&[(written, value)], || self.step(scope)));
        if is_unit_type(ty) && !is_unit(value) {
            return self.fail("this call gives nothing");
        } else if !is_assignable || is_unit(value) {
            return self.cx.steadied(written.as_str(), value, rest);
        }
        let name = self.cx.new_local(written.as_str());
        self.cx.locals.borrow_mut().assignable.push(name);
        Ok(declare(name, value, rest(var(name, ty))?))
    }

    fn visit(&self, variables: List<Variable>, source: Term, body: Step) -> Outcome<Stmt> {
        let names: Vec<Name> = variables.iter().map(Variable::view).map(|Variable(name, _)| name).collect();
        let span = self.span.get();
        if let syntax::Apply(callee, arguments) = source.view()
            && let Referent::Callable(instance, receiver, routine) = self.resolve(callee)?
            && routine.kind == RoutineKind::Iterator
        {
            return self.iterate(&instance, receiver, &routine, &self.terms(arguments)?, &|values| {
                self.span.set(span);
                if values.len() != names.len() {
                    return self.fail(format!("`{}` yields {} values", routine.written, values.len()));
                }
                let named = names.iter().copied().zip(values.iter().copied()).collect();
                self.cx.all_steadied(named, 0, &|named| self.loop_body(named, false, body))
            });
        }
        let (all, &[written]) = (self.term(source)?, &names[..]) else {
            return self.fail("only an iterator yields several values");
        };
        let name = self.cx.new_local(written.as_str());
        Ok(for_each(name, all, self.loop_body(&[(written, var(name, self.elements(all)?))], true, body)?))
    }

    pub(super) fn give(&self, value: Option<Term>) -> Outcome<Stmt> {
        let Some(ty) = self.result else { return self.fail("a macro or an iterator cannot return") };
        match value {
            None if is_unit_type(ty) => Ok(return_(None)),
            None => self.fail(format!("this must return {}", self.spelled(ty))),
            Some(value) if is_unit_type(ty) => {
                Ok(block([self.statement(self.code(value, Stance::Alone)?)?, return_(None)]))
            }
            Some(value) => Ok(return_(Some(self.fit(self.value_of(self.code(value, Stance::Alone)?)?, ty)?))),
        }
    }

    fn emit(&self, values: List<Term>) -> Outcome<Stmt> {
        let Some((types, visit)) = self.visitor else { return self.fail("only an iterator can yield") };
        if values.len() != types.len() {
            return self.fail(format!("this must yield {} values", types.len()));
        }
        visit(
            &values
                .iter()
                .zip(types)
                .map(|(value, ty)| self.fit(self.term(value)?, *ty))
                .collect::<Outcome<Vec<_>>>()?,
        )
    }

    fn store(&self, lvalue: Expr, value: Term) -> Outcome<Stmt> {
        let (lvalue, code) = (self.lvalue(lvalue)?, self.code(value, Stance::Alone)?);
        let assigned = |value| Ok(assign(lvalue, self.fit(value, type_of(lvalue))?));
        match code {
            Code::Action(call) => self.cx.steadied("result", call, assigned),
            _ => assigned(self.value_of(code)?),
        }
    }

    pub(super) fn lvalue(&self, lvalue: Expr) -> Outcome<Expr> {
        match lvalue.view() {
            Element(whole, _) | GetField(whole, _) | GetPart(whole, _) => self.lvalue(whole).map(|_| lvalue),
            Var(name, _) if self.cx.locals.borrow().assignable.contains(&name) => Ok(lvalue),
            FieldOf(..) if self.effect == Effect::Writes => Ok(lvalue),
            FieldOf(..) => self.fail("only an `op` can change a field"),
            _ => self.fail("only a field or a `var` can be changed"),
        }
    }

    pub fn statement(&self, code: Code) -> Outcome<Stmt> {
        match code {
            Code::Statement(stmt) => Ok(stmt),
            Code::Action(call) => Ok(perform(call)),
            Code::Value(value) if is_unit(value) => Ok(block([])),
            Code::Value(_) => self.fail("this has a value, and does nothing"),
        }
    }
}

pub(super) fn always_returns(stmt: Stmt) -> bool {
    match stmt.view() {
        Return(_) => true,
        Block(stmts) => stmts.iter().next_back().is_some_and(always_returns),
        Bind(.., body) | Declare(.., body) => always_returns(body),
        If(_, yes, no) => always_returns(yes) && always_returns(no),
        _ => false,
    }
}
