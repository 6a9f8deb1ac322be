//! Replaces tables with containers. Each container is written once, in `library/`, for every target.

mod columns;
mod deques;
mod inline_containers;
mod instantiate;
mod layout;
mod library;
mod operations;
mod reader;
mod shrink_collections;
mod usage;

use passmill_framework::Pipeline;
use passmill_ir::lowering::tableless;
use passmill_ir::{Capabilities, loops};

pub use deques::deques;

/// Leaves no table, and no form that reads or updates one.
pub fn passes(target: Capabilities) -> Pipeline<loops::Item, tableless::Item> {
    // A target with a dict is a dynamic one, whose arrays shrink by themselves.
    let keeps_capacity = !target.native_dict && !target.immutable_values;
    // A container's conditions are decided by folding them.
    Pipeline::default()
        .then_if(keeps_capacity, shrink_collections::shrink_collections(target))
        .then(instantiate::instantiate_containers(target))
        .then_if(!target.container_types, inline_containers::inline_containers(target))
        .always_smart()
}
