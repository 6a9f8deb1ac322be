//! What several passes ask of a program. That which other crates need too is in [`passmill_ir::analysis`].

pub mod aliasing;
pub mod control;
