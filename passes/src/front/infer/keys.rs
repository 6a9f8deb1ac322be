//! The words that take a function of each element.

use passmill_framework::{Diagnostic, Name, Span};
use passmill_ir::inferring::{self, *};
use passmill_ir::{Kind, surface};

use super::checker::{Checker, Typed};

impl Checker<'_> {
    /// A collection, the type of its elements, and their key, which has an order.
    pub(super) fn ranked(
        &mut self,
        name: Name,
        source: surface::Expr,
        key: surface::Expr,
    ) -> (Expr, Type, Expr) {
        let source = self.infer(source, None);
        let (source, element) = self.elements(source);
        let key = self.with_local(name, element, |checker| {
            checker.in_key = true;
            checker.infer(key, None)
        });
        self.in_key = false;
        self.ordered(key.ty, key.span);
        (source, element, key.expr)
    }

    pub(super) fn descending(&mut self, key: surface::Expr, in_key: bool, span: Span) -> (Expr, Type) {
        if !in_key {
            let error =
                Diagnostic::new("`desc` stands only before a key, or a part of a key's tuple").at(span, "");
            return self
                .refuse(error.note(
                    "`sorted`, `argmin` and `argmax` have keys, as in `{x -> (desc x.score, x.name)}`",
                ));
        }
        self.in_key = true;
        let key = self.infer(key, None);
        if passmill_framework::exists!(self.resolved(key.ty), inferring { NativeType(_) => true }) {
            let error = Diagnostic::new("a Native's order cannot be turned around").at(span, "");
            return self.refuse(error.help("use `reversed`, or `argmax` for `argmin`"));
        }
        (descending(key.expr), key.ty)
    }

    pub(super) fn group(&mut self, name: Name, source: surface::Expr, key: surface::Expr) -> (Expr, Type) {
        let source = self.infer(source, None);
        let (source, element) = self.elements(source);
        let key = self.with_local(name, element, |checker| checker.infer(key, None));
        (group_by(name, source, key.expr), map_type(key.ty, collection_type(Kind::Bag, element)))
    }

    pub(super) fn reach(&mut self, name: Name, starts: surface::Expr, next: surface::Expr) -> (Expr, Type) {
        let starts = self.infer(starts, None);
        let starts = self.listed(starts);
        let (starts, element) = self.elements(starts);
        let ty = collection_type(Kind::Set, element);
        let next = self.with_local(name, element, |checker| {
            let next = checker.infer(next, Some(ty));
            let next = checker.listed(next);
            checker.suited(next, ty)
        });
        (reach(name, starts, next), ty)
    }

    /// A collection and the type of its elements. A Map stands for its pairs.
    fn elements(&mut self, source: Typed) -> (Expr, Type) {
        let (_, element) = self.source(source);
        match self.resolved(source.ty).view() {
            MapType(..) => {
                let pair = passmill_framework::fresh("pair");
                (comprehension(for_(pair, source.expr, one(var(pair, element)))), element)
            }
            _ => (source.expr, element),
        }
    }
}
