//! What some targets with `ownership` need once every value is scheduled: references that a borrow
//! checker accepts, or an explicit end for each value.

mod borrows;
mod drops;
mod move_parameters;

pub(super) use borrows::pinned;
use passmill_framework::Pipeline;
use passmill_ir::{Capabilities, low};

/// The last passes of lowering. They follow the scheduler, which would undo them.
pub fn for_owners(target: Capabilities) -> Pipeline<low::Item, low::Item> {
    Pipeline::default()
        .then_if(target.borrow_checker, borrows::confine_borrows(target))
        .then_if(target.manual_drops, drops::insert_drops(target))
        .then_if(target.movable_natives.is_some(), move_parameters::move_parameters(target))
}
