//! Statements as terms. Both arms of an `if` run, and each write takes effect only on its `path`.

use passmill_framework::{List, Name};
use passmill_ir::typed::*;
use passmill_ir::{Kind, Mutation, is_map, type_of};

use super::collections::{filled, presence};
use super::evaluate::{Evaluator, field_position};
use super::script::{FALSE, Script, Term};
use super::symbolic::Slot;
use super::symbolic::Symbolic::{self, Collection, Parts};
use crate::syntax::op_parts;

type Change<'a> = &'a dyn Fn(&Symbolic) -> Symbolic;

impl Evaluator<'_> {
    /// Gives the condition under which control reaches the statement's end.
    pub fn execute(&mut self, statement: Stmt, path: Term) -> Term {
        let s = self.script;
        match statement.view() {
            _ if s.is_full() => {}
            StmtAt(_, same) | Returning(_, same) => return self.execute(same, path),
            Block(statements) => {
                return statements.iter().fold(path, |path, statement| self.execute(statement, path));
            }
            Bind(name, value, body) => {
                let value = self.value(value, path);
                return self.with(name, value, |inner| inner.execute(body, path));
            }
            If(test, yes, no) => {
                let test = self.value(test, path).term();
                let paths = [s.and([path, test]), s.and([path, s.not(test)])];
                let ends = [self.execute(yes, paths[0]), self.execute(no, paths[1])];
                return if ends == paths { path } else { s.or(ends) };
            }
            ForEach(name, xs, body) => {
                let slots = self.slots_for(xs, collection_type(Kind::List, int_type()), path);
                return self.in_loop(|this| {
                    slots.iter().fold(path, |path, slot| {
                        let end = this.with(name, slot.element.clone(), |inner| {
                            inner.round(body, s.and([path, slot.present]))
                        });
                        s.or([end, s.and([path, s.not(slot.present)])])
                    })
                });
            }
            While(test, body) => {
                return self.in_loop(|this| {
                    let round = if_(test, body, break_());
                    let going_on = (0..this.rounds).fold(path, |path, _| this.round(round, path));
                    let holds = this.value(test, going_on).term();
                    this.unfinished.push(s.and([going_on, holds]));
                    s.and([going_on, s.not(holds)])
                });
            }
            Break | Continue => {
                if let Break = statement.view() { &mut self.breaks } else { &mut self.continues }.push(path);
                return FALSE;
            }
            Return(value) => {
                let value = value.map(|value| self.value(value, path));
                self.result =
                    value.map(|value| s.choose(path, &value, self.result.as_ref().unwrap_or(&value)));
                return FALSE;
            }
            Perform(call) => _ = self.value(call, path),
            Assign(lvalue, value) => {
                let value = self.value(value, path);
                self.write(lvalue, path, &|_| value.clone());
            }
            Mutate(Mutation::AddAll, lvalue, Some(added)) => {
                let added = self.slots_for(added, type_of(lvalue), path);
                self.write(lvalue, path, &|xs| s.join(xs, &added));
            }
            Mutate(mutation, lvalue, operand) => {
                let operand = operand.map_or(Parts(Vec::new()), |operand| self.value(operand, path));
                self.write(lvalue, path, &|xs| s.mutate(mutation, is_map(lvalue), xs, &operand));
            }
        }
        path
    }

    /// `rounds` gives the condition under which a loop runs out. This adds those of its `break`s.
    fn in_loop(&mut self, rounds: impl FnOnce(&mut Self) -> Term) -> Term {
        let outer = std::mem::take(&mut self.breaks);
        let end = rounds(self);
        self.script.or(std::mem::replace(&mut self.breaks, outer).into_iter().chain([end]))
    }

    fn round(&mut self, body: Stmt, path: Term) -> Term {
        let outer = std::mem::take(&mut self.continues);
        let end = self.execute(body, path);
        self.script.or(std::mem::replace(&mut self.continues, outer).into_iter().chain([end]))
    }

    pub fn call_op(&mut self, name: Name, arguments: List<Expr>, ty: Type, path: Term) -> Symbolic {
        let (parameters, assumptions, body) = op_parts(self.problem.queries[&name]);
        let locals = parameters.into_iter().zip(self.values(arguments, path)).collect();
        let (outer, result) = (std::mem::replace(&mut self.locals, locals), self.result.take());
        for holds in assumptions {
            let holds = self.value(holds, path).term();
            self.require(holds, path);
        }
        self.execute(body, path);
        self.locals = outer;
        std::mem::replace(&mut self.result, result).unwrap_or_else(|| self.script.default_of(ty))
    }

    fn write(&mut self, lvalue: Expr, path: Term, change: Change<'_>) {
        let s = self.script;
        let in_part = |at: usize, whole: &Symbolic| {
            let mut parts = whole.parts().to_vec();
            parts[at] = change(&parts[at]);
            Parts(parts)
        };
        match lvalue.view() {
            At(_, same) => self.write(same, path, change),
            GetPart(whole, at) => self.write(whole, path, &|old| in_part(at as usize, old)),
            GetField(whole, name) => {
                self.write(whole, path, &|old| in_part(field_position(whole, name), old))
            }
            Index(whole, at) => {
                let at = self.value(at, path);
                self.write(whole, path, &|xs| s.change_at(is_map(whole), xs, &at, type_of(lvalue), change));
            }
            Deref(handle, ty) => {
                let (handle_type, handle) = (type_of(handle), self.value(handle, path).term());
                let old = self.val((handle_type, handle), ty);
                self.writes.push((handle_type, handle, s.choose(path, &change(&old), &old)));
            }
            _ => {
                let variable = self.variable(lvalue);
                *variable = s.choose(path, &change(variable), variable);
            }
        }
    }
}

impl Script {
    fn mutate(&self, mutation: Mutation, is_map: bool, xs: &Symbolic, operand: &Symbolic) -> Symbolic {
        let (slots, one) = (xs.slots(), [filled(operand.clone())]);
        let vacated = |tests: Vec<Term>| Collection(xs.kind(), self.vacate(slots, tests));
        match mutation {
            Mutation::Add | Mutation::AddBack => self.join(xs, &one),
            Mutation::AddAll => self.join(xs, operand.slots()),
            Mutation::AddFront => Collection(xs.kind(), [&one, slots].concat()),
            Mutation::Remove if is_map => vacated(self.has_key(slots, operand)),
            Mutation::Remove => self.without(xs, &one),
            Mutation::RemoveAll => self.without(xs, operand.slots()),
            Mutation::RemoveFront => vacated(self.first_of(presence(slots))),
            Mutation::RemoveBack => vacated(
                self.first_of(slots.iter().rev().map(|slot| slot.present)).into_iter().rev().collect(),
            ),
        }
    }

    /// Changes `xs[at]`, which is of the type `ty`. A Map gains the entry if it lacks it.
    fn change_at(
        &self,
        is_map: bool,
        xs: &Symbolic,
        at: &Symbolic,
        ty: Type,
        change: Change<'_>,
    ) -> Symbolic {
        let (old, chosen) = self.index(is_map, xs, at, ty);
        if is_map {
            let entry = filled(Parts(vec![at.clone(), change(&old)]));
            return Collection(Kind::Set, [self.vacate(xs.slots(), chosen), vec![entry]].concat());
        }
        let new = change(&old);
        let changed = |(slot, chosen): (&Slot, Term)| Slot {
            element: self.choose(chosen, &new, &slot.element),
            ..*slot
        };
        Collection(xs.kind(), xs.slots().iter().zip(chosen).map(changed).collect())
    }
}
