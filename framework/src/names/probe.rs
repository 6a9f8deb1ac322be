//! The highest serial of any name in a value of any type.
//!
//! A value's `Hash` visits all that it holds, so hashing it with a [`Probe`] finds its names and nodes.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

thread_local! {
    /// While a probe runs, the highest serial that it was shown.
    static HIGHEST: Cell<Option<u32>> = const { Cell::new(None) };
}

/// It has no size, as no real hasher could, so that the others pay nothing for it.
struct Probe;

impl Hasher for Probe {
    fn write(&mut self, _: &[u8]) {}

    fn finish(&self) -> u64 {
        0
    }
}

/// What holds names calls this when it is hashed.
#[inline(always)]
pub(crate) fn show<H: Hasher>(serial: impl FnOnce() -> u32) {
    if size_of::<H>() == 0
        && let Some(highest) = HIGHEST.get()
    {
        HIGHEST.set(Some(highest.max(serial())));
    }
}

pub(crate) fn highest_in(value: &impl Hash) -> u32 {
    let outer = HIGHEST.replace(Some(0));
    value.hash(&mut Probe);
    HIGHEST.replace(outer).unwrap_or(0)
}
