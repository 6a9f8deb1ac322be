//! Takes `surface` with its types resolved. Leaves `typed`: each name says what it is, each leaf has its
//! type, conversions are written out, and a constant is a private query, as is an extern whose text is an expression.
//!
//! ```text
//! query over(n : Long)  total > n
//! query over(n : Long)  Widen(StateVar(total, Int)) > Var(n, Long)
//! ```

mod annotations;
mod built_in;
mod calls;
mod checker;
mod collections;
mod control;
mod convert;
mod expressions;
mod keys;
mod names;
mod operators;
mod optional_types;
mod optionals;
mod portable;
mod references;
mod scope;
mod statements;
mod unify;
mod variables;

use itertools::Itertools;
use passmill_framework::{Pass, without_smart_constructors};
use passmill_ir::{surface, typed};
use rustc_hash::FxHashMap;

pub(super) use annotations::annotations;
pub(super) use built_in::{FUNCTIONS, STRING_METHODS};
use checker::Checker;
pub(super) use checker::{Annotation, declared, declared_item};
use references::References;
use scope::Scope;

pub fn infer_types() -> Pass<surface::Item, typed::Item> {
    let description = "Resolves names and infers types.";
    Pass::jobs(
        "infer-types",
        description,
        references::with_references,
        |item, References { types, others }| {
            let (scope, mut signatures) = (Scope::of(types, others), FxHashMap::default());
            let mut checker = Checker::new(item, &scope, &mut signatures, 0);
            // What is built beside an error is ill-typed, and nothing may look into it.
            let inferred = without_smart_constructors(|| checker.item());
            match checker.errors.is_empty() {
                true => Ok([checker.finish(inferred)]),
                // `x += 1` has `x` twice.
                false => Err(checker.errors.into_iter().dedup().collect()),
            }
        },
    )
}
