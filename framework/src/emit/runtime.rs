//! Helpers written in the target, of which a file gets only those that it mentions.

use super::names::has_word;
use super::words;
use crate::in_parallel;

/// Source text in sections. Each starts with a line of the marker and the words that ask for it, and may
/// mention the sections before it.
///
/// ```
/// use passmill_framework::emit::Runtime;
///
/// let runtime = Runtime { marker: "#:", text: "#: one\none = 1\n#: two\ntwo = one + one\n#: ten\nten = 10\n" };
/// assert_eq!(runtime.needed_by(["print(two)"]), ["one = 1\n", "two = one + one\n"]);
/// ```
#[derive(Clone, Copy)]
pub struct Runtime {
    /// What starts a section, such as `//:`.
    pub marker: &'static str,
    /// The sections. What comes before the first is left out.
    pub text: &'static str,
}

impl Runtime {
    fn sections(self) -> impl Iterator<Item = (&'static str, &'static str)> {
        self.text.split(self.marker).skip(1).filter_map(|section| section.split_once('\n'))
    }

    /// The words that ask for a section. Nothing else may have one as its name.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        self.sections().flat_map(|(names, _)| words(names))
    }

    /// The sections that some code needs, in order.
    pub fn needed_by<'a>(self, code: impl IntoIterator<Item = &'a str>) -> Vec<&'static str> {
        let (code, sections, mut needed) =
            (Vec::from_iter(code), Vec::from_iter(self.sections()), Vec::new());
        let is_named_in = |code: &[&str], names| words(names).any(|name| has_word(code, name));
        let named = in_parallel(&sections, |(names, _)| is_named_in(&code, names));
        for (&(names, text), is_named) in sections.iter().zip(named).rev() {
            if is_named || is_named_in(&needed, names) {
                needed.push(text);
            }
        }
        needed.reverse();
        needed
    }
}
