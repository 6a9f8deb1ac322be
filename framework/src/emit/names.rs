//! Names that the target accepts, and that hide no other.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Name;

const USUAL_LOCALS: usize = 14;

const fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The identifiers in some code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

/// Some code, with each of its [`words`] that has a replacement replaced.
pub fn respelled<'a>(code: &str, replacement: impl Fn(&str) -> Option<&'a str>) -> String {
    let pieces = code.split_inclusive(|c| !is_word_character(c));
    pieces.fold(String::new(), |text, piece| {
        let word = piece.trim_end_matches(|c| !is_word_character(c));
        text + replacement(word).unwrap_or(word) + &piece[word.len()..]
    })
}

/// Whether that is one of the [`words`] of some pieces of code.
pub fn has_word(pieces: &[&str], word: &str) -> bool {
    let finder = memchr::memmem::Finder::new(word);
    pieces.iter().any(|code| {
        finder.find_iter(code.as_bytes()).any(|at| {
            !code[..at].ends_with(is_word_character)
                && !code[at + word.len()..].starts_with(is_word_character)
        })
    })
}

/// One namespace of the target.
#[derive(Clone)]
pub struct Names {
    reserved: FxHashSet<&'static str>,
    is_reserved: fn(&str) -> bool,
    taken: FxHashSet<String>,
    /// The last suffix given to each stem, so that many requests for one stem take linear time.
    suffixes: FxHashMap<String, usize>,
    outer: Option<Arc<Names>>,
}

impl Names {
    /// A namespace without those words, and without any that pass the test. No word that ends in `_` may.
    pub fn new(reserved: impl IntoIterator<Item = &'static str>, is_reserved: fn(&str) -> bool) -> Names {
        let reserved = reserved.into_iter().collect();
        Names {
            reserved,
            is_reserved,
            taken: FxHashSet::default(),
            suffixes: FxHashMap::default(),
            outer: None,
        }
    }

    /// A namespace that hides nothing of another.
    pub fn within(outer: &Arc<Names>) -> Names {
        Names { outer: Some(Arc::clone(outer)), ..Names::new([], outer.is_reserved) }
    }

    fn layers(&self) -> impl Iterator<Item = &Names> {
        std::iter::successors(Some(self), |names| names.outer.as_deref())
    }

    fn is_taken(&self, name: &str) -> bool {
        self.layers().any(|names| names.taken.contains(name))
    }

    /// Keeps words from being given out from now on.
    pub fn reserve(&mut self, words: impl IntoIterator<Item = &'static str>) {
        self.reserved.extend(words);
    }

    /// Counts a name as given out.
    pub fn take(&mut self, name: &str) {
        self.taken.insert(name.to_owned());
    }

    /// The wanted name if it is legal and free, and otherwise one like it.
    pub fn claim(&mut self, wanted: &str) -> String {
        let (name, suffix) =
            self.free_name(wanted, self.suffixes.get(wanted).copied().unwrap_or(1), |_| false);
        if suffix > 1 {
            self.suffixes.insert(wanted.to_owned(), suffix);
        }
        self.taken.insert(name.clone());
        name
    }

    /// Whether [`Names::claim`] would give the name as it is.
    pub fn is_free(&self, name: &str) -> bool {
        !self.is_taken(name) && self.free_name(name, 1, |_| false).0 == name
    }

    fn free_name(&self, wanted: &str, mut suffix: usize, hidden: impl Fn(&str) -> bool) -> (String, usize) {
        let is_reserved =
            |name: &str| self.layers().any(|names| names.reserved.contains(name)) || (self.is_reserved)(name);
        let mut name = String::with_capacity(wanted.len() + 4);
        name.extend(wanted.chars().next().is_none_or(|first| first.is_ascii_digit()).then_some('x'));
        name.extend(wanted.chars().map(|c| if is_word_character(c) { c } else { '_' }));
        let stem = name.len();
        loop {
            name.truncate(stem);
            if suffix > 1 {
                name.push_str(&suffix.to_string());
            }
            let is_legal = !is_reserved(&name) || {
                name.push('_');
                !is_reserved(&name)
            };
            if is_legal && !self.is_taken(&name) && !hidden(&name) {
                return (name, suffix);
            }
            suffix += 1;
        }
    }
}

/// The local names of one function. None equals a global one, or another in an open block, so the
/// target's rules of shadowing never matter.
pub struct Scopes<'a> {
    globals: &'a Names,
    /// The names that are taken, in order, each with the position in `requests` of the one that was wanted.
    claimed: IndexMap<String, usize, FxBuildHasher>,
    /// How many of those wanted each name, which is the number to try first.
    requests: IndexMap<String, usize, FxBuildHasher>,
    /// The bindings of each name, innermost last, and whether each has been used.
    meanings: FxHashMap<Name, SmallVec<[(String, bool); 1]>>,
}

impl<'a> Scopes<'a> {
    /// No local names yet.
    pub fn new(globals: &'a Names) -> Self {
        Scopes {
            globals,
            claimed: IndexMap::with_capacity_and_hasher(USUAL_LOCALS, FxBuildHasher),
            requests: IndexMap::with_capacity_and_hasher(USUAL_LOCALS, FxBuildHasher),
            meanings: FxHashMap::with_capacity_and_hasher(USUAL_LOCALS, FxBuildHasher),
        }
    }

    /// A name like the wanted one, which is taken until the current block ends.
    pub fn claim(&mut self, wanted: &str) -> String {
        let known = self.requests.get_index_of(wanted);
        let request = known.unwrap_or_else(|| self.requests.insert_full(wanted.to_owned(), 0).0);
        self.requests[request] += 1;
        let (name, _) =
            self.globals.free_name(wanted, self.requests[request], |name| self.claimed.contains_key(name));
        self.claimed.insert(name.clone(), request);
        name
    }

    /// Starts a block of the target. The result is for [`Scopes::close`].
    pub fn open(&self) -> usize {
        self.claimed.len()
    }

    /// Ends a block, and frees its names.
    pub fn close(&mut self, opened: usize) {
        while self.claimed.len() > opened
            && let Some((_, request)) = self.claimed.pop()
        {
            self.requests[request] -= 1;
        }
    }

    /// Has a variable of the source stand for that text.
    pub fn bind(&mut self, name: Name, text: String) {
        self.meanings.entry(name).or_default().push((text, false));
    }

    /// Ends the innermost binding of a variable, and says whether it was used.
    pub fn unbind(&mut self, name: Name) -> bool {
        self.meanings.get_mut(&name).and_then(SmallVec::pop).is_some_and(|(_, used)| used)
    }

    /// The text of a variable, which now counts as used.
    pub fn mention(&mut self, name: Name) -> Option<&str> {
        let (text, used) = self.meanings.get_mut(&name)?.last_mut()?;
        *used = true;
        Some(text)
    }
}
