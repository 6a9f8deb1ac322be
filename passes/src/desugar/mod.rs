//! From `typed` to `kernel`, one kind of sugar at a time.

mod assigned_locals;
mod check_assumptions;
mod collection_operators;
mod comprehensions;
mod constructor;
mod derived_operators;
mod forget_places;
mod inline_queries;
mod map_writes;
mod maps;
mod mutations;
mod places;
mod rows;
mod self_assignments;
mod set_arguments;
mod shared_queries;

use passmill_framework::Pipeline;
use passmill_ir::{kernel, typed};

pub(crate) use map_writes::is_map;
pub(crate) use shared_queries::as_written;

/// With `check_assumptions`, a call whose `assume` is false fails.
pub fn passes(check_assumptions: bool) -> Pipeline<typed::Item, kernel::Item> {
    comprehensions::collect_comprehensions()
        .then(forget_places::forget_places())
        .then(inline_queries::inline_queries())
        .then(self_assignments::self_assignments())
        .then(maps::maps_to_sets())
        .then(mutations::step_mutations())
        .then(collection_operators::collection_operators())
        .then(derived_operators::derived_operators())
        .then(constructor::add_constructor())
        .then(set_arguments::distinct_set_arguments())
        .then(assigned_locals::assigned_locals())
        .then_if(check_assumptions, check_assumptions::check_assumptions())
}
