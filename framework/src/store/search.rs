//! Finding the children that a traversal must visit.

use std::hint::black_box;
use std::ops::Range;

use super::page::{Frame, SLOTS};
use super::stack::is_running_out;
use super::{Entry, INLINE, Node, Raw};
use crate::{FormSet, Lang};

/// A tree of no more nodes than this is too shallow to use up what is left of the stack.
const SMALL: u32 = 64;
/// One of no more than this fits in the processor's cache.
const CACHED: u32 = 2048;

impl Entry {
    /// The node, if it can be visited the quick way: its words are inline, and there is stack enough.
    #[inline(always)]
    pub(crate) fn open(self, sought: &FormSet) -> Option<Node> {
        let is_ready = self.size() <= SMALL || self.can_descend(sought);
        Some(self.node()).filter(|node| is_ready && !node.is_spilled())
    }

    /// Whether one of these forms of `L` is in the subtree.
    #[inline(always)]
    pub(crate) fn holds_of<L: Lang>(self, forms: &FormSet) -> bool {
        if L::IS_SMALL { self.slot().get(0) & forms.first != 0 } else { self.holds(forms) }
    }

    /// Gets ready to visit the children, unless that needs a new stack first.
    #[cold]
    #[inline(never)]
    pub(crate) fn can_descend(self, sought: &FormSet) -> bool {
        if self.size() > CACHED {
            self.prefetch_parts(sought);
        }
        self.size() <= SMALL || !is_running_out()
    }

    /// A small part of a large tree mostly lies just before its root. Reading that stretch in order is
    /// far quicker than waiting for each node in turn.
    #[inline(never)]
    fn prefetch_parts(self, sought: &FormSet) {
        for part in self.node().children().take(INLINE).map(Entry::of) {
            let (root, size) = (part.raw.word(), part.size());
            if size <= CACHED && part.holds(sought) {
                let (start, page_start) = (root.saturating_sub(size), root - root % SLOTS);
                if start < page_start
                    && let Some(frame) = Frame::before(root)
                {
                    touch(frame, start..page_start);
                }
                touch(part.frame, start.max(page_start)..root);
            }
        }
    }
}

fn touch(frame: &Frame, ids: Range<u32>) {
    let one_to_a_cache_line = ids.step_by(2);
    black_box(one_to_a_cache_line.fold(0, |any, id| any | frame.slot(id).get(0)));
}

impl Node {
    /// The child in an inline word, if that is one.
    #[inline(always)]
    pub(crate) fn child(&self, at: usize) -> Option<Entry> {
        if self.is_child(at) { Some(Entry::of(Raw::from_word(self.words[at]))) } else { None }
    }

    /// The words and their padding, of a node that is not spilled.
    #[inline(always)]
    pub(crate) fn inline_words(&self) -> [u32; INLINE] {
        self.words
    }

    #[inline(always)]
    pub(crate) fn with_inline_words(self, words: [u32; INLINE]) -> Node {
        Node { words, ..self }
    }
}
