//! The items that each pass changed. One is printed once, however many passes leave it alone.

use std::cell::LazyCell;
use std::collections::VecDeque;
use std::ops::Range;

use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::text::{Pretty, Printed};
use passmill_framework::{AnyPass, Language, Name, Raw};
use rustc_hash::FxHashMap;

pub struct Item {
    pub language: &'static Language,
    pub node: Raw,
    pub name: Option<Name>,
    pub printed: Printed,
}

#[derive(Default)]
pub struct Changes {
    pub items: Vec<Item>,
    /// For each pass, the positions of items before and after it. One that is new or gone has only one.
    pub by_pass: Vec<Vec<[Option<usize>; 2]>>,
}

/// `programs` are those before the first pass, and after each.
pub fn of(passes: &[AnyPass], programs: &[Raw]) -> Changes {
    let languages =
        passes.first().map(|first| first.source).into_iter().chain(passes.iter().map(|pass| pass.target));
    let (mut changes, mut current) = (Changes::default(), FxHashMap::<Raw, usize>::default());
    for (language, &program) in languages.zip(programs) {
        let (mut kept, mut new) = (FxHashMap::default(), Vec::new());
        for node in language.items(program) {
            kept.entry(node).or_insert_with(|| {
                current.remove(&node).unwrap_or_else(|| {
                    new.push(node);
                    changes.items.len() + new.len() - 1
                })
            });
        }
        let gone = std::mem::replace(&mut current, kept).into_values().sorted();
        let (first_new, pretty) = (changes.items.len(), LazyCell::new(|| Pretty::new(language, program)));
        let item = |node| Item { language, node, name: language.item_name(node), printed: pretty.node(node) };
        changes.items.extend(new.into_iter().map(item));
        changes.by_pass.push(paired(&changes.items, gone, first_new..changes.items.len()));
    }
    changes.by_pass.drain(..changes.by_pass.len().min(1));
    changes
}

/// Each new item, after the one of its name that it replaces; then those that nothing replaces.
fn paired(items: &[Item], gone: impl Iterator<Item = usize>, new: Range<usize>) -> Vec<[Option<usize>; 2]> {
    let mut by_name = IndexMap::<Option<Name>, VecDeque<usize>>::new();
    gone.for_each(|at| by_name.entry(items[at].name).or_default().push_back(at));
    let pair = |at: usize| [by_name.get_mut(&items[at].name).and_then(VecDeque::pop_front), Some(at)];
    let mut pairs = new.map(pair).collect_vec();
    pairs.extend(by_name.into_values().flatten().map(|at| [Some(at), None]));
    pairs
}
