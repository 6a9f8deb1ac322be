//! Functions made for a type on demand. Each job makes those that its item calls, and the pass keeps one
//! of each. So their bodies use no fresh names, which would differ from job to job.

use std::cell::RefCell;

use passmill_framework::{Name, Sort, convert};
use passmill_ir::any::forms::ItemShape;
use passmill_ir::any::{self, generic::*};
use passmill_ir::build::{Operand, Statement, with_body};
use passmill_ir::{Access, Effect, type_of};

use super::type_names::Aliases;

pub struct Helpers<'a> {
    pub aliases: &'a Aliases,
    made: RefCell<Vec<(Name, any::Item)>>,
}

/// What `make` gives, and the helpers that it asked for: a case of a pass that is `giving [Item]`.
pub fn helped<N, I: Sort<Shape = ItemShape>>(
    aliases: &Aliases,
    make: impl FnOnce(&Helpers) -> N,
) -> (N, Vec<I>) {
    let helpers = Helpers { aliases, made: RefCell::default() };
    (make(&helpers), helpers.made.into_inner().into_iter().map(|(_, made)| convert(made)).collect())
}

/// The helpers that `make` asks for, and then a function with the body that it gives.
pub fn with_helpers<I: Sort<Shape = ItemShape>, S: Statement<Lang = I::Lang>>(
    function: I,
    aliases: &Aliases,
    make: impl FnOnce(&Helpers) -> S,
) -> impl Iterator<Item = I> {
    let (body, helpers) = helped(aliases, make);
    helpers.into_iter().chain([with_body(function, body)])
}

impl Helpers<'_> {
    /// Calls the pure function that does `verb` for `types`, whose parameters `body` is given.
    pub fn call<E: Operand, const N: usize>(
        &self,
        (verb, types): (&str, &[E::Type]),
        arguments: [(&str, E); N],
        result: E::Type,
        body: impl FnOnce([E; N]) -> E::Stmt,
    ) -> E {
        let name = self.aliases.name_for(verb, types);
        self.make(name, || {
            let params = arguments.map(|(name, value)| (Name::new(name), type_of(value)));
            let body = any::of(body(params.map(|(name, ty)| var(name, ty))));
            let (params, output) =
                (params.map(|(name, ty)| param(name, any::of(ty))), returns(any::of(result)));
            function(name, "".into(), Access::Private, Effect::Pure, params, output, body)
        });
        invoke(name, arguments.map(|(_, value)| value), result)
    }

    fn make(&self, name: Name, item: impl FnOnce() -> any::Item) {
        if self.made.borrow().iter().all(|(known, _)| *known != name) {
            let item = item();
            self.made.borrow_mut().push((name, item));
        }
    }

    /// A field that holds the type's default for good.
    pub fn default_field<E: Operand>(&self, ty: E::Type) -> E {
        let name = self.aliases.name_for("empty", &[ty]);
        self.make(name, || state(name, any::of(ty)));
        state_var(name, ty)
    }
}
