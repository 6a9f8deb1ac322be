//! Which of the source's items each later item came from. Passes do not record that, so it is read
//! from the names: a generated item comes from the items that use it, and from what it replaces in them.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;

use super::Item;

/// Positions among the source's items.
pub type Origins = BTreeSet<usize>;

pub struct Lineage {
    origins: IndexMap<String, Origins>,
    /// How many of those names are the source's own.
    declared: usize,
}

/// For each item, the other items that it names.
type Mentions<'a> = IndexMap<&'a str, IndexSet<&'a str>>;

fn mentions(items: &[Item]) -> Mentions<'_> {
    let named = || items.iter().filter(|item| !item.name.is_empty());
    let mut mentions: Mentions<'_> = named().map(|item| (&*item.name, IndexSet::new())).collect();
    for item in named() {
        let words = item.text.split(|c: char| c.is_whitespace() || "()[]".contains(c));
        let others = words.filter(|word| *word != item.name && mentions.contains_key(word)).collect_vec();
        mentions[&*item.name].extend(others);
    }
    mentions
}

impl Lineage {
    pub fn new(declared: &[String], stages: &[Vec<Item>]) -> Lineage {
        let mut origins = IndexMap::<String, Origins>::new();
        for (at, name) in declared.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            origins.entry(name.clone()).or_default().insert(at);
        }
        let mut lineage = Lineage { declared: origins.len(), origins };
        for (old, new) in stages.iter().dedup().map(|items| mentions(items)).tuple_windows() {
            lineage.follow(&old, &new);
        }
        lineage
    }

    pub fn of(&self, name: &str) -> Origins {
        self.origins.get(name).cloned().unwrap_or_default()
    }

    /// Takes in what one pass did.
    fn follow(&mut self, old: &Mentions<'_>, new: &Mentions<'_>) {
        let is_declared = |name: &str| self.origins.get_index_of(name).is_some_and(|at| at < self.declared);
        let mut gains = Vec::new();
        for (user, used) in new {
            let Some(used_before) = old.get(user) else { continue };
            let dropped = || used_before.difference(used).copied();
            let mut made: IndexSet<&str> =
                used.difference(used_before).copied().filter(|name| !is_declared(name)).collect();
            if made.is_empty() {
                gains.extend(
                    dropped().filter(|name| is_declared(name)).map(|inlined| (*user, self.of(inlined))),
                );
            }
            let origins: Origins = dropped().chain([*user]).flat_map(|name| self.of(name)).collect();
            for at in 0.. {
                let Some(&name) = made.get_index(at) else { break };
                made.extend(new[name].iter().filter(|helper| !old.contains_key(*helper)));
                gains.push((name, origins.clone()));
            }
        }
        for (name, origins) in gains {
            self.origins.entry(name.to_owned()).or_default().extend(origins);
        }
    }

    /// The origins of each line of indented text, such as a target's code. An item is taken to be defined
    /// where its name is least indented, down to the end of that block.
    pub fn trace(&self, text: &str) -> Vec<Origins> {
        let lines = text.lines().collect_vec();
        let indent = |at: usize| lines[at].find(|c: char| !c.is_whitespace()).unwrap_or(usize::MAX);
        let words = lines.iter().enumerate().flat_map(|(at, line)| {
            line.split(|c: char| !c.is_alphanumeric() && c != '_').map(move |word| (any_case(word), at))
        });
        let occurrences = words.into_group_map();
        let mut origins = vec![Origins::new(); lines.len()];
        for (name, from) in &self.origins {
            let unnumbered = name.split('\'').next().unwrap_or(name);
            let found = occurrences.get(&any_case(unnumbered)).into_iter().flatten();
            for &start in found.min_set_by_key(|at| indent(**at)) {
                let is_inside = |at: &usize| {
                    indent(*at) > indent(start) || is_closer(lines[*at]) && indent(*at) == indent(start)
                };
                let end = (start + 1..lines.len())
                    .take_while(is_inside)
                    .filter(|at| indent(*at) != usize::MAX)
                    .last();
                origins[start..=end.unwrap_or(start)].iter_mut().for_each(|line| line.extend(from));
            }
        }
        origins
    }
}

/// Targets spell `onShelf` as `on_shelf` too.
fn any_case(word: &str) -> String {
    word.replace('_', "").to_lowercase()
}

fn is_closer(line: &str) -> bool {
    matches!(line.trim(), "}" | "};" | "end")
}

/// For each line of a source, the items that it is part of, given the byte at which each starts.
/// What stands between a blank line and an item, such as its comment, is the item's.
pub fn owners(text: &str, starts: &[usize]) -> Vec<Origins> {
    let lines = text.lines().collect_vec();
    let breaks = text.match_indices('\n').map(|(at, _)| at).collect_vec();
    let heads = starts.iter().map(|start| breaks.partition_point(|at| at < start)).enumerate();
    let mut owners = vec![Origins::new(); lines.len()];
    let mut end = lines.len();
    let heads = heads.filter(|(_, head)| *head < lines.len()).sorted_by_key(|(_, head)| *head).collect_vec();
    for (at, &(item, head)) in heads.iter().enumerate().rev() {
        let earliest = at.checked_sub(1).map(|previous| heads[previous].1);
        let blank = (earliest.unwrap_or(0)..head).rfind(|line| lines[*line].trim().is_empty());
        let first = blank.map_or(earliest.map_or(0, |_| head), |blank| blank + 1);
        owners[first..end.max(head + 1)].iter_mut().for_each(|line| _ = line.insert(item));
        end = first;
    }
    owners
}
