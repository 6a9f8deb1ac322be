//! Words for values that do not fit in one.

use std::borrow::Borrow;
use std::hash::Hash;
use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxBuildHasher, FxHashMap};

/// Gives each distinct value a word, for the life of the process. Reading takes no lock.
pub(crate) struct Interner<T> {
    words: Mutex<FxHashMap<T, u32>>,
    values: boxcar::Vec<T>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    pub(crate) const fn new() -> Self {
        Interner { words: Mutex::new(FxHashMap::with_hasher(FxBuildHasher)), values: boxcar::Vec::new() }
    }

    pub(crate) fn intern<K: Eq + Hash + ?Sized>(&self, key: &K, value: impl FnOnce() -> T) -> u32
    where
        T: Borrow<K>,
    {
        let mut words = self.words.lock().unwrap_or_else(PoisonError::into_inner);
        words.get(key).copied().unwrap_or_else(|| {
            // Even a small program has hundreds.
            let room = 1024_usize.saturating_sub(words.len());
            words.reserve(room);
            let value = value();
            *words.entry(value).or_insert(self.values.push(value) as u32)
        })
    }

    #[inline]
    pub(crate) fn get(&self, word: u32) -> T {
        self.values[word as usize]
    }
}
