//! Random programs, and smaller ones, from a language's declaration.
//!
//! The declaration gives sorts and scopes, but no types. So a program [grows](grow) by small edits, each of
//! which is kept only if the program still has a meaning, and by preference if that meaning changes.

mod generate;
mod grammar;
mod grow;
mod hints;
mod shrink;
mod sites;

pub use grammar::Grammar;
pub use grow::{Behaviour, grow};
pub use hints::Hints;
pub use shrink::shrink;
