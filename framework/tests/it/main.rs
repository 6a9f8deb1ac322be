//! The framework as a user's crate sees it.

mod analyses;
mod arithmetic;
mod casts;
mod compile_fail;
mod emit;
mod fresh;
mod passes;
mod stores;
mod text;
mod threads;
mod traversals;
