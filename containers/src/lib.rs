//! Replaces tables with containers. Each container is written once, as a template in `library/`, for every target.
//!
//! `template` reads one, `specialize` makes IR of it for given types and flags, and `check` does that in every branch.

mod check;
mod collections;
mod inline_containers;
mod instantiate;
mod library;
mod specialize;
mod tables;
mod template;

use passmill_framework::Pipeline;
use passmill_ir::lowering::tableless;
use passmill_ir::{Capabilities, loops};

pub use check::describe;
pub use library::Library;
pub use template::File;

/// Leaves no table, and no form that reads or updates one.
pub fn passes(target: Capabilities, library: Library) -> Pipeline<loops::Item, tableless::Item> {
    // A template's conditions are decided by folding them.
    Pipeline::from(collections::contain_collections(target, library))
        .then(instantiate::instantiate_containers(target, library))
        .then_if(!target.container_types, inline_containers::inline_containers(target))
        .always_smart()
}
