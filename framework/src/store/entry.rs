//! A node's place in its page, and the layout of what is there.
//!
//! | quarter of the slot | low bits | high bits |
//! |---|---|---|
//! | 0 | the first forms beneath it, and where the later ones are | its highest serial, once that is known |
//! | 1 | its hash | its size |
//! | 2 | its header | word 0 |
//! | 3 | word 1 | word 2 |
//!
//! A node that has later forms beneath it points to a slot of its page that holds their set, which
//! many nodes share. Small languages have no later forms.

use super::node::Header;
use super::page::{Frame, SLOTS, Slot};
use super::{Node, Raw};
use crate::FormSet;

pub(super) const FORM_BITS: u32 = FormSet::FIRST_BITS;
const SERIAL_SHIFT: u32 = FORM_BITS + SLOTS.ilog2();

/// A node that has been looked up.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) raw: Raw,
    pub(super) frame: &'static Frame,
}

#[inline(always)]
pub(super) fn pair(low: u32, high: u32) -> u64 {
    u64::from(low) | u64::from(high) << 32
}

impl Entry {
    #[inline(always)]
    pub(crate) fn of(raw: Raw) -> Entry {
        Entry { raw, frame: Frame::of(raw.word()) }
    }

    #[inline(always)]
    pub(super) fn slot(self) -> &'static Slot {
        self.frame.slot(self.raw.word())
    }

    #[inline(always)]
    pub(crate) fn node(self) -> Node {
        let (first, rest) = (self.slot().get(2), self.slot().get(3));
        Node { header: Header(first as u32), words: [(first >> 32) as u32, rest as u32, (rest >> 32) as u32] }
    }

    #[inline(always)]
    pub(super) fn hash_and_size(self) -> (u32, u32) {
        let both = self.slot().get(1);
        (both as u32, (both >> 32) as u32)
    }

    #[inline(always)]
    pub(super) fn hash(self) -> u32 {
        self.hash_and_size().0
    }

    /// How many nodes the subtree has, if it shared none. It saturates.
    #[inline(always)]
    pub(super) fn size(self) -> u32 {
        self.hash_and_size().1
    }

    #[inline(always)]
    pub(super) fn first_forms(self) -> u64 {
        self.slot().get(0) % (1 << FORM_BITS)
    }

    /// Only where the first forms say that there are some.
    #[inline(always)]
    pub(super) fn later_forms(self) -> [u64; 4] {
        self.frame.slot((self.slot().get(0) >> FORM_BITS) as u32).all()
    }

    /// Whether one of the forms is in the subtree.
    #[inline(always)]
    pub(crate) fn holds(self, forms: &FormSet) -> bool {
        let quarter = self.slot().get(0);
        let (common, later) = (quarter & forms.first, self.frame.slot((quarter >> FORM_BITS) as u32));
        common != 0 && (common != FormSet::HAS_LATER || forms.meets_later(later.all()))
    }

    /// The highest serial of any name in the subtree, if that has been noted.
    #[inline(always)]
    pub(crate) fn noted_serial(self) -> Option<u32> {
        ((self.slot().get(0) >> SERIAL_SHIFT) as u32).checked_sub(1)
    }

    /// Any thread would note the same. A serial that is too large for its bits is left out.
    #[inline(always)]
    pub(crate) fn note_serial(self, serial: u32) {
        if let Some(noted) = (u64::from(serial) + 1).checked_mul(1 << SERIAL_SHIFT) {
            self.slot().set(0, self.slot().get(0) | noted);
        }
    }
}
