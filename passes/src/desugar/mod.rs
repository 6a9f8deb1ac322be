//! From `typed` to `kernel`, one kind of sugar at a time.

mod assigned_locals;
mod build;
mod collection_operators;
mod comprehensions;
mod constructor;
mod derived_operators;
mod descending_keys;
mod groups;
mod inline_ops;
mod inline_queries;
mod loop_jumps;
mod maps;
mod mutations;
mod optionals;
mod repeats_in_arguments;
mod repeats_in_vals;
mod self_assignments;
mod shorthands;
mod strip_spans;

use passmill_framework::Pipeline;
use passmill_ir::{kernel, typed};

/// With `trusting`, a client makes no `val` whose Sets or Maps have repeats.
pub fn passes(trusting: bool) -> Pipeline<typed::Item, kernel::Item> {
    comprehensions::collect_comprehensions()
        .then(strip_spans::strip_spans())
        .then(inline_queries::inline_queries())
        .then(shorthands::expand_shorthands())
        .then(optionals::expand_optionals())
        .then(descending_keys::reverse_descending_keys())
        .then(groups::expand_groups())
        .then(inline_ops::inline_ops())
        .then(loop_jumps::label_loop_jumps())
        .then(self_assignments::self_assignments())
        .then(constructor::add_constructor())
        .then(repeats_in_arguments::distinct_set_arguments())
        .then_if(!trusting, repeats_in_vals::distinct_vals())
        .then(maps::maps_to_sets())
        .then(mutations::step_mutations())
        .then(collection_operators::collection_operators())
        .then(derived_operators::derived_operators())
        .then(assigned_locals::assigned_locals())
}
