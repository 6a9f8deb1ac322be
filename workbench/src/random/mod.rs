//! Random programs, and smaller ones, from a language's declaration.

mod hints;

pub use hints::Hints;
