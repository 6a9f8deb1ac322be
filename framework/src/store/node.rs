//! A node's form and fields.

use smallvec::SmallVec;

use super::{Raw, page};
pub(crate) use crate::form_set::LIST;

/// How many words a node holds itself. One with more holds their first slot and their number.
pub(crate) const INLINE: usize = 3;
pub(super) const WORDS_IN_SLOT: usize = 8;
pub(crate) type Words = SmallVec<[u32; WORDS_IN_SLOT]>;

/// A node as it is stored: one word for each field.
#[derive(Clone, Copy)]
pub struct Node {
    pub(super) header: Header,
    pub(super) words: [u32; INLINE],
}

/// The tag, the number of words, and which of those are children and names.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Header(pub(super) u32);

impl Header {
    const SPILLED: u32 = INLINE as u32 + 1;
    /// No node has it.
    pub(super) const NONE: Header = Header(u32::MAX);

    /// The masks have a bit for each word; the last stands for all later words too.
    #[inline(always)]
    pub(super) const fn new(tag: u16, (children, names): (u8, u8), len: usize) -> Header {
        let (len, children) = match len {
            ..=INLINE => (len as u32, children & ((1 << len) - 1)),
            _ => (Header::SPILLED, children),
        };
        Header(tag as u32 | len << 13 | (children as u32) << 16 | (names as u32) << 24)
    }

    #[inline(always)]
    pub(super) fn tag(self) -> u16 {
        self.0 as u16 & LIST
    }

    /// The bit for its own form among the first forms. A list has none.
    #[inline(always)]
    pub(super) fn first_form(self) -> u32 {
        static BITS: [u32; 1 << 13] = {
            let (mut bits, mut tag) = ([0; 1 << 13], 0);
            while tag < LIST {
                bits[tag as usize] = crate::FormSet::first_of(tag) as u32;
                tag += 1;
            }
            bits
        };
        BITS[usize::from(self.tag())]
    }

    #[inline(always)]
    pub(super) fn children(self) -> u8 {
        (self.0 >> 16) as u8
    }

    #[inline(always)]
    fn names(self) -> u8 {
        (self.0 >> 24) as u8
    }

    #[inline(always)]
    pub(super) fn is_child(self, at: usize) -> bool {
        self.0 & 1 << (16 + at.min(7)) != 0
    }

    #[inline(always)]
    pub(super) fn is_spilled(self) -> bool {
        self.0 >> 13 & Header::SPILLED != 0
    }

    #[inline(always)]
    fn inline_len(self) -> Option<usize> {
        (!self.is_spilled()).then_some((self.0 >> 13 & 3) as usize)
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
            _ if N <= WORDS_IN_SLOT => {
                let slot = page::slot(self.words[0]);
                std::array::from_fn(|at| word_in(slot, at))
            }
            _ => std::array::from_fn(|at| self.word(at)),
        }
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.header.inline_len().unwrap_or(self.words[1] as usize)
    }

    #[inline]
    pub(crate) fn word(&self, at: usize) -> u32 {
        match self.is_spilled() {
            true => word_in(page::slot(self.words[0] + (at / WORDS_IN_SLOT) as u32), at % WORDS_IN_SLOT),
            false => self.words[at],
        }
    }

    #[inline(always)]
    pub(crate) fn is_spilled(&self) -> bool {
        self.header.is_spilled()
    }

    /// Just the fields, of words like this node's.
    #[inline(always)]
    pub(crate) fn unpadded<'a>(&self, words: &'a [u32]) -> &'a [u32] {
        &words[..self.len().min(words.len())]
    }

    /// Calls `visit` on a copy of the words.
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
        let ([a, b, c], len) = (self.words, self.len());
        let words_at = |id: u32| {
            let slot = page::slot(id);
            std::array::from_fn::<_, WORDS_IN_SLOT, _>(|at| word_in(slot, at))
        };
        match len {
            ..=INLINE => Words::from_buf_and_len([a, b, c, 0, 0, 0, 0, 0], len),
            _ if len <= WORDS_IN_SLOT => Words::from_buf_and_len(words_at(a), len),
            _ => {
                let mut words = Vec::with_capacity(len.next_multiple_of(WORDS_IN_SLOT));
                (a..).take(len.div_ceil(WORDS_IN_SLOT)).for_each(|id| words.extend(words_at(id)));
                words.truncate(len);
                Words::from_vec(words)
            }
        }
    }

    #[inline]
    pub(crate) fn is_child(&self, at: usize) -> bool {
        self.header.is_child(at)
    }

    #[inline]
    pub(crate) fn is_name(&self, at: usize) -> bool {
        self.header.names() >> at.min(7) & 1 == 1
    }

    /// The positions of its children.
    #[inline(always)]
    pub(crate) fn child_fields(&self) -> impl Iterator<Item = usize> + use<> {
        let (mut bits, mut rest) = (self.header.children(), 0..0);
        if self.is_spilled() {
            let len = self.words[1] as usize;
            rest = WORDS_IN_SLOT..if self.is_child(WORDS_IN_SLOT) { len } else { 0 };
            bits &= u8::MAX >> WORDS_IN_SLOT.saturating_sub(len);
        }
        std::iter::from_fn(move || match bits {
            0 => rest.next(),
            _ => {
                let at = bits.trailing_zeros() as usize;
                bits &= bits - 1;
                Some(at)
            }
        })
    }

    pub(crate) fn children(self) -> impl Iterator<Item = Raw> {
        self.child_fields().map(move |at| Raw::from_word(self.word(at)))
    }

    /// A node like this one with as many other words, past any smart constructor.
    pub(crate) fn relist(&self, words: &[u32]) -> Raw {
        debug_assert_eq!(words.len(), self.len());
        Raw::alloc(self.tag(), (self.header.children(), self.header.names()), words)
    }
}

#[inline(always)]
fn word_in(slot: &page::Slot, at: usize) -> u32 {
    (slot.get(at / 2) >> (at % 2 * 32)) as u32
}
