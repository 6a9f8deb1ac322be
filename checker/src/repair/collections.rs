//! Finding, adding and removing the rows of a collection, however it is computed.

use passmill_ir::any::{self, *};
use passmill_ir::{BinOp, End, Keyword, element_type, type_of};
use rustc_hash::FxHashMap;

use super::repairer::{Done, Repairer};
use super::terms::{Scope, Term};
use crate::domain::Shape;
use passmill_interpreter::Value;

#[derive(Clone)]
pub struct Row {
    pub term: Term,
    /// Without any one of these, the row would not be there.
    reasons: Vec<Reason>,
}

#[derive(Clone)]
enum Reason {
    Element(Term),
    Test(Term),
    /// The value is not in the collection that is subtracted.
    Spared(Term, Term),
}

/// The collection whose elements this one keeps some of, or has in another order.
fn source_of(collection: Expr) -> Option<Expr> {
    match collection.view() {
        Coerce(xs, _) | Sorted(_, xs) | Slice(xs, ..) | Without(xs, _) => Some(xs),
        Prefix(Keyword::Distinct | Keyword::Reversed, xs) => Some(xs),
        _ => None,
    }
}

impl Repairer<'_> {
    pub(super) fn rows(&mut self, xs: &Term) -> Option<Vec<Row>> {
        let (expr, scope) = match self.resolve(xs, false) {
            None => return self.value(xs)?.elements().is_empty().then(Vec::new),
            Some(Term::Code(expr, scope)) => (expr, scope),
            Some(Term::Stored(path, shape)) => {
                let Shape::Collection { element, .. } = self.domain.shapes[shape] else { return None };
                let length = self.read(&path)?.elements().len();
                self.effort += 2 * length as u64;
                let terms = (0..length).map(|at| Term::inside(&path, at, element));
                return Some(
                    terms.map(|term| Row { reasons: vec![Reason::Element(term.clone())], term }).collect(),
                );
            }
        };
        let mut rows = Vec::new();
        match expr.view() {
            Zero(_) => {}
            Comprehension(clauses) => self.rows_of_clauses(clauses, &scope, &[], &mut rows)?,
            Join(a, b) => rows = [self.rows(&scope.term(a))?, self.rows(&scope.term(b))?].concat(),
            _ => {
                let mut by_value = FxHashMap::<Value, Vec<Row>>::default();
                for mut row in self.rows(&scope.term(source_of(expr)?))?.into_iter().rev() {
                    if let Without(_, gone) = expr.view() {
                        row.reasons.push(Reason::Spared(row.term.clone(), scope.term(gone)));
                    }
                    by_value.entry(self.value(&row.term)?).or_default().push(row);
                }
                rows.extend(
                    self.value(xs)?.elements().iter().filter_map(|value| by_value.get_mut(value)?.pop()),
                );
            }
        }
        Some(rows)
    }

    fn rows_of_clauses(
        &mut self,
        clauses: Rows,
        scope: &Scope,
        reasons: &[Reason],
        rows: &mut Vec<Row>,
    ) -> Done {
        match clauses.view() {
            One(row) => rows.push(Row { term: scope.term(row), reasons: reasons.to_vec() }),
            When(test, rest) if self.value(&scope.term(test))?.is_true() => self.rows_of_clauses(
                rest,
                scope,
                &[reasons, &[Reason::Test(scope.term(test))]].concat(),
                rows,
            )?,
            For(name, source, rest) => {
                for row in self.rows(&scope.term(source))? {
                    self.effort += 4;
                    self.rows_of_clauses(
                        rest,
                        &scope.with(name, row.term),
                        &[reasons, &row.reasons].concat(),
                        rows,
                    )?;
                }
            }
            _ => {}
        }
        (!self.is_spent()).then_some(())
    }

    pub(super) fn remove(&mut self, row: &Row) -> Done {
        // What a repair deletes, another must often build again. So that comes last, more often than not.
        let keeps_elements = !self.random.one_in(3);
        let undo = |this: &mut Self, at: usize, may_delete: bool| match &row.reasons[at] {
            Reason::Element(Term::Stored(path, _)) if may_delete => this.delete(path),
            Reason::Element(_) => None,
            Reason::Test(test) => this.satisfy(test, false),
            Reason::Spared(value, gone) => this.include(value, gone),
        };
        let ways = row.reasons.len();
        let edited = if keeps_elements { self.one_of(ways, |this, at| undo(this, at, false)) } else { None };
        edited.or_else(|| self.one_of(ways, |this, at| undo(this, at, true)))
    }

    /// Some row: one that is there, one that a test kept out, or a new one. If it can, one with the value `like`.
    pub(super) fn witness(&mut self, xs: &Term, like: Option<&Value>) -> Option<Term> {
        let xs = self.resolve(xs, true)?;
        if let Term::Code(expr, scope) = &xs {
            match expr.view() {
                Comprehension(clauses) => {
                    let like = like.map(|value| (value, element_type(type_of(*expr))));
                    return self.reach(clauses, scope.clone(), like, false);
                }
                Join(a, b) => {
                    // What an op adds is on the right, and what goes wrong most often involves that.
                    let side = *self.random.pick(&[a, b, b]);
                    return self.witness(&scope.term(side), like);
                }
                _ => {}
            }
        }
        let rows = self.rows(&xs)?;
        let same = like.and_then(|like| rows.iter().find(|row| self.value(&row.term).as_ref() == Some(like)));
        let old = same.cloned().or_else(|| self.pick(&rows)).map(|row| row.term);
        let keeps = same.is_some() || self.random.rng.usize(..rows.len() + 2) > 0;
        old.clone().filter(|_| keeps).or_else(|| self.grow(&xs, 1).and_then(|mut added| added.pop())).or(old)
    }

    /// Finds an element for each loop and passes each test, to come to a row.
    fn reach(
        &mut self,
        clauses: Rows,
        scope: Scope,
        like: Option<(&Value, Type)>,
        is_new: bool,
    ) -> Option<Term> {
        match clauses.view() {
            One(row) => Some(scope.term(row)),
            When(test, rest) => {
                if is_new {
                    self.satisfy_by_newest(&scope.term(test))
                } else {
                    self.satisfy(&scope.term(test), true)
                }?;
                self.reach(rest, scope, like, is_new)
            }
            For(name, source, rest) => {
                let wanted = like.filter(|(_, ty)| *ty == element_type(type_of(source)));
                let element = self.witness(&scope.term(source), wanted.map(|(value, _)| value))?;
                self.reach(rest, scope.with(name, element), like, is_new)
            }
            _ => None,
        }
    }

    /// Adds that many rows.
    pub(super) fn grow(&mut self, xs: &Term, count: usize) -> Option<Vec<Term>> {
        (count as u64 <= self.most_effort.saturating_sub(self.effort) / 2).then_some(())?;
        let (expr, scope) = match self.resolve(xs, true)? {
            Term::Code(expr, scope) => (expr, scope),
            Term::Stored(path, shape) => {
                let Shape::Collection { element, .. } = self.domain.shapes[shape] else { return None };
                return Some(
                    self.append(&path, element, count)?.map(|at| Term::inside(&path, at, element)).collect(),
                );
            }
        };
        match expr.view() {
            Comprehension(clauses) => self.grow_clauses(clauses, scope, count),
            Join(a, b) => self.grow(&scope.term(a), count).or_else(|| self.grow(&scope.term(b), count)),
            _ => self.grow(&scope.term(source_of(expr)?), count),
        }
    }

    fn grow_clauses(&mut self, clauses: Rows, scope: Scope, count: usize) -> Option<Vec<Term>> {
        match clauses.view() {
            When(test, rest) => {
                self.satisfy(&scope.term(test), true).and_then(|()| self.grow_clauses(rest, scope, count))
            }
            For(name, source, rest) => {
                let has_inner_loop =
                    passmill_framework::exists!(rest, any { stop Expr(_) => false, For(..) => true });
                if has_inner_loop && self.random.one_in(2) {
                    let element = self.witness(&scope.term(source), None)?;
                    return self.grow_clauses(rest, scope.with(name, element), count);
                }
                let added = self.grow(&scope.term(source), count)?;
                added
                    .into_iter()
                    .map(|element| self.reach(rest, scope.with(name, element), None, true))
                    .collect()
            }
            _ => None,
        }
    }

    pub(super) fn resize(&mut self, xs: &Term, length: usize) -> Done {
        let length_now = |this: &mut Self| Some(this.value(xs)?.elements().len());
        if length > length_now(self)? && !self.random.one_in(4) {
            self.witness(xs, None);
        }
        match length.checked_sub(length_now(self)?) {
            Some(0) => Some(()),
            Some(missing) => self.grow(xs, missing).map(drop),
            None => {
                let mut rows = self.rows(xs)?;
                self.random.rng.shuffle(&mut rows);
                let excess = rows.len().saturating_sub(length);
                (rows.iter().filter_map(|row| self.remove(row)).take(excess).count() == excess).then_some(())
            }
        }
    }

    /// Gives a computed collection the elements of `target`.
    pub(super) fn fill(&mut self, xs: &Term, target: &Value) -> Done {
        let (mut missing, mut extra) = (target.elements().to_vec(), Vec::new());
        for row in self.rows(xs)? {
            let value = self.value(&row.term)?;
            self.effort += missing.len() as u64;
            match missing.iter().position(|wanted| *wanted == value) {
                Some(at) => drop(missing.remove(at)),
                None => extra.push(row),
            }
        }
        (missing.len() + extra.len() > 0).then_some(())?;
        extra.iter().try_for_each(|row| self.remove(row))?;
        missing.iter().try_for_each(|value| {
            let row = self.grow(xs, 1)?.pop()?;
            self.steer(&row, value)
        })
    }

    /// A Map's entry for a key.
    pub(super) fn entry(&mut self, map: &Term, key: &Term, edit: bool) -> Option<Term> {
        let (wanted, rows) = (self.value(key)?, self.rows(map)?);
        let has_key = |row: &Row| self.value(&row.term).is_some_and(|entry| entry.parts()[0] == wanted);
        let found = rows.into_iter().find(has_key).map(|row| row.term);
        if !edit || found.is_some() && !self.random.one_in(4) {
            return found;
        }
        let entry = self.witness(map, None)?;
        let its_key = self.part(&entry, 0, false)?;
        self.compare(BinOp::Eq, &its_key, key).map(|()| entry).or(found)
    }

    /// A List's element at an index.
    pub(super) fn element(&mut self, xs: &Term, at: &Term, edit: bool) -> Option<Term> {
        let index = |this: &mut Self| usize::try_from(this.value(at)?.int()).ok();
        if edit
            && index(self).is_none_or(|index| self.value(xs).is_none_or(|xs| index >= xs.elements().len()))
        {
            index(self).map_or_else(|| self.steer(at, &Value::Int(0)), |_| Some(()))?;
            let length = index(self)? + 1;
            if self.value(xs)?.elements().len() < length {
                self.resize(xs, length)?;
            }
        }
        Some(self.rows(xs)?.get(index(self)?)?.term.clone())
    }

    /// The row with the least or greatest key.
    pub(super) fn best(
        &mut self,
        xs: &Term,
        end: End,
        key: impl Fn(&Term) -> Term,
        edit: bool,
    ) -> Option<Term> {
        let rows = self.rows(xs)?;
        if edit && (rows.is_empty() || self.random.one_in(3)) {
            return self.witness(xs, None);
        }
        let keyed = rows.into_iter().map(|row| Some((self.value(&key(&row.term))?, row.term)));
        let order = |a: &(Value, Term), b: &(Value, Term)| {
            if end == End::Least { a.0.cmp(&b.0) } else { b.0.cmp(&a.0) }
        };
        Some(keyed.collect::<Option<Vec<_>>>()?.into_iter().min_by(order)?.1)
    }
}
