//! Finding the children that a traversal must visit.

use std::hint::{black_box, select_unpredictable};

use super::stack::is_checkpoint;
use super::{INLINE, Node, Nodes, Raw};
use crate::FormSet;

/// A tree of no more nodes than this fits in the processor's cache.
const LARGE: u32 = 4096;

/// A child, and which field it is.
pub(crate) type Child = (usize, Raw);

impl Nodes<'_> {
    /// A node, and those of its children that may hold one of `forms`. This is the quick way: it
    /// declines a node that is spilled or large, or so deep that the stack is to be checked.
    #[inline(always)]
    pub(crate) fn open(
        self,
        raw: Raw,
        forms: FormSet,
        depth: u32,
    ) -> Option<(Node, impl Iterator<Item = Child>)> {
        let store = self.0.borrow();
        let node = store.nodes[raw];
        if node.is_spilled() || node.size > LARGE || is_checkpoint(depth) {
            return None;
        }
        let bit = |at: usize| {
            let child = store.child(node.header.is_inline_child(at), node.words[at]);
            u32::from(child.contains.meets(forms)) << at
        };
        let bits = if node.header.has_inline_children() { bit(0) | bit(1) | bit(2) } else { 0 };
        Some((node, Chosen { bits, words: node.words }))
    }

    /// The children of any node that may hold one of `forms`.
    pub(crate) fn wanted(self, node: Node, forms: FormSet) -> impl Iterator<Item = Child> {
        let mut from = 0;
        std::iter::from_fn(move || self.next_wanted(&node, from, forms).inspect(|(at, _)| from = at + 1))
    }

    fn next_wanted(self, parent: &Node, from: usize, forms: FormSet) -> Option<Child> {
        let store = self.0.borrow();
        let holds = |&(at, word): &(usize, u32)| store.child(parent.is_child(at), word).contains.meets(forms);
        let (at, word) = (from..).zip(store.words(parent)[from..].iter().copied()).find(holds)?;
        let child = Raw::from_word(word);
        if parent.size > LARGE {
            self.prefetch(child);
        }
        Some((at, child))
    }

    /// A small part of a large tree mostly lies just before its root. Reading that stretch in order is
    /// far quicker than waiting for each node in turn.
    fn prefetch(self, root: Raw) {
        let nodes = &self.0.borrow().nodes;
        if let size @ ..=LARGE = nodes[root].size {
            let one_to_a_cache_line = (root.word().saturating_sub(size)..root.word()).step_by(2);
            black_box(one_to_a_cache_line.fold(0, |any, id| any | nodes[Raw::from_word(id)].hash));
        }
    }
}

/// The inline words that have a bit.
struct Chosen {
    bits: u32,
    words: [u32; INLINE],
}

impl Iterator for Chosen {
    type Item = Child;

    /// Indexing the words would put them in memory, and every descent would wait for the load.
    #[inline(always)]
    fn next(&mut self) -> Option<Child> {
        let Chosen { bits, words: [a, b, c] } = *self;
        self.bits &= bits.wrapping_sub(1);
        let word = select_unpredictable(bits & 1 != 0, a, select_unpredictable(bits & 2 != 0, b, c));
        (bits != 0).then_some((bits.trailing_zeros() as usize, Raw::from_word(word)))
    }
}
