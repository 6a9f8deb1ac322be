//! From collections and values to what a target has. Containers are chosen between the two halves.

pub(crate) mod footprint;
mod functional;
mod guards;
mod helpers;
mod owners;
mod to_loops;
mod to_low;
mod type_names;

pub use functional::for_functional;
pub use guards::{guard_calls, next_version};
pub use owners::{HandleUse, IndexedVals, Parts, for_owners};
pub use to_loops::to_loops;
pub use to_low::{move_parameters, to_low, without_returns};
