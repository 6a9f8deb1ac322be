//! `none`, and the ways to an optional's value. Inference says each with the optional's flag and value.

use passmill_framework::{Diagnostic, Name, fresh};
use passmill_ir::inferring::*;
use passmill_ir::surface;

use super::checker::{Checker, Typed, faulty};
use super::control::bound;
use super::optional_types::{has_none, held_type, opened, optional_type};

pub const HOW_TO_OPEN: &str =
    "it may be `none`: write `e ?? default`, `if let x = e { ... }`, or `x <- e` in a comprehension";

impl Checker<'_> {
    pub(super) fn none(&mut self, hint: Option<Type>) -> (Expr, Type) {
        let ty = optional_type(hint.unwrap_or_else(|| self.unknown()));
        (zero(ty), ty)
    }

    /// The type of the value of what must be an optional, for `user`.
    fn held(&mut self, optional: Typed, user: &str) -> Option<Type> {
        let ty = self.resolved(optional.ty);
        if !has_none(ty) && ty != wrong() {
            let error = Diagnostic::new(format!("`{user}` takes an optional, not `{}`", self.spell(ty)));
            let help = "`m.get(k)`, `the? xs`, `min? xs` and their kin give one";
            self.errors.push(error.at(optional.span, "this is never `none`").help(help));
        }
        has_none(ty).then(|| held_type(ty).unwrap_or(ty))
    }

    pub(super) fn or_else(
        &mut self,
        optional: surface::Expr,
        otherwise: surface::Expr,
        hint: Option<Type>,
    ) -> (Expr, Type) {
        let optional = self.infer(optional, hint.map(optional_type));
        let Some(held) = self.held(optional, "??") else { return faulty() };
        let otherwise = self.infer(otherwise, Some(held));
        let Some(ty) = self.common(held, otherwise.ty).map(|ty| self.resolved(ty)) else {
            return (self.coerce_to(otherwise, held), wrong());
        };
        (or_else(self.coerce_to(optional, optional_type(ty)), self.coerce_to(otherwise, ty)), ty)
    }

    pub(super) fn if_let(
        &mut self,
        name: Name,
        optional: surface::Expr,
        yes: surface::Stmt,
        no: surface::Stmt,
    ) -> Stmt {
        let optional = self.whole(optional, None);
        let held = self.held(optional, "if let");
        let (yes, no) = (
            self.with_local(name, held.unwrap_or(wrong()), |checker| checker.statement(yes)),
            self.statement(no),
        );
        let found = fresh("found");
        let ty = self.resolved(optional.ty);
        let (is_there, value) = opened(var(found, ty), ty);
        bound(found, optional.expr, if_(is_there, bind(name, value, yes), no))
    }

    /// An optional as a List of at most one. Any other value stays as it is.
    pub(super) fn listed(&mut self, source: Typed) -> Typed {
        let ty = self.resolved(source.ty);
        if !has_none(ty) {
            return source;
        }
        let name = fresh("found");
        let (is_there, value) = opened(var(name, ty), ty);
        let rows = when(is_there, one(value));
        let list = collection_type(passmill_ir::Kind::List, held_type(ty).unwrap_or(ty));
        Typed { expr: comprehension(for_(name, comprehension(one(source.expr)), rows)), ty: list, ..source }
    }
}
