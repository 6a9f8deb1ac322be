//! Sets of forms, by tag.

/// How many tags have a bit in a node's own slot.
const FIRST: u16 = 31;
const LAST: u16 = 255;
/// The tag of a list, which is above that of any form.
pub(crate) const LIST: u16 = (1 << 13) - 1;

/// A set of forms. It is exact for a language's first 255; any after those share one bit.
#[derive(Clone, Copy)]
pub struct FormSet {
    /// The first tags, and whether there are later ones. Most tests of a node need no more.
    pub(crate) first: u64,
    pub(crate) all: [u64; 4],
}

impl FormSet {
    /// No form.
    pub const EMPTY: FormSet = FormSet::of(&[]);
    /// Every form.
    pub const ALL: FormSet = FormSet::starting_at(0);

    pub(crate) const HAS_LATER: u64 = 1 << FIRST;
    pub(crate) const FIRST_BITS: u32 = FIRST as u32 + 1;

    /// The forms with these tags.
    #[inline]
    pub const fn of(mut tags: &[u16]) -> FormSet {
        let mut set = FormSet { first: 0, all: [0; 4] };
        while let [tag, rest @ ..] = tags {
            set.first |= FormSet::first_of(*tag);
            set.all[position(*tag) / 64] |= 1 << (position(*tag) % 64);
            tags = rest;
        }
        set
    }

    #[inline(always)]
    pub(crate) const fn first_of(tag: u16) -> u64 {
        1 << if tag < FIRST { tag } else { FIRST }
    }

    /// Likewise in a small language, in one instruction. A list gets the bit that no form there has.
    #[inline(always)]
    pub(crate) const fn small_bit(tag: u16) -> u32 {
        1 << (tag as u32 % FormSet::FIRST_BITS)
    }

    /// The bit of a later form. Any other tag has none.
    #[inline(always)]
    pub(crate) fn later_of(tag: u16) -> [u64; 4] {
        static BITS: [[u64; 4]; 257] = {
            let (mut bits, mut tag) = ([[0; 4]; 257], FIRST as usize);
            while tag <= LAST as usize {
                bits[tag][tag / 64] = 1 << (tag % 64);
                tag += 1;
            }
            bits
        };
        BITS[position(tag) + usize::from(tag == LIST)]
    }

    /// The forms with this tag or a later one.
    #[inline]
    pub(crate) const fn starting_at(tag: usize) -> FormSet {
        const fn from(bit: usize, start: usize) -> u64 {
            u64::MAX.unbounded_shl(bit.saturating_sub(start) as u32)
        }
        let bit = position(tag as u16);
        FormSet {
            first: (from(bit, 0) % FormSet::HAS_LATER) | FormSet::HAS_LATER,
            all: [from(bit, 0), from(bit, 64), from(bit, 128), from(bit, 192)],
        }
    }

    /// The forms of both.
    #[inline(always)]
    pub const fn union(self, other: FormSet) -> FormSet {
        let (a, b) = (self.all, other.all);
        FormSet { first: self.first | other.first, all: [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]] }
    }

    #[inline(always)]
    pub(crate) const fn is_empty(&self) -> bool {
        self.first == 0
    }

    #[inline(always)]
    pub(crate) fn meets_later(&self, b: [u64; 4]) -> bool {
        let a = &self.all;
        a[0] & b[0] | a[1] & b[1] | a[2] & b[2] | a[3] & b[3] != 0
    }

    /// It may say so of a list too.
    #[inline(always)]
    pub(crate) fn has(&self, tag: u16) -> bool {
        self.all[position(tag) / 64] >> (position(tag) % 64) & 1 == 1
    }
}

#[inline(always)]
const fn position(tag: u16) -> usize {
    (if tag < LAST { tag } else { LAST }) as usize
}
