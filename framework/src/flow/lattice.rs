//! What an analysis knows at a point.

use std::collections::{BTreeSet, HashSet};
use std::hash::{BuildHasher, Hash};

use super::BitSet;

/// A fact that can be merged where paths meet. It must not be able to grow for ever. Sets join by union.
pub trait Lattice: Clone {
    /// Makes this hold for the paths of `other` too, and says whether it changed.
    fn join(&mut self, other: &Self) -> bool;
}

impl Lattice for bool {
    fn join(&mut self, other: &bool) -> bool {
        *other && !std::mem::replace(self, true)
    }
}

impl Lattice for BitSet {
    fn join(&mut self, other: &BitSet) -> bool {
        let grows = !other.is_subset(self);
        self.union_with(other);
        grows
    }
}

impl<T: Clone + Ord> Lattice for BTreeSet<T> {
    fn join(&mut self, other: &Self) -> bool {
        other.iter().fold(false, |grows, element| self.insert(element.clone()) | grows)
    }
}

impl<T: Clone + Eq + Hash, S: Clone + BuildHasher> Lattice for HashSet<T, S> {
    fn join(&mut self, other: &Self) -> bool {
        other.iter().fold(false, |grows, element| self.insert(element.clone()) | grows)
    }
}

/// `None` is below every fact: no path has come yet.
impl<F: Lattice> Lattice for Option<F> {
    fn join(&mut self, other: &Self) -> bool {
        match (self.as_mut(), other) {
            (_, None) => false,
            (Some(fact), Some(other)) => fact.join(other),
            (None, Some(other)) => self.replace(other.clone()).is_none(),
        }
    }
}
