//! The query planner: rewrites an expression so that it reads views in place of state collections.
//!
//! Whatever is free in a comprehension is *outer*: a parameter, scalar state, an enclosing loop's
//! variable. What depends on its own variables alone, and can be maintained under every write that
//! changes it, is *inner*. A view is made of inner expressions, and read with outer ones.

mod access_path;
mod aggregates;
mod budget;
mod context;
mod distinct;
mod equalities;
mod index_scan;
mod maintainable;
mod memo;
mod order;
mod rewrite;
mod shared;
mod split;
mod subqueries;

pub use context::{Consumer, Planner, Purpose};
