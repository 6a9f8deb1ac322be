//! Nodes taken apart and built by a language's tables alone, for tools that serve any language.

use crate::{Form, Kind, Raw};

impl Raw {
    /// The word in each field of a node, or in each place of a list, an option or a tuple.
    pub fn words(self) -> Vec<u32> {
        self.node().all_words().to_vec()
    }
}

impl Form {
    /// A node with a word for each field, past any smart constructor.
    pub fn with_words(&self, words: &[u32]) -> Raw {
        assert_eq!(words.len(), self.fields.len(), "`{}` has another number of fields", self.name);
        Raw::of_form(self, words)
    }
}

impl Kind {
    /// A list, an option or a tuple of this kind.
    pub fn with_words(&self, words: &[u32]) -> Raw {
        match self {
            Kind::List(element) => Raw::list(element, words),
            Kind::Optional(element) if words.len() <= 1 => Raw::list(element, words),
            Kind::Tuple(parts) if words.len() == parts.len() => Raw::tuple(parts, words),
            _ => panic!("`{}` cannot hold {} values", self.declaration(), words.len()),
        }
    }
}
