//! The value of a term, and where it is stored.

use passmill_framework::{Name, free_names};
use passmill_interpreter::Value;
use passmill_ir::any::*;
use passmill_ir::{End, Keyword, field_position, given_parts, is_map, type_of, typed};
use smallvec::{SmallVec, smallvec};

use super::repairer::Repairer;
use super::terms::{Binding, Term};
use crate::domain::{Shape, ShapeId};

/// What evaluating a term costs, beside the fuel that it burns.
const OVERHEAD: u64 = 3;

impl Repairer<'_> {
    /// None, if it faults or the effort is spent.
    pub(super) fn value(&mut self, term: &Term) -> Option<Value> {
        let (expr, scope) = match term {
            Term::Stored(path, _) => return self.read(path).cloned(),
            Term::Code(expr, scope) => (*expr, scope),
        };
        let program = self.program;
        let (names, _) = self.routines.entry(expr).or_insert_with(|| {
            let names: Vec<Name> = free_names(expr).into_iter().collect();
            let routine = program.expression(&names, expr);
            (names, routine)
        });
        let names: SmallVec<[Name; 4]> = names[..].into();
        let arguments = names.iter().map(|name| self.value_of(scope.find(*name)?));
        let arguments = arguments.collect::<Option<SmallVec<[Value; 4]>>>()?;
        let fuel = self.most_effort.checked_sub(self.effort)?;
        self.machine.fuel = fuel;
        self.lend_world();
        let value = self.machine.run(&self.routines[&expr].1, &arguments);
        self.lend_world();
        self.effort += OVERHEAD + fuel - self.machine.fuel;
        value.ok()
    }

    /// Gives the world to the machine, or takes it back. A copy would make each later edit copy its collection.
    fn lend_world(&mut self) {
        std::mem::swap(&mut self.machine.state, &mut self.world.inputs);
        std::mem::swap(&mut self.machine.heap, &mut self.world.heap);
    }

    fn value_of(&mut self, binding: &Binding) -> Option<Value> {
        if let Term::Stored(..) = binding.term {
            return self.value(&binding.term);
        }
        let known = binding.known.take().filter(|(version, _)| *version == self.edits.version);
        let value = known.map(|(_, value)| value).or_else(|| self.value(&binding.term))?;
        binding.known.replace(Some((self.edits.version, value.clone())));
        Some(value)
    }

    /// Looks through what only selects a value, to where that is stored or computed. With `edit` it may
    /// switch to the other arm of a condition, and adds an element that is missing.
    pub(super) fn resolve(&mut self, term: &Term, edit: bool) -> Option<Term> {
        let Term::Code(expr, scope) = term else { return Some(term.clone()) };
        let next = match expr.view() {
            Var(name, _) => scope.find(name)?.term.clone(),
            StateVar(name, _) => Term::input(self.state.iter().position(|it| *it == name)?, self.domain),
            Let(name, value, body) => Term::Code(body, scope.with(name, scope.term(value))),
            Deref(handle, ty) => {
                let handle = Some(self.value(&scope.term(handle))?.handle()).filter(|handle| *handle > 0)?;
                let shape = self.domain.shapes.get_index_of(&typed::of(ty))?;
                Term::Stored(smallvec![self.world.inputs.len() + handle], shape)
            }
            GetField(whole, name) => self.part(&scope.term(whole), field_position(whole, name)?, edit)?,
            GetPart(whole, at) => self.part(&scope.term(whole), at as usize, edit)?,
            Cond(test, yes, no) => {
                let holds = self.value(&scope.term(test))?.is_true();
                // A write shows in the first arm.
                let switches = edit && self.random.one_in(if holds { 8 } else { 2 });
                let switched = switches && self.satisfy(&scope.term(test), !holds).is_some();
                scope.term(if holds != switched { yes } else { no })
            }
            Index(map, key) if is_map(map) => {
                let entry = self.entry(&scope.term(map), &scope.term(key), edit)?;
                self.part(&entry, 1, edit)?
            }
            Index(xs, at) => self.element(&scope.term(xs), &scope.term(at), edit)?,
            Prefix(keyword @ (Keyword::The | Keyword::Min | Keyword::Max), xs) => {
                let end = if keyword == Keyword::Max { End::Greatest } else { End::Least };
                self.best(&scope.term(xs), end, Term::clone, edit)?
            }
            ArgBest(end, name, xs, key) => {
                self.best(&scope.term(xs), end, |row| Term::Code(key, scope.with(name, row.clone())), edit)?
            }
            _ => return Some(term.clone()),
        };
        self.resolve(&next, edit)
    }

    pub(super) fn part(&mut self, whole: &Term, at: usize, edit: bool) -> Option<Term> {
        match self.resolve(whole, edit)? {
            Term::Stored(path, shape) => {
                let Shape::Parts(parts) = &self.domain.shapes[shape] else { return None };
                Some(Term::inside(&path, at, parts.get(at)?.0))
            }
            Term::Code(made, scope) => Some(Term::Code(*given_parts(made)?.get(at)?, scope)),
        }
    }

    pub(super) fn shape_of(&self, term: &Term) -> Option<ShapeId> {
        match term {
            Term::Stored(_, shape) => Some(*shape),
            Term::Code(expr, _) => self.domain.shapes.get_index_of(&typed::of(type_of(*expr))),
        }
    }
}
