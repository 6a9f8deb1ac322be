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
        let (code, mut needed) = (Vec::from_iter(code), Vec::new());
        let sieve = Sieve::of(&code);
        for (names, text) in Vec::from_iter(self.sections()).into_iter().rev() {
            if words(names)
                .any(|name| sieve.may_hold(name) && has_word(&code, name) || has_word(&needed, name))
            {
                needed.push(text);
            }
        }
        needed.reverse();
        needed
    }
}

/// Rules out most of the words that some code lacks, each of which would take a search of all of it. It has a flag for the
/// hash of the four bytes at each even position.
struct Sieve(Vec<bool>);

impl Sieve {
    const BITS: u32 = 15;

    fn of(code: &[&str]) -> Sieve {
        let mut flags = vec![false; 1 << Sieve::BITS];
        code.iter().for_each(|piece| Sieve::hashes(piece.as_bytes()).for_each(|hash| flags[hash] = true));
        Sieve(flags)
    }

    fn may_hold(&self, word: &str) -> bool {
        [0, 1].into_iter().any(|start| Sieve::hashes(&word.as_bytes()[start..]).all(|hash| self.0[hash]))
    }

    fn hashes(text: &[u8]) -> impl Iterator<Item = usize> {
        let hash =
            |&[[a, b], [c, d]]: &[[u8; 2]; 2]| u32::from_le_bytes([a, b, c, d]).wrapping_mul(0x9e37_79b1);
        text.as_chunks().0.array_windows().map(move |four| (hash(four) >> (u32::BITS - Sieve::BITS)) as usize)
    }
}
