//! Control flow, from the labels that a language declares: successors, dominators and dataflow.
//!
//! A [`Graph`] numbers the [`Step`]s of a list of blocks or instructions. An analysis of it is a
//! [`Lattice`] and a transfer function, given to [`Graph::forward`] or [`Graph::backward`].

mod dataflow;
mod dominators;
mod graph;
mod lattice;
mod liveness;
mod step;

pub use dataflow::Facts;
pub use dominators::Dominators;
pub use fixedbitset::FixedBitSet as BitSet;
pub use graph::Graph;
pub use lattice::Lattice;
pub use step::Step;
