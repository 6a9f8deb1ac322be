//! Expressions that are collections, of whatever kind comes out.

use itertools::Itertools;
use passmill_ir::typed::*;
use passmill_ir::{Kind, element_type};

use super::scalars::list_of;
use super::writer::{Term, Writer, is_ordered, kind_of};

impl Writer {
    pub(super) fn any_collection(&mut self, depth: u32) -> Term {
        let element = match self.visible(|ty| kind_of(ty).is_some()) {
            Some(xs) if self.chance(70) => element_type(xs.ty),
            _ => self.scalar_type(),
        };
        self.collection(element, depth)
    }

    pub(super) fn collection(&mut self, element: Type, depth: u32) -> Term {
        let at_hand = self.visible(|ty| kind_of(ty).is_some() && element_type(ty) == element);
        let Some(depth) = depth.checked_sub(1) else {
            return at_hand.unwrap_or_else(|| self.projection(element, 0));
        };
        match self.rng.u32(..14) {
            12 => {
                let elements = (0..self.rng.u32(2..=3)).map(|_| self.value(element, depth)).join(", ");
                Term::new(format!("[{elements}]"), list_of(element))
            }
            13 if let Some(reached) = self.reached(|ty| ty == element) => reached,
            0 => Term::new(format!("[{}]", self.value(element, depth)), list_of(element)),
            1 => {
                let ty = collection_type(self.kind(), element);
                self.parameter(ty)
            }
            2 | 3 => {
                let left = self.collection(element, depth);
                Term::new(self.combined(&left, depth), left.ty)
            }
            4 => {
                let xs = self.collection(element, depth);
                // Whether this is a Set is then beside the point.
                Term::new(format!("(distinct {xs})"), xs.ty)
            }
            5 => self.list(element, depth),
            6 => at_hand.unwrap_or_else(|| self.projection(element, depth)),
            _ => self.projection(element, depth),
        }
    }

    /// A List whose order the language fixes.
    pub(super) fn list(&mut self, element: Type, depth: u32) -> Term {
        let xs = self.collection(element, depth);
        let text = match kind_of(xs.ty) {
            Some(Kind::List) if self.chance(70) => xs.text,
            _ if self.chance(40)
                && let Some(key) = self.deciding_key(&xs) =>
            {
                format!("(sorted {key} {xs})")
            }
            _ if is_ordered(element) => format!("(sorted {} {xs})", self.direction()),
            _ => format!("[{}]", self.leaf(element)),
        };
        let text = match self.rng.u32(..8) {
            0 => format!("(reversed {text})"),
            1 => self.sliced(&text),
            _ => text,
        };
        Term::new(text, list_of(element))
    }

    pub(super) fn direction(&mut self) -> String {
        if self.chance(20) { self.parameter(bool_type()).text } else { self.rng.bool().to_string() }
    }

    pub(super) fn sliced(&mut self, list: &str) -> String {
        match self.rng.u32(..3) {
            0 => format!("{list}[{}:]", self.leaf(int_type())),
            1 => format!("{list}[:{}]", self.leaf(int_type())),
            _ => format!("{list}[{}:{}]", self.leaf(int_type()), self.leaf(int_type())),
        }
    }

    /// A collection with another added or taken away.
    pub(super) fn combined(&mut self, left: &Term, depth: u32) -> String {
        match self.rng.u32(..10) {
            0 => format!("({left} + [])"),
            1..6 => format!("({left} + {})", self.addition(left.ty, depth)),
            _ => format!("({left} - {})", self.collection(element_type(left.ty), depth)),
        }
    }

    /// What can be added or assigned to a collection of this type, and leave its order fixed.
    pub(super) fn addition(&mut self, to: Type, depth: u32) -> Term {
        match kind_of(to) {
            Some(Kind::List) => self.list(element_type(to), depth),
            _ => self.collection(element_type(to), depth),
        }
    }

    fn projection(&mut self, element: Type, depth: u32) -> Term {
        let source = self.source(depth);
        self.select(&source, depth, |this, _| Term::new(this.value(element, depth), element))
    }
}
