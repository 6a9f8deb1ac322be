//! Ids, and their structural equality.

use std::hash::{Hash, Hasher};
use std::marker::PhantomData;

use smallvec::SmallVec;

use super::{Node, Nodes};
use crate::FormSet;

/// The id of a node of any sort and language. Equality and hashing are structural.
#[derive(Clone, Copy)]
pub struct Raw(u32, PhantomData<*const ()>);

impl Raw {
    /// The stored node.
    #[inline]
    pub fn node(self) -> Node {
        Nodes::with(|nodes| nodes.get(self))
    }

    /// This id as a field of its parent.
    #[inline]
    pub fn word(self) -> u32 {
        self.0
    }

    /// The child that a field holds.
    #[inline]
    pub fn from_word(word: u32) -> Raw {
        Raw(word, PhantomData)
    }

    /// Whether the tree has over `limit` nodes. A shared node counts each time that it is met.
    pub fn is_larger_than(self, limit: usize) -> bool {
        self.size() > limit
    }

    /// Whether the tree may hold one of the forms.
    #[inline]
    pub(crate) fn may_hold(self, forms: FormSet) -> bool {
        self.node().contains.meets(forms)
    }

    pub(crate) fn size(self) -> usize {
        self.node().size as usize
    }

    /// How many nodes this thread has built.
    pub fn allocated() -> usize {
        Nodes::with(|nodes| nodes.count())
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
    Nodes::with(|nodes| nodes.get(left).hash == nodes.get(right).hash)
}

#[inline(never)]
fn same_structure(left: Raw, right: Raw) -> bool {
    Nodes::with(|nodes| {
        let mut pending: SmallVec<[(Raw, Raw); 16]> = SmallVec::new();
        let mut next = Some((left, right));
        while let Some((left, right)) = next {
            let (left, right) = (nodes.get(left), nodes.get(right));
            if (left.hash, left.tag(), left.len()) != (right.hash, right.tag(), right.len()) {
                return false;
            }
            for at in 0..left.len() {
                match (left.word(at), right.word(at)) {
                    (a, b) if a == b => {}
                    (a, b) if left.is_child(at) => pending.push((Raw::from_word(a), Raw::from_word(b))),
                    _ => return false,
                }
            }
            next = pending.pop();
        }
        true
    })
}

impl Hash for Raw {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u32(self.node().hash);
    }
}
