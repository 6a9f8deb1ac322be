//! What a declaration does not say of a language's programs.

use passmill_framework::{Field, Kind, Raw, Sort};
use rustc_hash::FxHashMap;

/// Advice on random programs. Each part is optional.
#[derive(Clone, Default)]
pub struct Hints {
    pub(super) entries: Vec<&'static str>,
    pub(super) weights: FxHashMap<&'static str, u32>,
    /// The words of some values, by the name of their type.
    pub(super) literals: FxHashMap<&'static str, Vec<u32>>,
    pub(super) fragments: Vec<Raw>,
    pub(crate) last_check: Option<&'static str>,
}

impl Hints {
    /// Every program has an item of this name. If none is given, it is `main`.
    pub fn entry(mut self, name: &'static str) -> Hints {
        self.entries.push(name);
        self
    }

    /// How often to choose the form of that name. The others weigh 10, and 0 leaves it out.
    pub fn weight(mut self, form: &'static str, weight: u32) -> Hints {
        self.weights.insert(form, weight);
        self
    }

    /// A node that programs are to hold now and then, with its leaves replaced: one that chance would seldom
    /// make, such as a loop that counts.
    pub fn fragment(mut self, node: impl Sort) -> Hints {
        self.fragments.push(node.raw());
        self
    }

    /// The last pass that may refuse a program. A later one that does is at fault.
    pub fn last_check(mut self, pass: &'static str) -> Hints {
        self.last_check = Some(pass);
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
