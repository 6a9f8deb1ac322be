//! What inference saw in an item, errors or not, for an editor to show.

use passmill_framework::{List, Name, Span, without_smart_constructors};
use passmill_ir::{any, surface};
use rustc_hash::FxHashMap;

use super::references::unnamed_enums;
use super::scope::Scope;
use super::{Checker, inferring};

/// One expression.
pub struct Sighting<Type = any::Type> {
    pub span: Span,
    pub form: surface::Expr,
    pub ty: Type,
    /// The parameters and other locals that it can see, outermost first.
    pub locals: Vec<(Name, Type)>,
}

/// The expressions of an item, each after its parts. The program's types must be resolved.
pub fn sightings(program: List<surface::Item>, item: surface::Item) -> Vec<Sighting> {
    let scope = Scope::of(program.iter().chain(unnamed_enums(program)).collect(), program);
    let mut signatures = FxHashMap::default();
    let mut checker =
        Checker { sightings: Some(Vec::new()), ..Checker::new(item, &scope, &mut signatures, 0) };
    without_smart_constructors(|| checker.item());
    let seen = checker.sightings.take().unwrap_or_default();
    let show = |Sighting { span, form, ty, locals }: Sighting<inferring::Type>| {
        let locals = locals.into_iter().map(|(name, ty)| (name, checker.shown(ty))).collect();
        Sighting { span, form, ty: checker.shown(ty), locals }
    };
    seen.into_iter().map(show).collect()
}
