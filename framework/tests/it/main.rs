//! The framework as a user's crate sees it.

mod analyses;
mod arithmetic;
mod casts;
mod compile_fail;
mod emit;
mod flow;
mod fresh;
mod lowering;
mod notation;
mod origins;
mod passes;
mod patterns;
mod readme;
mod results;
mod scopes;
mod stores;
mod text;
mod threads;
mod traversals;
