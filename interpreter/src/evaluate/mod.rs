//! The interpreter, for every language that has types.
//!
//! A [`Program`] turns each method into closures the first time that it is called, so names and types
//! are looked up once. A [`Machine`] holds one instance of the class, and the handles.

mod aliases;
mod arrays;
mod binary;
mod cells;
mod collections;
mod cursors;
mod exact;
mod expression;
mod fault;
mod keyed;
mod layout;
mod lvalue;
mod machine;
mod operators;
mod primitives;
mod program;
mod rows;
mod rules;
mod scope;
mod statement;
mod table;
mod value;

pub use fault::{Cause, Fault, Outcome};
pub use machine::{Machine, Program, Routine};
pub use rules::Rules;
pub use value::Value;
