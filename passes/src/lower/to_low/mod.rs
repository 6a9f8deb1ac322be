//! What the language promises and no target gives is spelled out: total comparisons, safe division,
//! null that reads as a default, and values that never alias.

mod admit;
mod comparisons;
mod copies;
mod dead_items;
mod dead_variables;
mod deep_copies;
mod exits;
mod flatten;
mod guard_optionals;
mod handles;
mod hold_vals;
mod inline;
mod keyed_hashes;
mod moves;
mod name_types;
mod native_optionals;
mod pack_keys;
mod parallel_arrays;
mod primitives;
mod rebuild_collections;
mod rebuild_records;
mod scalars;
mod single_rounds;
mod unreachable;
mod use_library;
mod wrap_keys;

pub(super) use dead_items::drop_dead_items;
pub(super) use dead_variables::without_dead_variables;
pub(super) use deep_copies::copy_by_levels;
use passmill_framework::Pipeline;
use passmill_ir::lowering::tableless;
use passmill_ir::{Capabilities, low};

/// The second half of lowering.
pub fn to_low(target: Capabilities) -> Pipeline<tableless::Item, low::Item> {
    let collected = !target.ownership && !target.immutable_values;
    Pipeline::default()
        .then_if(target.dict_ops, use_library::use_library(target))
        .then_if(target.native_dict, wrap_keys::wrap_keys(target))
        .then_if(target.packs_keys, pack_keys::pack_keys())
        .then_if(!target.native_tuples, flatten::flatten_parameters())
        .then_if(!target.inline_records, Pipeline::from(parallel_arrays::parallel_arrays()).always_smart())
        .then(comparisons::expand_comparisons(target))
        .then(primitives::expand_primitives())
        .then(scalars::make_operators_total())
        .then_if(!target.cheap_calls, inline::inline_calls(target))
        .then_if(target.interpreted, hold_vals::hold_vals())
        .then(handles::lower_handles(target))
        .then(guard_optionals::guard_optionals())
        .then_if(target.optionals, native_optionals::native_optionals())
        .then_if(target.holds_handles, admit::admit_values(target))
        .then(exits::remove_labels())
        .then(unreachable::drop_unreachable())
        .then(single_rounds::unroll_single_rounds())
        .then(dead_variables::drop_dead_variables())
        .then(drop_dead_items())
        .then_if(!target.immutable_values, copies::insert_copies(target))
        .then(moves::move_last_uses(target))
        .then_if(collected, deep_copies::expand_copies())
        .then_if(!target.inline_records, rebuild_records::rebuild_records())
        .then_if(target.immutable_values, rebuild_collections::rebuild_collections())
        .then(name_types::name_types())
}
