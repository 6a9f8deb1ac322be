//! Where nodes live: one append-only arena for each thread.
//!
//! Every language uses the same node, a tag and some words, so a subtree that a pass leaves alone is
//! shared with the pass's output, even in another language. Ids cannot leave their thread, and the
//! arena is freed with it.

mod arena;
mod node;
mod raw;
mod search;
mod stack;

pub(crate) use arena::Nodes;
pub use node::Node;
pub(crate) use node::{INLINE, LIST, Words};
pub use raw::Raw;
pub(crate) use search::Child;
pub(crate) use stack::{descend, grow};
