//! Loops, jumps and calls. Each round of a `while` counts or removes a row before anything else, so it ends.

use std::slice::from_ref;

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, has_none, held_type};

use super::writer::{Callable, Stored, Term, Writer, is_integer, kind_of};

impl Writer {
    /// A statement that steers, if the one drawn fits here.
    pub(super) fn control(&mut self, depth: u32) -> Option<String> {
        Some(match (self.rng.u32(..10), depth.checked_sub(1)) {
            (0..6, None) if self.is_in_loop => {
                format!("if {} {{ {}; }}", self.value(bool_type(), 1), self.pick(&["break", "continue"]))
            }
            (0 | 1, Some(depth)) => {
                let element = if self.chance(70) { self.any_stored().row } else { self.scalar_type() };
                // The body may add to what it walks, which would double it at each call.
                let list = self.list(element, 1);
                self.with_local(element, |this, x| {
                    format!("for {x} in {list}[:4] {{ {} }}", this.loop_body(depth))
                })
            }
            (2 | 3, Some(depth)) => {
                let (round, most) = (Term::new(self.name("x"), int_type()), self.leaf(int_type()));
                self.locals.push(round.clone());
                let also = if self.chance(50) {
                    format!(" and {}", self.value(bool_type(), 1))
                } else {
                    String::new()
                };
                let body = self.loop_body(depth);
                self.locals.pop();
                format!("let {round} = 0; while {round} < min({most}, 3){also} {{ {round} += 1; {body} }}")
            }
            (4 | 5, Some(depth)) => {
                let optional = self.visible(has_none).filter(|_| self.chance(70)).unwrap_or_else(|| {
                    let row = self.any_stored().row;
                    Term::new(self.optional(row, 0), row)
                });
                let held = held_type(optional.ty).unwrap_or(optional.ty);
                let yes = self.with_local(held, |this, x| {
                    format!("if let {x} = {optional} {{ {} }}", this.statements(depth))
                });
                if self.chance(50) { yes } else { format!("{yes} else {{ {} }}", self.statements(depth)) }
            }
            (6 | 7, _) => format!("if {} {{ {} }}", self.value(bool_type(), 1), self.return_()),
            _ => {
                let callee = self.rng.choice(&self.callable)?.clone();
                self.call(callee, depth)
            }
        })
    }

    fn loop_body(&mut self, depth: u32) -> String {
        let outer = std::mem::replace(&mut self.is_in_loop, true);
        let body = self.statements(depth);
        self.is_in_loop = outer;
        body
    }

    pub(super) fn return_(&mut self) -> String {
        let Some(ty) = self.result else { return "return;".into() };
        let callees = self.callable.iter().filter(|callee| callee.result == Some(ty)).cloned().collect_vec();
        match self.rng.choice(callees).filter(|_| self.chance(40)) {
            Some(callee) => format!("return {};", self.invocation(&callee)),
            // A caller may keep the result.
            None => format!("return {};", self.stored_value(ty, 2)),
        }
    }

    pub(super) fn call(&mut self, callee: Callable, depth: u32) -> String {
        let call = self.invocation(&callee);
        match (callee.result, depth.checked_sub(1)) {
            (Some(ty), Some(depth)) => {
                self.with_local(ty, |this, x| format!("let {x} = {call}; {}", this.statements(depth)))
            }
            _ => format!("{call};"),
        }
    }

    fn invocation(&mut self, callee: &Callable) -> String {
        // The callee may add a collection to the state, so it is never given the state's own.
        let argument = |ty: &Type| {
            if kind_of(*ty).is_some() { self.parameter(*ty).text } else { self.stored_value(*ty, 0) }
        };
        format!("{}({})", callee.name, callee.parameters.iter().map(argument).join(", "))
    }

    /// The body of an op that works through some rows, and gives a total or the rows themselves.
    pub(super) fn tallying_loop(&mut self) -> String {
        let stored = self.any_stored();
        let (xs, key) = self.ranked_rows(&stored);
        let (tally, row) = (self.name("x"), self.pattern(stored.row));
        let key = key.filter(|_| self.chance(65));
        let (ty, start, step) = match self.attribute(from_ref(&row), is_integer) {
            Some(amount) if self.chance(50) => (long_type(), "0", format!("{tally} += {amount};")),
            _ => {
                let kind = if key.is_some() { self.kind() } else { self.pick(&[Kind::Bag, Kind::Set]) };
                (collection_type(kind, stored.row), "[]", format!("{tally}.add({row});"))
            }
        };
        self.locals.push(row.clone());
        let walk = match key {
            Some(key) => self.best_first(&stored, &xs, &key, &row, &step),
            None => format!("for {row} in {xs} {{ {} }}", self.in_any_order(&stored, &row, &step)),
        };
        self.locals.pop();
        self.result = Some(ty);
        format!("let {tally} : {} = {start}; {walk} return {tally};", self.spell(ty))
    }

    /// A loop that takes the best row out each round.
    fn best_first(&mut self, stored: &Stored, xs: &Term, key: &str, row: &Term, step: &str) -> String {
        let (best, test) = (self.pick(&["argmin", "argmax"]), self.condition(row, 0));
        let leave = self.pick(&["break", "continue"]);
        let body = format!("{}.remove({row}); if {test} {{ {leave}; }} {step}", stored.name);
        match self.rng.u32(..3) {
            0 if held_type(row.ty).is_none() => {
                format!("while true {{ if let {row} = {best}? {key} {xs} {{ {body} }} else {{ break; }} }}")
            }
            1 => format!("for {row} in sorted {key} {xs} {{ {body} }}"),
            _ => format!("while exists {xs} {{ let {row} = {best} {key} {xs}; {body} }}"),
        }
    }

    /// A round whose effects do not depend on which rounds came before it.
    fn in_any_order(&mut self, stored: &Stored, row: &Term, step: &str) -> String {
        let others = self
            .stored
            .iter()
            .filter(|other| other.row == row.ty && !other.keyed && other.kind != Kind::List);
        let other = self.rng.choice(others.collect_vec()).map(|other| other.name.clone());
        let counter = self
            .path(from_ref(row), is_integer)
            .filter(|path| path.text.contains(".val") && !path.text.ends_with(".id"));
        match (self.rng.u32(..4), other, counter) {
            (0, ..) => format!("if {} {{ continue; }} {step}", self.condition(row, 0)),
            (1, Some(other), _) => format!("{}.remove({row}); {other}.add({row}); {step}", stored.name),
            (1 | 2, _, Some(counter)) => format!("{counter} += {};", self.parameter(int_type())),
            _ => format!("{}.remove({row}); {step}", stored.name),
        }
    }
}
