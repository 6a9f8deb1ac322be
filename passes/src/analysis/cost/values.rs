//! What an expression costs, and how large its collections are.

use passmill_framework::origin::Origin;
use passmill_framework::{Branch, Name, cases, collect, exists};
use passmill_ir::indexed::{self, *};
use passmill_ir::{Kind, given_parts, is_size, type_of};

use super::amount::{Amount, Unit};
use super::meter::{Meter, Place, Size, Stream, Value, Variable, Want};
use super::scan::Cause;

pub fn is_collection(expr: Expr) -> bool {
    matches!(type_of(expr).view(), CollectionType(..))
}

fn holds_collection(expr: Expr) -> bool {
    exists!(type_of(expr), indexed { CollectionType(..) => true })
}

/// Whether a value has all the collections of a variable in it.
pub fn shows(value: Expr, variable: Expr) -> bool {
    let has_parts = || {
        passmill_ir::direct_parts(variable)
            .is_some_and(|parts| parts.into_iter().all(|part| !holds_collection(part) || shows(value, part)))
    };
    value == variable
        || given_parts(value)
            .is_some_and(|parts| parts.into_iter().any(|part| shows(part, variable)) || has_parts())
}

impl Meter<'_> {
    pub(super) fn value(&mut self, expr: Expr, want: Want) -> Value {
        let mut value = self.computed(expr, want);
        if !holds_collection(expr) {
            value.size = Size::default();
        } else if want == Want::ANSWER
            && !value.work.covers(&(value.size.length.clone() + value.size.inner.clone()))
        {
            value.work = value.work + Amount::each(Unit::Output);
        }
        value
    }

    fn computed(&mut self, expr: Expr, want: Want) -> Value {
        let sized = |size| Value { work: Amount::CONSTANT, size };
        match expr.view() {
            Var(name, _) => sized(self.variable(name).map_or_else(
                || Size {
                    length: Amount::each(Unit::Element(name)),
                    inner: Amount::each(Unit::Element(name)),
                    place: Place::Call,
                },
                |variable| variable.size.clone(),
            )),
            StateVar(name, ty) => {
                let is_list = matches!(ty.view(), CollectionType(Kind::List, _));
                sized(Size::stored(
                    Amount::rows(1),
                    if is_list { Place::List(name) } else { Place::State(vec![name]) },
                ))
            }
            Deref(..) => {
                Value { work: self.operands(expr), size: Size::stored(Amount::rows(1), Place::Inside) }
            }
            GetField(whole, _) | GetPart(whole, _) => self.value(whole, Want::Value),
            MakeTuple(_) | MakeRecord(_) => self.all(given_parts(expr).unwrap_or_default(), want.of_parts()),
            Cond(test, yes, no) => {
                let (test, both) = (self.value(test, Want::Value), self.all([yes, no], want));
                Value { work: test.work + both.work, ..both }
            }
            Require(test, _, body) => {
                let (test, body) = (self.value(test, Want::Value), self.value(body, want));
                Value { work: test.work + body.work, ..body }
            }
            Let(name, bound, body) => {
                let is_shown = shows(body, var(name, type_of(bound)));
                let Value { work, size } =
                    self.value(bound, if is_shown { want.of_parts() } else { Want::Value });
                let body = self.with(self.named(name, bound, size), |meter| meter.value(body, want));
                Value { work: work + body.work, ..body }
            }
            Call(name, arguments, _) => self.call(name, arguments.to_vec(), want),

            Sum(rows) => {
                self.gather(expr, Want::Value, why_summed(rows), |meter| meter.rows(rows, Want::Total))
            }
            Best(_, rows) => {
                let all = self.gather(expr, Want::Value, Cause::Best, |meter| meter.rows(rows, Want::Value));
                Value { work: all.work, size: all.size.element() }
            }
            Exists(rows) | First(rows) => first_of(self.rows(rows, want.of_parts())),
            Index(list, at) | Element(list, at) => {
                let work = self.value(at, Want::Value).work;
                first_of(self.sliced(expr, list, Some(at)).after(work))
            }
            Collect(..) | Members(..) | Walk(..) | Slice(..) => {
                self.gather(expr, want, Cause::Copy, |meter| meter.stream(expr, want))
            }
            Reversed(list) | LastByKey(list, _) => self.whole(expr, list, want, Cause::Copy),
            Distinct(_, rows) => {
                self.gather(expr, Want::Value, Cause::Distinct, |meter| meter.rows(rows, Want::Value))
            }
            Sorted(ascending, list) => {
                let (ascending, all) =
                    (self.value(ascending, Want::Value), self.whole(expr, list, want, Cause::Sort));
                sorted(Value { work: ascending.work + all.work, ..all })
            }
            SortedRows(_, rows) => {
                sorted(self.gather(expr, want, Cause::Sort, |meter| meter.rows(rows, Want::Value)))
            }
            Without(left, right) => self.compare(expr, left, right),
            Binary(op, left, right) if op.is_comparison() && is_collection(left) => {
                self.compare(expr, left, right)
            }
            Reach(name, starts, next) => self.reach(name, starts, next),

            Between(..) => {
                Value { work: self.operands(expr) + Amount::log_if(!is_size(expr)), ..Value::default() }
            }
            Nth(..) | Peak(..) => {
                Value { work: self.operands(expr) + Amount::log_if(true), size: in_a_row() }
            }
            Only(..) | Extreme(..) => Value { work: self.operands(expr), size: in_a_row() },
            Contains(cell, _) => {
                Value { work: self.operands(expr) + self.search_for(cell), ..Value::default() }
            }
            _ => self.all(operands_of(expr), Want::Value),
        }
    }

    fn all(&mut self, parts: impl IntoIterator<Item = Expr>, want: Want) -> Value {
        parts.into_iter().fold(Value::default(), |all, part| {
            let part = self.value(part, want);
            Value { work: all.work + part.work, size: all.size.or(part.size) }
        })
    }

    /// What the outermost expressions inside a node cost.
    pub(super) fn operands(&mut self, node: impl Branch<Lang = Lang>) -> Amount {
        self.all(operands_of(node), Want::Value).work
    }

    /// What it costs to find the group of a cell, beside its keys. A walk, or an end of the index, is already there.
    pub(super) fn search_for(&self, cell: Cell) -> Amount {
        let Cell(_, column, keys) = cell.view();
        let is_at_end = keys.iter().any(|key| matches!(key.view(), Extreme(..)));
        Amount::log_if(self.declarations.is_ranked(column) && !is_at_end && self.entry_of(cell).is_none())
    }

    fn call(&mut self, name: Name, arguments: Vec<Expr>, want: Want) -> Value {
        let Some(&(params, body)) = self.declarations.private.get(&name) else {
            return Value { work: Amount::rows(1), size: in_a_row() };
        };
        let (mut work, mut variables) = (Amount::CONSTANT, Vec::new());
        for (Param(name, _), argument) in params.iter().map(Param::view).zip(arguments) {
            let value = self.value(argument, Want::Value);
            work = work + value.work;
            variables.push(self.named(name, argument, value.size));
        }
        let depth = self.variables.len();
        self.variables.extend(variables);
        let answer = self.value(body, want);
        self.variables.truncate(depth);
        Value { work: work + answer.work, ..answer }
    }

    /// All of a collection, for an operation.
    pub(super) fn whole(&mut self, operation: Expr, collection: Expr, want: Want, cause: Cause) -> Value {
        self.gather(operation, want, cause, |meter| meter.stream(collection, want))
    }

    /// Takes every row of a stream. That is a scan with this cause, unless the stream has one of its own.
    fn gather(
        &mut self,
        operation: Expr,
        want: Want,
        cause: Cause,
        rows: impl FnOnce(&mut Self) -> Stream,
    ) -> Value {
        let scans = self.scans.len();
        let Stream { setup, per_row, mut size, .. } = rows(self);
        let worst = size.length.rounds(None, &per_row);
        match want {
            Want::Each(unit)
                if size.length != Amount::CONSTANT && !per_row.is_linear() && !setup.covers(&worst) =>
            {
                size.length = Amount::each(unit);
            }
            // The conditions of rows that no index has in order are not to blame.
            _ if cause == Cause::Sort && size.place != Place::Call => {
                let tests = self.scans.split_off(scans);
                self.note_scan(&size, cause, Origin::of(operation));
                self.scans.extend(tests.into_iter().filter(|scan| scan.cause != Cause::Untracked));
            }
            _ if self.scans.len() == scans => self.note_scan(&size, cause, Origin::of(operation)),
            _ => {}
        }
        Value { work: setup + size.length.rounds(None, &per_row), size: Size { place: Place::Call, ..size } }
    }

    fn compare(&mut self, operation: Expr, left: Expr, right: Expr) -> Value {
        let [left, right] =
            [left, right].map(|side| self.whole(operation, side, Want::Value, Cause::Compare));
        Value { work: left.work + right.work, ..left }
    }

    fn reach(&mut self, name: Name, starts: Expr, next: Expr) -> Value {
        let (steps, starts) = (Amount::each(Unit::Step), self.value(starts, Want::Value));
        let element = Variable { name, size: in_a_row(), reads: Default::default(), source: None };
        let next = self.with(element, |meter| meter.stream(next, Want::Value));
        let work = starts.work + steps.rounds(None, &(next.setup + next.per_row));
        Value { work, size: Size { length: steps, inner: Amount::rows(1), place: Place::Call } }
    }
}

fn operands_of<B: Branch<Lang = Lang>>(node: B) -> Vec<Expr> {
    collect!(node, indexed { stop Expr(operand) if operand.raw() != node.raw() => operand })
}

/// The size of a value that comes from one row of state.
fn in_a_row() -> Size {
    Size::stored(Amount::rows(1), Place::Inside)
}

fn first_of(rows: Stream) -> Value {
    Value { work: rows.setup + rows.per_row, size: rows.size.element() }
}

fn sorted(all: Value) -> Value {
    let is_long = all.size.length != Amount::CONSTANT;
    Value { work: all.work + all.size.length.clone() * Amount::log_if(is_long), ..all }
}

fn why_summed(rows: Rows) -> Cause {
    cases!(rows, indexed {
        For(name, Slice(StateVar(..), ..), One(Var(name, IntType | LongType))) => Cause::PlainList,
        _ => Cause::Sum,
    })
}
