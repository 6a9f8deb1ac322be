//! The highest serial of any name in a node.

use crate::store::{Entry, descend};
use crate::{Field, Name, Raw};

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
