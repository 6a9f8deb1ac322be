//! Writes text by the random choices of a grammar.

use fastrand::Rng;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// `$name` is any of a rule's choices, and `#name` the same one throughout a method, or a spec if its schema has it.
pub type Rules = &'static [(&'static str, &'static [&'static str])];

pub struct Grammar {
    rules: Rules,
    rng: Rng,
    chosen: FxHashMap<String, String>,
}

impl Grammar {
    pub fn new(rules: Rules, seed: u64) -> Grammar {
        Grammar { rules, rng: Rng::with_seed(seed), chosen: FxHashMap::default() }
    }

    pub fn choice_of(&self, name: &str) -> &str {
        &self.chosen[name]
    }

    /// Three queries and three ops, from the rules `query` and `op`.
    pub fn methods(&mut self, parameters: &str) -> String {
        let of_the_spec = self.chosen.clone();
        let method = |(at, kind): (usize, &str)| {
            self.chosen = of_the_spec.clone();
            self.expand(&format!("    {kind} {kind}{at}{parameters} ${kind}\n"))
        };
        ["query", "query", "query", "op", "op", "op"].into_iter().enumerate().map(method).collect()
    }

    pub fn expand(&mut self, template: &str) -> String {
        let mut text = String::new();
        let mut letters = template.chars();
        while let Some(letter) = letters.next() {
            if !matches!(letter, '$' | '#') {
                text.push(letter);
                continue;
            }
            let name: String = letters.take_while_ref(char::is_ascii_lowercase).collect();
            let known = self.chosen.get(&name).filter(|_| letter == '#').cloned();
            let choice = known.unwrap_or_else(|| self.choose(&name));
            text += &choice;
            if letter == '#' {
                self.chosen.insert(name, choice);
            }
        }
        text
    }

    fn choose(&mut self, name: &str) -> String {
        let (_, choices) = self.rules.iter().find(|(own, _)| *own == name).expect("a rule for each name");
        let choice = choices[self.rng.usize(..choices.len())];
        self.expand(choice)
    }
}
