//! Takes templates, with types and flags for their parameters. Leaves containers, fields and functions.
//!
//! ```text
//! query size(slot: SlotId) -> Int = missing(slot) ? 0 : count[slot];   =>   fn size(self) { return self.count }
//! ```
//!
//! A condition that is known skips the code that it rules out, and what has the type `()` disappears. All is checked as
//! it is made. Only what the program reaches is made.

mod builtins;
mod calls;
mod instances;
mod members;
mod method_names;
mod model;
mod operators;
mod output;
mod properties;
mod steps;
mod stock;
mod terms;

pub use instances::Placement;
pub use method_names::{MethodKey, renamed};
pub use model::{
    Code, Frame, Instance, Member, Oracle, Specializer, Stance, Visitor, as_type, is_unit, type_value, unit,
};
pub use output::{Wanted, references};
pub use properties::{is_guarded, title};
pub use stock::Stock;
