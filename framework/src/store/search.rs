//! Finding the children that a traversal must visit.

use std::hint::black_box;
use std::ops::Range;

use super::node::Header;
use super::page::{Frame, SLOTS};
use super::stack::is_running_out;
use super::{Entry, INLINE, Node, Raw};
use crate::{FormSet, Lang};

/// A tree of no more nodes than this is too shallow to use up what is left of the stack.
const SMALL: u32 = 64;
/// One of no more than this takes half a megabyte at most, which fits in a core's own cache.
const CACHED: u32 = 1 << 14;

impl Entry {
    /// The node, if it can be visited the quick way: its words are inline, and there is stack enough.
    #[inline(always)]
    pub(crate) fn open(self, sought: &FormSet) -> Option<Node> {
        if self.size() > SMALL && !self.can_descend(sought) {
            return None;
        }
        self.inline_node()
    }

    #[inline(always)]
    pub(crate) fn inline_node(self) -> Option<Node> {
        Some(self.node()).filter(|node| !node.is_spilled())
    }

    /// Which of the first fields are children.
    #[inline(always)]
    pub(crate) fn shape(self) -> [bool; INLINE] {
        let header = Header(self.slot().get(2) as u32);
        [header.is_child(0), header.is_child(1), header.is_child(2)]
    }

    /// Looks up a child, which most often lies in the same page.
    #[inline(always)]
    pub(crate) fn child(self, word: u32) -> Entry {
        Entry { raw: Raw::from_word(word), frame: self.frame.or_that_of(word) }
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
                let start = root.saturating_sub(size);
                for page in start / SLOTS..root / SLOTS {
                    if let Some(frame) = Frame::of_page(page) {
                        touch(frame, start.max(page * SLOTS)..(page + 1) * SLOTS);
                    }
                }
                touch(part.frame, start.max(root - root % SLOTS)..root);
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

    /// Word by word, so that they stay in registers.
    #[inline(always)]
    pub(crate) fn has_words(&self, [a, b, c]: [u32; INLINE]) -> bool {
        a == self.words[0] && b == self.words[1] && c == self.words[2]
    }

    #[inline(always)]
    pub(crate) fn with_inline_words(self, words: [u32; INLINE]) -> Node {
        Node { words, ..self }
    }
}
