//! Helpers written in the target, of which a file gets only those that it mentions.

use super::names::has_word;
use super::words;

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
        let (mut code, mut needed) = (Vec::from_iter(code), Vec::new());
        for (names, text) in self.sections().collect::<Vec<_>>().into_iter().rev() {
            if words(names).any(|name| has_word(&code, name)) {
                code.push(text);
                needed.push(text);
            }
        }
        needed.reverse();
        needed
    }
}
