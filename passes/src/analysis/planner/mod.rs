//! The query planner: rewrites an expression so that it reads views in place of state collections.
//!
//! Whatever is free in a comprehension is *outer*: a parameter, scalar state, an enclosing loop's
//! variable. What depends on its own variables alone, and can be maintained under every write that
//! changes it, is *inner*. A view is made of inner expressions, and read with outer ones.

mod access_path;
mod aggregates;
mod alternatives;
mod budget;
mod carried;
mod choices;
mod comparison;
mod context;
mod differences;
mod distinct;
mod equalities;
mod implications;
mod index_scan;
mod joins;
mod lookups;
mod maintainable;
mod memo;
mod nearest;
mod order;
mod pages;
mod prefixes;
mod quantifiers;
mod ranges;
mod rewrite;
mod shared;
mod shifts;
mod split;
mod subqueries;
mod thresholds;
mod ties;
mod waste;
mod wrapping;

pub use comparison::Comparison;
pub use context::{Consumer, Planner, Purpose};
pub use order::first_tie_wins;
