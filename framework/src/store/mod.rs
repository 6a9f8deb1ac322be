//! Where nodes live: in pages that every thread can read, each filled by one thread and owned by a [`Store`].
//!
//! Every language uses the same node, a tag and some words, so a subtree that a pass leaves alone is
//! shared with the pass's output, even in another language.

mod build;
mod cursor;
mod digest;
mod edit;
mod entry;
mod id;
mod identity;
mod node;
mod owner;
mod page;
mod raw;
mod search;
mod stack;

pub(crate) use build::assemble;
pub(crate) use cursor::next_id;
pub(crate) use digest::{Digest, Fields};
pub(crate) use entry::Entry;
pub use id::Raw;
pub use identity::is_tracing;
pub(crate) use identity::with_distinct_nodes;
pub use node::Node;
pub(crate) use node::{INLINE, LIST, Words};
pub use owner::Store;
pub(crate) use owner::{Pages, lend_pages, take_back_pages, with_facts};
pub(crate) use page::add_to_reserve;
pub(crate) use stack::{descend, grow, on_new_stack};
