//! The words that take a function of each element: keys to order by, `group` and `reach`.

use std::slice::from_ref;

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type, has_none, held_type};

use super::writer::{Stored, Term, Writer, is_ordered, kind_of};

impl Writer {
    /// One or two things of a row that have an order.
    pub(super) fn key_parts(&mut self, row: &Term) -> Vec<String> {
        let count = self.pick(&[1, 1, 2]);
        (0..count)
            .map(|_| self.attribute(from_ref(row), is_ordered).map_or("0".into(), |part| part.text))
            .collect()
    }

    /// `{row -> (a, desc b)}`
    pub(super) fn key(&mut self, row: &Term, parts: &[String]) -> String {
        let key = parts.iter().map(|part| format!("{}{part}", self.pick(&["", "", "desc "]))).join(", ");
        match parts {
            [_] => format!("{{{row} -> {key}}}"),
            _ => format!("{{{row} -> {}({key})}}", self.pick(&["", "", "", "desc "])),
        }
    }

    /// A key that leaves no choice among the elements, if they allow one.
    pub(super) fn deciding_key(&mut self, xs: &Term) -> Option<String> {
        let x = self.pattern(element_type(xs.ty));
        let mut parts = self.key_parts(&x);
        if kind_of(xs.ty) != Some(Kind::List) {
            parts.push(is_ordered(x.ty).then(|| x.text.clone())?);
        }
        Some(self.key(&x, &parts))
    }

    /// Some rows of a collection, and a key that leaves no choice among them if they allow one.
    pub(super) fn ranked_rows(&mut self, stored: &Stored) -> (Term, Option<String>) {
        let xs = self.some_rows(stored);
        let row = self.pattern(stored.row);
        let key = match self.id(&row).filter(|_| stored.keyed) {
            Some(id) => {
                let parts = [self.key_parts(&row), vec![id.text]].concat();
                Some(self.key(&row, &parts))
            }
            None => self.deciding_key(&xs),
        };
        (xs, key)
    }

    /// The rows of a collection that meet a condition, or all of them.
    pub(super) fn some_rows(&mut self, stored: &Stored) -> Term {
        if self.chance(30) {
            return Term::new(&stored.name, collection_type(stored.kind, stored.row));
        }
        let kind = if stored.kind == Kind::List { Kind::List } else { Kind::Bag };
        let text = self.with_local(stored.row, |this, x| {
            format!("[{x} | {x} <- {}, {}]", stored.name, this.condition(x, 0))
        });
        Term::new(text, collection_type(kind, stored.row))
    }

    pub(super) fn grouped(&mut self, xs: &Term) -> Term {
        let x = self.pattern(element_type(xs.ty));
        let key = self.attribute(from_ref(&x), |_| true).unwrap_or(x.clone());
        Term::new(
            format!("(group {{{x} -> {key}}} {xs})"),
            map_type(key.ty, collection_type(Kind::Bag, x.ty)),
        )
    }

    /// A `reach` of a wanted type of element. It ends, as it leads only to what the state or a handle holds.
    pub(super) fn reached(&mut self, wanted: impl Fn(Type) -> bool) -> Option<Term> {
        let stored = self.any_stored();
        let row = self.pattern(stored.row);
        let to = self.path(from_ref(&row), |ty| wanted(held_type(ty).unwrap_or(ty)))?;
        let ty = held_type(to.ty).unwrap_or(to.ty);
        let x = Term::new(self.name("x"), ty);
        let link = self.paths(&x).into_iter().skip(1).find(|link| {
            link.ty == ty && has_none(ty) || kind_of(link.ty).is_some() && element_type(link.ty) == ty
        });
        let next = match link {
            Some(link) if self.chance(70) => link.text,
            _ => {
                let from = self.path(from_ref(&row), |found| found == to.ty)?;
                let edge = format!("{row} <- {}, {}", stored.name, self.comparison(&from, &x.text));
                match to.ty == ty {
                    true => format!("[{to} | {edge}]"),
                    false => format!("[{x} | {edge}, {x} <- {to}]"),
                }
            }
        };
        let starts =
            if self.chance(70) { format!("[{}]", self.leaf(ty)) } else { self.collection(ty, 0).text };
        Some(Term::new(format!("(reach {{{x} -> {next}}} {starts})"), collection_type(Kind::Set, ty)))
    }
}
