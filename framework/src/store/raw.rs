//! What an id tells of its node, and structural equality.

use std::hash::{Hash, Hasher};
use std::iter::zip;

use smallvec::SmallVec;

use super::{Entry, INLINE, Node, Raw, owner};
use crate::FormSet;
use crate::names::{probe, serials};

impl Raw {
    /// The stored node.
    #[inline]
    pub fn node(self) -> Node {
        Entry::of(self).node()
    }

    /// Whether the tree has over `limit` nodes. A shared node counts each time that it is met.
    pub fn is_larger_than(self, limit: usize) -> bool {
        self.size() > limit
    }

    /// Whether the tree holds one of the forms.
    #[inline]
    pub(crate) fn may_hold(self, forms: FormSet) -> bool {
        Entry::of(self).holds(&forms)
    }

    pub(crate) fn size(self) -> usize {
        Entry::of(self).size() as usize
    }

    /// How many nodes have been built in the current [`Store`](crate::Store).
    pub fn allocated() -> usize {
        owner::built()
    }
}

impl PartialEq for Raw {
    #[inline]
    fn eq(&self, other: &Raw) -> bool {
        self.0 == other.0 || same_hash(*self, *other) && same_structure(*self, *other)
    }
}

impl Eq for Raw {}

#[inline(never)]
fn same_hash(left: Raw, right: Raw) -> bool {
    Entry::of(left).hash() == Entry::of(right).hash()
}

#[inline(never)]
fn same_structure(left: Raw, right: Raw) -> bool {
    let mut pending: SmallVec<[(Raw, Raw); 16]> = SmallVec::new();
    let mut next = Some((left, right));
    while let Some((left, right)) = next {
        let (left, right) = (Entry::of(left), Entry::of(right));
        let (is_alike, left, right) = (left.hash() == right.hash(), left.node(), right.node());
        if !is_alike || (left.header, left.len()) != (right.header, right.len()) {
            return false;
        }
        let mut can_be_same = |at: usize, a: u32, b: u32| {
            a == b
                || left.is_child(at) && {
                    pending.push((Raw::from_word(a), Raw::from_word(b)));
                    true
                }
        };
        let is_alike = match left.is_spilled() {
            true => (0..)
                .zip(zip(&left.all_words(), &right.all_words()))
                .all(|(at, (&a, &b))| can_be_same(at, a, b)),
            false => (0..INLINE).all(|at| can_be_same(at, left.words[at], right.words[at])),
        };
        if !is_alike {
            return false;
        }
        next = pending.pop();
    }
    true
}

impl Hash for Raw {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        probe::show::<H>(|| serials::highest_under(*self));
        state.write_u32(Entry::of(*self).hash());
    }
}
