//! Where a thread builds, and the nodes that it built last.

use std::cell::Cell;
use std::ops::Range;

use super::node::Header;
use super::page::{Frame, NO_FRAME};
use super::{Digest, Entry, INLINE, Raw};

pub(super) const LEAVES: usize = 1024;
pub(super) const ATOMS: usize = 512;
pub(super) const SETS: usize = 1024;

/// Where this thread builds.
pub(super) struct Cursor {
    pub(super) frame: Cell<&'static Frame>,
    /// The ids from `next` to `end` are free.
    pub(super) next: Cell<u32>,
    pub(super) end: Cell<u32>,
    pub(super) built: Cell<usize>,
    /// By hash, the last node built that has no children. Programs say the same few again and again.
    pub(super) leaves: [Leaf; LEAVES],
    /// The leaf that a constructor of a small language gave last.
    pub(super) last_leaf: Cell<Digest>,
    /// By tag, the node of each form that has no fields. Most are types, which are asked for all the time.
    pub(super) atoms: [Cell<u32>; ATOMS],
    /// By hash, the last slot that was given a set of later forms.
    pub(super) sets: [Cell<u32>; SETS],
}

/// A copy of its header and words saves looking it up.
pub(super) struct Leaf {
    pub(super) header: Cell<Header>,
    pub(super) words: [Cell<u32>; INLINE],
    pub(super) id: Cell<u32>,
}

impl Leaf {
    const fn unknown() -> Leaf {
        Leaf { header: Cell::new(Header::NONE), words: [const { Cell::new(0) }; INLINE], id: Cell::new(0) }
    }
}

thread_local! {
    static CURSOR: Cursor = const {
        Cursor {
            frame: Cell::new(&NO_FRAME),
            next: Cell::new(0),
            end: Cell::new(0),
            built: Cell::new(0),
            leaves: [const { Leaf::unknown() }; LEAVES],
            last_leaf: Cell::new(Digest::NONE),
            atoms: [const { Cell::new(0) }; ATOMS],
            sets: [const { Cell::new(0) }; SETS],
        }
    };
}

/// `LocalKey::with` is not marked for inlining.
#[inline(always)]
pub(super) fn with_cursor<R>(access: impl FnOnce(&Cursor) -> R) -> R {
    CURSOR.try_with(access).expect("a cursor has no destructor")
}

impl Raw {
    /// A leaf that a case has just built needs no looking up.
    #[inline(always)]
    pub(crate) fn digest(self) -> Digest {
        let last = with_cursor(|cursor| cursor.last_leaf.get());
        if last.raw().word() == self.word() { last } else { Entry::of(self).digest() }
    }
}

/// A cursor, while its store is not the current one.
#[derive(Default)]
pub(super) struct Position {
    free: Range<u32>,
    pub(super) built: usize,
}

/// Goes on building elsewhere. The known leaves are forgotten, since they are another store's.
pub(super) fn move_to(Position { free, built }: Position) -> Position {
    with_cursor(|cursor| {
        cursor.leaves.iter().for_each(|known| known.header.set(Header::NONE));
        cursor.last_leaf.set(Digest::NONE);
        cursor.atoms.iter().for_each(|known| known.set(0));
        cursor.frame.set(if free.is_empty() { &NO_FRAME } else { Frame::of(free.start) });
        let free = cursor.next.replace(free.start)..cursor.end.replace(free.end);
        Position { free, built: cursor.built.replace(built) }
    })
}

pub(super) fn built() -> usize {
    with_cursor(|cursor| cursor.built.get())
}

/// No node that this thread has built in the current store has so high an id.
pub(crate) fn next_id() -> u32 {
    with_cursor(|cursor| cursor.next.get())
}
