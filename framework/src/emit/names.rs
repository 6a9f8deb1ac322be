//! Names that the target accepts, and that hide no other.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Name;

const fn is_word_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

/// The identifiers in some code.
pub fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|c| !is_word_character(c)).filter(|word| !word.is_empty())
}

/// Whether that is one of the code's [`words`].
pub(super) fn has_word(code: &str, word: &str) -> bool {
    memchr::memmem::find_iter(code.as_bytes(), word).any(|at| {
        !code[..at].ends_with(is_word_character) && !code[at + word.len()..].starts_with(is_word_character)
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
}

impl Names {
    /// A namespace without those words, and without any that pass the test. No word that ends in `_` may.
    pub fn new(reserved: impl IntoIterator<Item = &'static str>, is_reserved: fn(&str) -> bool) -> Names {
        let reserved = reserved.into_iter().collect();
        Names { reserved, is_reserved, taken: FxHashSet::default(), suffixes: FxHashMap::default() }
    }

    /// Keeps words from being given out from now on.
    pub fn reserve(&mut self, words: impl IntoIterator<Item = &'static str>) {
        self.reserved.extend(words);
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

    fn free_name(&self, wanted: &str, mut suffix: usize, hidden: impl Fn(&str) -> bool) -> (String, usize) {
        let is_reserved = |name: &str| self.reserved.contains(name) || (self.is_reserved)(name);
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
            if is_legal && !self.taken.contains(&name) && !hidden(&name) {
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
    taken: FxHashSet<String>,
    /// The same, in order, each with the name that was wanted, to free those of a block at its end.
    claimed: Vec<(String, String)>,
    /// How many of those wanted each name, which is the number to try first.
    requests: FxHashMap<String, usize>,
    /// The bindings of each name, innermost last, and whether each has been used.
    meanings: FxHashMap<Name, Vec<(String, bool)>>,
}

impl<'a> Scopes<'a> {
    /// No local names yet.
    pub fn new(globals: &'a Names) -> Self {
        Scopes {
            globals,
            taken: FxHashSet::default(),
            claimed: Vec::new(),
            requests: FxHashMap::default(),
            meanings: FxHashMap::default(),
        }
    }

    /// A name like the wanted one, which is taken until the current block ends.
    pub fn claim(&mut self, wanted: &str) -> String {
        let requests = self.requests.entry(wanted.to_owned()).and_modify(|count| *count += 1).or_insert(1);
        let (name, _) = self.globals.free_name(wanted, *requests, |name| self.taken.contains(name));
        self.taken.insert(name.clone());
        self.claimed.push((name.clone(), wanted.to_owned()));
        name
    }

    /// Starts a block of the target. The result is for [`Scopes::close`].
    pub fn open(&self) -> usize {
        self.claimed.len()
    }

    /// Ends a block, and frees its names.
    pub fn close(&mut self, opened: usize) {
        for (name, wanted) in self.claimed.drain(opened..) {
            self.requests.entry(wanted).and_modify(|count| *count -= 1);
            self.taken.remove(&name);
        }
    }

    /// Has a variable of the source stand for that text.
    pub fn bind(&mut self, name: Name, text: String) {
        self.meanings.entry(name).or_default().push((text, false));
    }

    /// Ends the innermost binding of a variable, and says whether it was used.
    pub fn unbind(&mut self, name: Name) -> bool {
        self.meanings.get_mut(&name).and_then(Vec::pop).is_some_and(|(_, used)| used)
    }

    /// The text of a variable, which now counts as used.
    pub fn mention(&mut self, name: Name) -> Option<&str> {
        let (text, used) = self.meanings.get_mut(&name)?.last_mut()?;
        *used = true;
        Some(text)
    }
}
