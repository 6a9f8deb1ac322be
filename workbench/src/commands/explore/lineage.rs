//! Which of the source's items each later item came from. Passes do not record that, so it is read
//! from the names: a generated item comes from the items that use it, and from what it replaces in them.

use std::collections::BTreeSet;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::stages::Stage;

/// Positions among the source's items.
pub type Origins = BTreeSet<usize>;

/// Stands for some `Origins`. A shared helper has very many, and the page mentions it all over.
pub type Family = u32;

type Names<'a> = IndexSet<&'a str, FxBuildHasher>;
type ByName<'a, T> = IndexMap<&'a str, T, FxBuildHasher>;

#[derive(Default)]
pub struct Lineage<'a> {
    families: IndexSet<Origins, FxBuildHasher>,
    of_item: FxHashMap<&'a str, Family>,
    /// By the `spelling` that their names have in common.
    of_word: IndexMap<String, Family, FxBuildHasher>,
}

impl<'a> Lineage<'a> {
    pub fn new(stages: &'a [Stage]) -> Lineage<'a> {
        let mut origins = ByName::<Origins>::default();
        let declared = stages.iter().take(1).flat_map(|stage| &stage.items).enumerate();
        for (at, item) in declared.filter(|(_, item)| !item.name.is_empty()) {
            origins.entry(&item.name).or_default().insert(at);
        }
        let declared = origins.keys().copied().collect();
        for (before, after) in stages.iter().tuple_windows() {
            follow(before, after, &declared, &mut origins);
        }
        let (mut lineage, mut by_word) = (Lineage::default(), IndexMap::<String, Origins>::new());
        for (name, origins) in origins {
            let unnumbered = name.split('\'').next().unwrap_or(name);
            by_word.entry(spelling(unnumbered).collect()).or_default().extend(&origins);
            let family = lineage.family(origins);
            lineage.of_item.insert(name, family);
        }
        lineage.of_word =
            by_word.into_iter().map(|(word, origins)| (word, lineage.family(origins))).collect();
        lineage
    }

    fn family(&mut self, origins: Origins) -> Family {
        self.families.insert_full(origins).0 as Family
    }

    pub fn families(&self) -> impl Iterator<Item = (Family, &Origins)> {
        (0..).zip(&self.families)
    }

    pub fn of_item(&self, name: &str) -> Option<Family> {
        self.of_item.get(name).copied()
    }

    /// A number for that `spelling`, and the family of the items whose names have it.
    pub fn of_word(&self, spelling: &str) -> Option<(usize, Family)> {
        self.of_word.get_full(spelling).map(|(number, _, family)| (number, *family))
    }

    pub fn has_any(&self, family: Family, declarations: &Origins) -> bool {
        !self.families[family as usize].is_disjoint(declarations)
    }
}

/// What stays the same when a target spells `onShelf` as `on_shelf`.
pub fn spelling(word: &str) -> impl Iterator<Item = char> {
    word.chars().filter(|letter| *letter != '_').map(|letter| letter.to_ascii_lowercase())
}

/// Adds what one pass did to the origins.
fn follow<'a>(before: &'a Stage, after: &'a Stage, declared: &Names, origins: &mut ByName<'a, Origins>) {
    let changed: Names = after.new.iter().chain(&after.gone).map(|item| &*item.name).collect();
    if changed.is_empty() {
        return;
    }
    let ((old_names, old), (_, new)) = (mentions(before, &changed), mentions(after, &changed));
    // Each of the second items comes from what all of the first have in common.
    let mut heirs = IndexMap::<Vec<&str>, Names, FxBuildHasher>::default();
    for (&user, used) in &new {
        let Some(used_before) = old.get(user) else { continue };
        let mut made: Names =
            used.difference(used_before).copied().filter(|name| !declared.contains(name)).collect();
        for at in 0.. {
            let Some(name) = made.get_index(at) else { break };
            made.extend(new.get(name).into_iter().flatten().filter(|helper| !old_names.contains(*helper)));
        }
        let (written, generated): (Vec<_>, Vec<_>) =
            used_before.difference(used).copied().partition(|name| declared.contains(name));
        if made.is_empty() {
            // What it dropped was inlined.
            made.insert(user);
        } else {
            heirs.entry(vec![user]).or_default().extend(&made);
            heirs.entry(generated).or_default().extend(&made);
        }
        written.into_iter().for_each(|name| heirs.entry(vec![name]).or_default().extend(&made));
    }
    let gains = heirs.into_iter().map(|(sources, heirs)| (in_common(&sources, origins), heirs)).collect_vec();
    for (gain, heirs) in gains {
        heirs.into_iter().for_each(|heir| origins.entry(heir).or_default().extend(&gain));
    }
}

/// An op drops many tables at once, and a function that it gains serves only one of them.
fn in_common(names: &[&str], origins: &ByName<Origins>) -> Origins {
    let each = || names.iter().filter_map(|name| origins.get(name));
    let fewest = each().min_by_key(|origins| origins.len()).into_iter().flatten();
    fewest.copied().filter(|at| each().all(|origins| origins.contains(at))).collect()
}

/// The names of a stage's items and, for each of the `users`, those of the others that it mentions.
fn mentions<'a>(stage: &'a Stage, users: &Names) -> (FxHashSet<&'a str>, ByName<'a, Names<'a>>) {
    let named = || stage.items.iter().filter(|item| !item.name.is_empty());
    let (names, mut mentions) =
        (FxHashSet::from_iter(named().map(|item| &*item.name)), ByName::<Names>::default());
    for item in named().filter(|item| users.contains(&*item.name)) {
        let words = item.text.split([' ', '\n', '(', ')', '[', ']']).filter(|word| !word.is_empty());
        let others = words.filter(|word| *word != item.name && names.contains(word));
        mentions.entry(&item.name).or_default().extend(others);
    }
    (names, mentions)
}
