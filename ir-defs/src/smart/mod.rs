//! Smart constructors. Each may give a simpler node in place of the one asked for.
//!
//! A form keeps its constructor in every later language, so a rule builds only forms that live as long
//! as those it matched. No rule moves work out from under a condition, or into a loop.

mod data;
mod operators;
mod rows;
mod statements;

/// The languages name their constructors through this, so that they do not import the rules, which are written on them.
pub enum Smart {}
