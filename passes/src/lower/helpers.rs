//! Functions made for a type on demand. Each job makes those that its item calls, and the pass keeps one
//! of each. So their bodies use no fresh names, which would differ from job to job.

use std::cell::RefCell;

use passmill_framework::{Branch, Has, Name, Sort};
use passmill_ir::any::forms::{ItemShape, OutputShape, ParamShape};
use passmill_ir::any::generic::*;
use passmill_ir::build::{Operand, Statement, with_body};
use passmill_ir::{Access, Effect, type_of};

use super::type_names::Aliases;

// The verbs by which `use-library` finds the functions that `call-library` made. Saved IR holds them.
pub const DISTINCT: &str = "distinct";
pub const SORTED: &str = "sorted";
pub const SORTED_BY_KEY: &str = "sorted_by_key";
pub const WITHOUT: &str = "without";

/// An item of some language that has functions.
pub trait Definition:
    Sort<
        Shape = ItemShape,
        Lang: Has<ParamShape, Field: Branch<Lang = Self::Lang>>
                  + Has<OutputShape, Field: Branch<Lang = Self::Lang>>,
    >
{
}

impl<I: Sort<Shape = ItemShape>> Definition for I where
    I::Lang: Has<ParamShape, Field: Branch<Lang = I::Lang>> + Has<OutputShape, Field: Branch<Lang = I::Lang>>
{
}

pub struct Helpers<'a, I> {
    pub aliases: &'a Aliases,
    made: RefCell<Vec<(Name, I)>>,
}

/// What `make` gives, and the helpers that it asked for: a case of a pass that is `giving [Item]`.
pub fn helped<N, I: Sort<Shape = ItemShape>>(
    aliases: &Aliases,
    make: impl FnOnce(&Helpers<I>) -> N,
) -> (N, Vec<I>) {
    let helpers = Helpers { aliases, made: RefCell::default() };
    (make(&helpers), helpers.made.into_inner().into_iter().map(|(_, made)| made).collect())
}

/// The helpers that `make` asks for, and then a function with the body that it gives.
pub fn with_helpers<I: Sort<Shape = ItemShape>, S: Statement<Lang = I::Lang>>(
    function: I,
    aliases: &Aliases,
    make: impl FnOnce(&Helpers<I>) -> S,
) -> impl Iterator<Item = I> {
    let (body, helpers) = helped(aliases, make);
    helpers.into_iter().chain([with_body(function, body)])
}

impl<I: Definition> Helpers<'_, I> {
    /// Calls the pure function that does `verb` for `types`, whose parameters `body` is given.
    pub fn call<E: Operand<Lang = I::Lang>, const N: usize>(
        &self,
        (verb, types): (&str, &[E::Type]),
        arguments: [(&str, E); N],
        result: E::Type,
        body: impl FnOnce([E; N]) -> E::Stmt,
    ) -> E {
        let name = self.aliases.name_for(verb, types);
        self.make(name, || {
            let params = arguments.map(|(name, value)| (Name::new(name), type_of(value)));
            let body = body(params.map(|(name, ty)| var(name, ty)));
            let (params, output) = (params.map(|(name, ty)| param(name, ty)), returns(result));
            function(name, "".into(), Access::Private, Effect::Pure, params, output, body)
        });
        invoke(name, arguments.map(|(_, value)| value), result)
    }

    fn make(&self, name: Name, item: impl FnOnce() -> I) {
        if self.made.borrow().iter().all(|(known, _)| *known != name) {
            let item = item();
            self.made.borrow_mut().push((name, item));
        }
    }

    /// A field that holds the type's default for good.
    pub fn default_field<E: Operand<Lang = I::Lang>>(&self, ty: E::Type) -> E {
        let name = self.aliases.name_for("empty", &[ty]);
        self.make(name, || state(name, ty));
        state_var(name, ty)
    }
}
