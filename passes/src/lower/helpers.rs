//! Functions made for a type on demand. Each job makes those that its item calls, and the pass keeps one
//! of each. So their bodies use no fresh names, which would differ from job to job.

use std::cell::RefCell;

use passmill_framework::{Name, Sort};
use passmill_ir::any::forms::{ItemShape, TypeShape};
use passmill_ir::any::*;
use passmill_ir::{Access, Effect, type_of};

use super::type_names::Aliases;
use passmill_ir::build::{Operand, Statement, narrow, with_body};

pub struct Helpers<'a> {
    pub aliases: &'a Aliases,
    made: RefCell<Vec<(Name, Item)>>,
}

/// What `make` gives, and the helpers that it asked for: a case of a pass that is `giving [Item]`.
pub fn helped<N, I: Sort<Shape = ItemShape>>(
    aliases: &Aliases,
    make: impl FnOnce(&Helpers) -> N,
) -> (N, Vec<I>) {
    let helpers = Helpers { aliases, made: RefCell::default() };
    (make(&helpers), helpers.made.into_inner().into_iter().map(|(_, made)| narrow(made)).collect())
}

/// The helpers that `make` asks for, and then a function with the body that it gives.
pub fn with_helpers<I: Sort<Shape = ItemShape>, S: Statement>(
    function: I,
    aliases: &Aliases,
    make: impl FnOnce(&Helpers) -> S,
) -> impl Iterator<Item = I> {
    let (body, helpers) = helped(aliases, make);
    helpers.into_iter().chain([with_body(function, body)])
}

impl Helpers<'_> {
    /// Calls the pure function that does `verb` for `types`, whose parameters `body` is given.
    pub fn call<E: Operand, S: Statement, T: Sort<Shape = TypeShape>, const N: usize>(
        &self,
        (verb, types): (&str, &[T]),
        arguments: [(&str, E); N],
        result: T,
        body: impl FnOnce([E; N]) -> S,
    ) -> E {
        let (name, result) = (self.aliases.name_for(verb, types), of(result));
        let arguments = arguments.map(|(name, value)| (name, of(value)));
        self.make(name, || {
            let params = arguments.map(|(name, value)| (Name::new(name), type_of(value)));
            let body = of(body(params.map(|(name, ty)| narrow(var(name, ty)))));
            let params = params.map(|(name, ty)| param(name, ty));
            function(name, "".into(), Access::Private, Effect::Pure, params, returns(result), body)
        });
        narrow(invoke(name, arguments.map(|(_, value)| value), result))
    }

    fn make(&self, name: Name, item: impl FnOnce() -> Item) {
        if self.made.borrow().iter().all(|(known, _)| *known != name) {
            let item = item();
            self.made.borrow_mut().push((name, item));
        }
    }

    /// A field that holds the type's default for good.
    pub fn default_field<E: Operand>(&self, ty: impl Sort<Shape = TypeShape>) -> E {
        let (name, ty) = (self.aliases.name_for("empty", &[ty]), of(ty));
        self.make(name, || state(name, ty));
        narrow(state_var(name, ty))
    }
}
