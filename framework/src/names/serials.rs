//! The highest serial of any name in a node, or in a value of any type.
//!
//! A value's `Hash` visits all that it holds, so hashing it with a [`Probe`] finds its names and nodes.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use crate::store::{Entry, descend};
use crate::{Field, Name, Raw};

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

/// Most of a pass's input is the input of the one before, so each node is searched once.
pub(crate) fn highest_under(raw: Raw) -> u32 {
    noted_or_found(raw, 0)
}

#[inline(always)]
fn noted_or_found(raw: Raw, depth: u32) -> u32 {
    let entry = Entry::of(raw);
    entry.noted_serial().unwrap_or_else(|| descend(depth, || search(entry, depth)))
}

fn search(entry: Entry, depth: u32) -> u32 {
    let (node, mut highest) = (entry.node(), 0);
    for at in 0..node.len() {
        if node.is_child(at) {
            highest = highest.max(noted_or_found(Raw::from_word(node.word(at)), depth + 1));
        } else if node.is_name(at) {
            highest = highest.max(Name::decode(node.word(at)).serial());
        }
    }
    entry.note_serial(highest);
    highest
}
