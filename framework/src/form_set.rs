//! Sets of forms, by tag.

const WORDS: usize = 5;
const LAST: usize = WORDS * 64 - 1;

/// A set of forms. It is exact for a language's first 319; any after those share one bit.
#[derive(Clone, Copy)]
pub struct FormSet([u64; WORDS]);

impl FormSet {
    /// No form.
    pub const EMPTY: FormSet = FormSet([0; WORDS]);
    /// Every form.
    pub const ALL: FormSet = FormSet([u64::MAX; WORDS]);

    /// The forms with these tags.
    #[inline]
    pub const fn of(mut tags: &[u16]) -> FormSet {
        let mut words = [0; WORDS];
        while let [tag, rest @ ..] = tags {
            let bit = bit(*tag as usize);
            words[bit / 64] |= 1 << (bit % 64);
            tags = rest;
        }
        FormSet(words)
    }

    /// The forms with this tag or a later one.
    #[inline]
    pub(crate) const fn starting_at(tag: usize) -> FormSet {
        let (mut words, mut at, first) = ([0; WORDS], 0, bit(tag));
        while at < WORDS {
            words[at] = u64::MAX.unbounded_shl(first.saturating_sub(at * 64) as u32);
            at += 1;
        }
        FormSet(words)
    }

    /// The forms of both.
    #[inline]
    pub const fn union(mut self, other: FormSet) -> FormSet {
        let mut at = 0;
        while at < WORDS {
            self.0[at] |= other.0[at];
            at += 1;
        }
        self
    }

    #[inline]
    pub(crate) const fn is_empty(self) -> bool {
        matches!(self.0, [0, 0, 0, 0, 0])
    }

    #[inline]
    pub(crate) fn meets(self, other: FormSet) -> bool {
        let ([a, b, c, d, e], other) = (self.0, other.0);
        a & other[0] | b & other[1] | c & other[2] | d & other[3] | e & other[4] != 0
    }

    #[inline]
    pub(crate) fn has(&self, tag: u16) -> bool {
        let bit = bit(tag.into());
        self.0[bit / 64] >> (bit % 64) & 1 == 1
    }
}

#[inline]
const fn bit(tag: usize) -> usize {
    if tag < LAST { tag } else { LAST }
}
