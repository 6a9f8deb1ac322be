//! What inference saw in an item, errors or not, for an editor to show.

use passmill_framework::{List, without_smart_constructors};
use passmill_ir::surface;
use rustc_hash::FxHashMap;

use super::checker::{Annotation, Checker};
use super::references::unnamed_enums;
use super::scope::Scope;

/// The expressions of an item, each after its parts. The program's types must be resolved.
pub fn annotations(program: List<surface::Item>, item: surface::Item) -> Vec<Annotation> {
    let scope = Scope::of(program.iter().chain(unnamed_enums(program)).collect(), program);
    let mut signatures = FxHashMap::default();
    let mut checker =
        Checker { annotations: Some(Vec::new()), ..Checker::new(item, &scope, &mut signatures, 0) };
    without_smart_constructors(|| checker.item());
    let seen = checker.annotations.take().unwrap_or_default();
    let show = |Annotation { span, form, ty, locals }: Annotation| {
        let locals = locals.into_iter().map(|(name, ty)| (name, checker.shown(ty))).collect();
        Annotation { span, form, ty: checker.shown(ty), locals }
    };
    seen.into_iter().map(show).collect()
}
