//! From collections and values to what a target has. Containers are chosen between the two halves.

mod cursors;
mod decide_tests;
mod functional;
mod guard_steps;
mod guards;
mod helpers;
mod last_uses;
mod owners;
mod peephole;
mod scalar_codes;
mod sorting;
mod to_loops;
mod to_low;
mod type_names;
mod value_names;

pub use cursors::derive_cursors;
pub use decide_tests::decide_tests;
pub use functional::for_functional;
pub use guards::guard_calls;
pub use owners::for_owners;
pub use peephole::peephole;
pub use to_loops::to_loops;
pub use to_low::to_low;
pub(crate) use value_names::name_for;
