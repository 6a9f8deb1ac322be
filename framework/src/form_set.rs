//! Sets of forms, by tag.

/// How many tags have a bit in the first word.
const FIRST: usize = 39;
const LAST: usize = FIRST + 4 * 64 - 1;

/// A set of forms. It is exact for a language's first 294; any after those share one bit.
#[derive(Clone, Copy)]
pub struct FormSet {
    /// The first tags, and whether there are later ones. Most tests need no more.
    pub(crate) first: u64,
    later: [u64; 4],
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
        let mut set = FormSet { first: 0, later: [0; 4] };
        while let [tag, rest @ ..] = tags {
            set = set.union(FormSet { first: FormSet::first_of(*tag), later: FormSet::later_of(*tag) });
            tags = rest;
        }
        set
    }

    #[inline(always)]
    pub(crate) const fn first_of(tag: u16) -> u64 {
        1 << if (tag as usize) < FIRST { tag as usize } else { FIRST }
    }

    /// A list has no bit.
    #[inline(always)]
    pub(crate) const fn later_of(tag: u16) -> [u64; 4] {
        let bit =
            if tag == crate::store::LIST { usize::MAX } else { position(tag as usize).wrapping_sub(FIRST) };
        let (word, mask) = (bit / 64, 1 << (bit % 64));
        [
            (word == 0) as u64 * mask,
            (word == 1) as u64 * mask,
            (word == 2) as u64 * mask,
            (word == 3) as u64 * mask,
        ]
    }

    /// The forms with this tag or a later one.
    #[inline]
    pub(crate) const fn starting_at(tag: usize) -> FormSet {
        const fn from(bit: usize, start: usize) -> u64 {
            u64::MAX.unbounded_shl(bit.saturating_sub(start) as u32)
        }
        let bit = position(tag);
        FormSet {
            first: from(bit, 0) % FormSet::HAS_LATER | FormSet::HAS_LATER,
            later: [from(bit, FIRST), from(bit, FIRST + 64), from(bit, FIRST + 128), from(bit, FIRST + 192)],
        }
    }

    /// The forms of both.
    #[inline(always)]
    pub const fn union(self, other: FormSet) -> FormSet {
        let (a, b) = (self.later, other.later);
        FormSet {
            first: self.first | other.first,
            later: [a[0] | b[0], a[1] | b[1], a[2] | b[2], a[3] | b[3]],
        }
    }

    #[inline(always)]
    pub(crate) const fn is_empty(&self) -> bool {
        self.first == 0
    }

    #[inline(always)]
    pub(crate) fn meets_later(&self, b: [u64; 4]) -> bool {
        let a = &self.later;
        a[0] & b[0] | a[1] & b[1] | a[2] & b[2] | a[3] & b[3] != 0
    }

    /// It may say so of a list too.
    #[inline(always)]
    pub(crate) fn has(&self, tag: u16) -> bool {
        match position(tag.into()).checked_sub(FIRST) {
            None => self.first >> tag & 1 == 1,
            Some(bit) => self.later[bit / 64] >> (bit % 64) & 1 == 1,
        }
    }
}

#[inline(always)]
const fn position(tag: usize) -> usize {
    if tag < LAST { tag } else { LAST }
}
