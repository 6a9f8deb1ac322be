//! What a declaration does not say of a language's programs.

use passmill_framework::{Field, Kind};
use rustc_hash::FxHashMap;

/// Advice on random programs. Each part is optional.
#[derive(Clone, Default)]
pub struct Hints {
    pub(super) entries: Vec<&'static str>,
    pub(super) weights: FxHashMap<&'static str, u32>,
    /// The words of some values, by the name of their type.
    pub(super) literals: FxHashMap<&'static str, Vec<u32>>,
}

impl Hints {
    /// Every program has an item of this name, such as `main`.
    pub fn entry(mut self, name: &'static str) -> Hints {
        self.entries.push(name);
        self
    }

    /// How often to choose the form of that name. The others weigh 10, and 0 leaves it out.
    pub fn weight(mut self, form: &'static str, weight: u32) -> Hints {
        self.weights.insert(form, weight);
        self
    }

    /// The only values for fields of their type, simplest first.
    ///
    /// # Panics
    ///
    /// If there are none, or they are nodes or lists.
    pub fn literals<T: Field>(mut self, values: impl IntoIterator<Item = T>) -> Hints {
        let Kind::Terminal(terminal) = T::KIND else { panic!("a literal is neither a node nor a list") };
        let words = Vec::from_iter(values.into_iter().map(T::encode));
        assert!(!words.is_empty(), "there is no literal of the type `{}`", terminal.name);
        self.literals.insert(terminal.name, words);
        self
    }
}
