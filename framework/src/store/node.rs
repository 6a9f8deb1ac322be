//! The layout of a node.

use smallvec::SmallVec;

use super::{Nodes, Raw};
use crate::FormSet;

/// How many words a node holds itself. One with more holds their start and number.
pub(crate) const INLINE: usize = 3;
/// The tag of a list.
pub(crate) const LIST: u16 = u16::MAX;

pub(crate) type Words = SmallVec<[u32; 8]>;

/// A node as it is stored: one word for each field.
#[derive(Clone, Copy)]
pub struct Node {
    /// The forms in this subtree, by which traversals skip it.
    pub(crate) contains: FormSet,
    pub(super) hash: u32,
    /// How many nodes the subtree has, if it shared none. It saturates.
    pub(super) size: u32,
    pub(super) header: Header,
    pub(super) words: [u32; INLINE],
}

/// One word, because the processor stalls on reading whole what it has just copied in pieces.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Header(pub(super) u32);

impl Header {
    const SPILLED: u32 = INLINE as u32 + 1;

    /// `children` has a bit for each word that is a node; the last stands for all later words too.
    #[inline(always)]
    pub(super) const fn new(tag: u16, children: u8, len: usize) -> Header {
        let (len, inline_children) = match len {
            ..=INLINE => (len as u32, children as u32 & ((1 << len) - 1)),
            _ => (Header::SPILLED, 0),
        };
        Header(tag as u32 | (children as u32) << 16 | inline_children << 24 | len << 28)
    }

    #[inline(always)]
    pub(super) fn tag(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    fn children(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    pub(super) fn is_child(self, at: usize) -> bool {
        self.children() >> at.min(7) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn is_inline_child(self, at: usize) -> bool {
        self.0 >> (24 + at) & 1 == 1
    }

    #[inline(always)]
    pub(super) fn has_inline_children(self) -> bool {
        self.0 >> 24 & ((1 << INLINE) - 1) != 0
    }

    #[inline(always)]
    fn inline_len(self) -> Option<usize> {
        (self.0 >> 28 < Header::SPILLED).then_some((self.0 >> 28) as usize)
    }
}

impl Node {
    /// The position of this node's form in its language.
    #[inline]
    pub fn tag(&self) -> u16 {
        self.header.tag()
    }

    /// The words of a form that has `N` fields.
    #[inline]
    pub fn fields<const N: usize>(&self) -> [u32; N] {
        match N {
            ..=INLINE => std::array::from_fn(|at| self.words[at]),
            _ => self.read_spilled(|words| std::array::from_fn(|at| words[at])),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.header.inline_len().unwrap_or(self.words[1] as usize)
    }

    #[inline]
    pub(crate) fn word(&self, at: usize) -> u32 {
        if self.is_spilled() { self.read_spilled(|words| words[at]) } else { self.words[at] }
    }

    #[inline(always)]
    pub(crate) fn is_spilled(&self) -> bool {
        self.header.inline_len().is_none()
    }

    /// The words and their padding, of a node that is not spilled.
    #[inline(always)]
    pub(crate) fn inline_words(&self) -> [u32; INLINE] {
        self.words
    }

    /// Just the fields, of words like this node's.
    #[inline(always)]
    pub(crate) fn unpadded<'a>(&self, words: &'a [u32]) -> &'a [u32] {
        &words[..self.len().min(words.len())]
    }

    /// Calls `visit` on a copy of the words, so that it is free to build nodes.
    #[inline(always)]
    pub(crate) fn with_words<R>(&self, visit: impl FnOnce(&mut [u32]) -> R) -> R {
        let (mut inline, mut spilled);
        visit(if self.is_spilled() {
            spilled = self.all_words();
            &mut spilled
        } else {
            inline = self.words;
            &mut inline[..self.len()]
        })
    }

    #[inline(never)]
    pub(crate) fn all_words(self) -> Words {
        match self.header.inline_len() {
            Some(len) => Words::from_slice(&self.words[..len]),
            None => self.read_spilled(Words::from_slice),
        }
    }

    #[inline]
    fn read_spilled<R>(&self, read: impl FnOnce(&[u32]) -> R) -> R {
        let [start, len, ..] = self.words.map(|word| word as usize);
        Nodes::with(|nodes| nodes.read_spilled(start..start + len, read))
    }

    #[inline]
    pub(crate) fn is_child(&self, at: usize) -> bool {
        self.header.is_child(at)
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Raw> {
        (0..self.len()).filter(move |&at| self.is_child(at)).map(move |at| Raw::from_word(self.word(at)))
    }

    /// A list like this one, with other elements.
    pub(crate) fn relist(&self, words: &[u32]) -> Raw {
        Raw::alloc(LIST, self.header.children(), words)
    }
}
