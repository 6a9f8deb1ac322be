//! A map that can be an analysis's result, or a job's context.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

/// An immutable hash map, made by `collect()`. Unlike the standard one it is `Hash`, cheap to clone,
/// and in the order of insertion, which counts for equality.
#[derive(Debug)]
pub struct Map<K, V>(Option<Arc<IndexMap<K, V, FxBuildHasher>>>);

impl<K: Hash + Eq, V> FromIterator<(K, V)> for Map<K, V> {
    /// Most jobs' contexts are empty, and those allocate nothing.
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        Map(Some(IndexMap::from_iter(entries)).filter(|entries| !entries.is_empty()).map(Arc::new))
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = IndexMap<K, V, FxBuildHasher>;

    fn deref(&self) -> &Self::Target {
        self.0.as_deref().unwrap_or(const { &IndexMap::with_hasher(FxBuildHasher) })
    }
}

impl<K, V> Clone for Map<K, V> {
    fn clone(&self) -> Self {
        Map(self.0.clone())
    }
}

impl<K: Eq, V: Eq> PartialEq for Map<K, V> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq::<IndexMap<_, _, _>>(&**self, &**other) || self.as_slice() == other.as_slice()
    }
}

impl<K: Eq, V: Eq> Eq for Map<K, V> {}

impl<K: Hash, V: Hash> Hash for Map<K, V> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_slice().hash(state);
    }
}
