//! What a parent records of its fields. It is small enough to stay in registers as a traversal returns.

use super::entry::pair;
use super::node::Header;
use super::{Entry, INLINE, Raw};
use crate::FormSet;

/// A field's word, with the first forms, the hash and the size of what it holds.
#[derive(Clone, Copy)]
pub(crate) struct Digest {
    word_and_forms: u64,
    hash_and_size: u64,
}

impl Digest {
    /// No node has the id 0.
    pub(super) const NONE: Digest = Digest { word_and_forms: 0, hash_and_size: 0 };

    #[inline(always)]
    pub(super) fn new(word: u32, first_forms: u32, hash_and_size: u64) -> Digest {
        Digest { word_and_forms: pair(word, first_forms), hash_and_size }
    }

    /// That of a field which is no child.
    #[inline(always)]
    pub(crate) fn of_word(word: u32) -> Digest {
        Digest::new(word, 0, word.into())
    }

    #[inline(always)]
    pub(crate) fn raw(self) -> Raw {
        Raw::from_word(self.word_and_forms as u32)
    }
}

impl Entry {
    #[inline(always)]
    pub(crate) fn digest(self) -> Digest {
        Digest::new(self.raw.word(), self.slot().get(0) as u32, self.slot().get(1))
    }
}

/// The sum of the digests of a node's inline fields.
#[derive(Clone, Copy, Default)]
pub(crate) struct Fields {
    /// In the high half.
    forms: u64,
    hash: u32,
    size: u64,
}

const FACTORS: [u32; INLINE] = [0x9e37_79b1, 0x85eb_ca77, 0xc2b2_ae3d];
const HEADER_FACTOR: u32 = 0x27d4_eb2f;

impl Fields {
    #[inline(always)]
    pub(crate) fn of([a, b, c]: [Digest; INLINE]) -> Fields {
        Fields::default().with(0, a).with(1, b).with(2, c)
    }

    #[inline(always)]
    pub(super) fn of_words([a, b, c]: [u32; INLINE]) -> Fields {
        Fields::of([Digest::of_word(a), Digest::of_word(b), Digest::of_word(c)])
    }

    #[inline(always)]
    fn with(self, at: usize, field: Digest) -> Fields {
        Fields {
            forms: self.forms | field.word_and_forms,
            hash: self.hash.wrapping_add((field.hash_and_size as u32).wrapping_mul(FACTORS[at])),
            size: self.size + (field.hash_and_size >> 32),
        }
    }

    #[inline(always)]
    pub(crate) fn hold_later_forms(self) -> bool {
        self.forms >> 32 & FormSet::HAS_LATER != 0
    }

    /// The first forms, and the hash and size, of a node with these fields.
    #[inline(always)]
    pub(super) fn under(self, header: Header, own_form: u32) -> (u32, u64) {
        let forms = (self.forms >> 32) as u32 | own_form;
        // The rotation keeps the sum from being the same when grandchildren change places.
        (forms, pair(self.sum(header).rotate_left(15), (self.size + 1).min(u32::MAX.into()) as u32))
    }

    /// Its high bits depend on the header and on every field.
    #[inline(always)]
    pub(super) fn sum(self, header: Header) -> u32 {
        self.hash.wrapping_add(header.0.wrapping_mul(HEADER_FACTOR))
    }
}
