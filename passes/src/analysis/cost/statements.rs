//! What a statement costs.

use passmill_framework::origin::Origin;
use passmill_framework::{Name, collect, exists, forall};
use passmill_ir::indexed::{self, *};
use passmill_ir::type_of;

use super::amortized::{is_compaction, is_removed_later, removes_each};
use super::amount::{Amount, Unit};
use super::meter::{Meter, Size, Value, Want};
use super::scan::Cause;
use super::values::{is_collection, shows};

impl Meter<'_> {
    pub(super) fn statement(&mut self, stmt: Stmt) -> Amount {
        match stmt.view() {
            Block(stmts) => stmts.iter().fold(Amount::CONSTANT, |work, stmt| work + self.statement(stmt)),
            Labelled(_, body) | Returning(_, body) => self.statement(body),
            If(test, body, _) if is_compaction(test, body) => Amount::CONSTANT,
            If(test, yes, no) => {
                self.value(test, Want::Value).work + self.statement(yes) + self.statement(no)
            }
            Bind(name, bound, scope) | Declare(name, bound, scope) => {
                let want = match stmt.view() {
                    Bind(..) if is_removed_later(name, bound, scope) => Want::Each(Unit::Removed),
                    Bind(..)
                        if self.repeats == Amount::CONSTANT
                            && is_returned(var(name, type_of(bound)), scope) =>
                    {
                        Want::ANSWER
                    }
                    _ => Want::Value,
                };
                let Value { work, size } = self.copy(bound, want);
                work + self.with(self.named(name, bound, size), |meter| meter.statement(scope))
            }
            Return(Some(answer)) => self.value(answer, Want::ANSWER).work,
            ForEach(name, source, body) => self.for_each(name, source, body),
            While(test, body) => {
                let rounds = Amount::each(Unit::Round);
                let each = self.repeating(&rounds, body, |meter| {
                    meter.value(test, Want::Value).work + meter.statement(body)
                });
                rounds.rounds(None, &each)
            }
            Assign(lvalue, value) => {
                let Value { work, size } = self.copy(value, Want::Value);
                self.grow(lvalue, size);
                work + self.value(lvalue, Want::Value).work
            }
            Insert(list, element) | InsertFront(list, element) => {
                let Value { work, size } = self.value(element, Want::Value);
                self.grow(list, Size { inner: size.length + size.inner, ..Size::default() });
                work + self.edit(stmt, list)
            }
            Delete(list, element) => self.value(element, Want::Value).work + self.edit(stmt, list),
            DeleteFront(list) | DeleteBack(list) => self.edit(stmt, list),
            _ => self.operands(stmt) + Amount::log_if(exists!(stmt, indexed { Shift(..) => true })),
        }
    }

    /// A value that is to be kept, so that a stored collection is copied.
    fn copy(&mut self, value: Expr, want: Want) -> Value {
        match value.view() {
            Var(..) => self.value(value, want),
            _ if is_collection(value) => self.whole(value, value, want, Cause::Copy),
            _ => self.value(value, want),
        }
    }

    /// A removal by value searches. Only a state List has room at its front.
    fn edit(&mut self, stmt: Stmt, list: Expr) -> Amount {
        let Value { work, size } = self.value(list, Want::Value);
        let moves_all = match stmt.view() {
            InsertFront(..) | DeleteFront(_) => !matches!(list.view(), StateVar(..)),
            other => matches!(other, Delete(..)),
        };
        if !moves_all {
            return work;
        }
        self.note_scan(&size, Cause::Compare, Origin::of(stmt));
        work + size.length
    }

    fn for_each(&mut self, name: Name, source: Expr, body: Stmt) -> Amount {
        let scans = self.scans.len();
        let mut rows = self.stream(source, Want::Value);
        let element = self.element_of(name, source, &rows.size);
        if rows.size.length.is_linear() && removes_each(name, source, body) {
            rows.size.length = Amount::each(Unit::Removed);
        } else if self.scans.len() == scans {
            self.note_scan(&rows.size, Cause::Loop, Origin::of(source));
        }
        let each = self
            .repeating(&rows.size.length, body, |meter| meter.with(element, |meter| meter.statement(body)));
        rows.setup + rows.size.length.rounds(Some(name), &(rows.per_row + each))
    }

    /// Measures a loop's body. The variables that it writes are taken to be as long as the rounds could make them.
    fn repeating(
        &mut self,
        rounds: &Amount,
        body: Stmt,
        measure: impl FnOnce(&mut Self) -> Amount,
    ) -> Amount {
        let outer = self.repeats.clone();
        self.repeats = outer.clone() * rounds.clone();
        let written = collect!(body, indexed { Assign(lvalue, _) | Insert(lvalue, _) | InsertFront(lvalue, _) => lvalue });
        written.into_iter().for_each(|lvalue| self.grow(lvalue, Size::default()));
        let work = measure(self);
        self.repeats = outer;
        work
    }

    /// Notes that a variable gains so much, each time that the statement at hand runs.
    fn grow(&mut self, lvalue: Expr, by: Size) {
        match lvalue.view() {
            GetField(whole, _) | GetPart(whole, _) => self.grow(whole, by),
            Index(whole, _) | Element(whole, _) => {
                self.grow(
                    whole,
                    Size { inner: self.repeats.clone() * by.length + by.inner, ..Size::default() },
                );
            }
            Var(name, _) if let Some(variable) = self.variables.iter_mut().rfind(|it| it.name == name) => {
                let added =
                    if variable.size.length.covers(&by.length) { Amount::CONSTANT } else { by.length };
                variable.size = variable.size.clone().or(Size { length: self.repeats.clone() * added, ..by });
            }
            _ => {}
        }
    }
}

/// Whether the statement gives a result, and each that it can give holds the variable.
fn is_returned(variable: Expr, scope: Stmt) -> bool {
    let last = |stmt: Stmt| match stmt.view() {
        Block(stmts) => stmts.iter().next_back(),
        _ => Some(stmt),
    };
    last(scope).is_some_and(|last| matches!(last.view(), Return(Some(_))))
        && forall!(scope, indexed { Return(Some(answer)) => shows(answer, variable) })
}
