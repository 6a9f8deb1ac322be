//! Finding the children that a traversal must visit.

use std::hint::select_unpredictable;

use super::stack::is_checkpoint;
use super::{Entry, INLINE, Node, Raw};
use crate::FormSet;

/// A child, and which field it is.
pub(crate) type Child = (usize, Raw);

/// The nodes, as a traversal sees them.
#[derive(Clone, Copy)]
pub(crate) struct Nodes<'a>(std::marker::PhantomData<&'a ()>);

impl Nodes<'_> {
    #[inline(always)]
    pub(crate) fn with<R>(access: impl FnOnce(Nodes<'_>) -> R) -> R {
        access(Nodes(std::marker::PhantomData))
    }

    #[inline(always)]
    pub(crate) fn get(self, raw: Raw) -> Node {
        raw.node()
    }

    /// A node like `old`, whose words are inline, with other children.
    #[inline(always)]
    pub(crate) fn like(self, old: &Node, words: [u32; INLINE]) -> Raw {
        old.relist(&words[..old.len()])
    }

    /// A node, and those of its children that hold one of `forms`. This is the quick way: it
    /// declines a node that is spilled, or so deep that the stack is to be checked.
    #[inline(always)]
    pub(crate) fn open(
        self,
        raw: Raw,
        forms: FormSet,
        depth: u32,
    ) -> Option<(Node, impl Iterator<Item = Child>)> {
        let node = raw.node();
        if node.is_spilled() || is_checkpoint(depth) {
            return None;
        }
        let bit = |at: usize| {
            u32::from(node.is_child(at) && Entry::of(Raw::from_word(node.words[at])).holds(&forms)) << at
        };
        Some((node, Chosen { bits: bit(0) | bit(1) | bit(2), words: node.words }))
    }

    /// The children of any node that hold one of `forms`.
    pub(crate) fn wanted(self, node: Node, forms: FormSet) -> impl Iterator<Item = Child> {
        let children = (0..node.len()).filter(move |&at| node.is_child(at));
        children
            .map(move |at| (at, Raw::from_word(node.word(at))))
            .filter(move |(_, child)| child.may_hold(forms))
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
