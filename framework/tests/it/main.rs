//! The framework as a user's crate sees it.

mod arithmetic;
mod casts;
mod compile_fail;
mod emit;
mod passes;
mod text;
mod traversals;
