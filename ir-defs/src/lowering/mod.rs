//! The steps from `imperative` to `loops`, and on to `low`. Each is without the forms that one pass removes.

mod to_loops;
mod to_low;

pub use to_loops::*;
pub use to_low::*;
