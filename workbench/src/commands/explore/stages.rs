//! The program before the first pass and after each, as text. An item is printed once, when it first appears.

use std::rc::Rc;

use itertools::Itertools;
use passmill_framework::text::print_items;
use passmill_framework::{Language, Raw};
use rustc_hash::{FxHashMap, FxHashSet};

/// An item of a program, as a dump shows it.
pub struct Item {
    pub node: Raw,
    /// Empty, if it has none.
    pub name: String,
    pub text: String,
}

#[derive(Default)]
pub struct Stage {
    pub items: Vec<Rc<Item>>,
    /// The items that the stage before lacks.
    pub new: Vec<Rc<Item>>,
    /// Those that only it has.
    pub gone: Vec<Rc<Item>>,
    /// The definitions of the abbreviations that no earlier stage needed.
    pub abbreviations: String,
}

pub fn printed(programs: impl Iterator<Item = (&'static Language, Raw)>) -> Vec<Stage> {
    let (mut stages, mut defined) = (Vec::<Stage>::new(), FxHashSet::default());
    for (language, program) in programs {
        let before = stages.last().map_or(&[][..], |stage| &stage.items);
        let mut known: FxHashMap<_, _> = before.iter().map(|item| (item.node, Rc::clone(item))).collect();
        let nodes = language.items(program).filter(|node| !known.contains_key(node)).unique().collect_vec();
        let (definitions, texts) = print_items(language, program, nodes.iter().copied());
        let name = |node| language.item_name(node).map(|name| name.to_string()).unwrap_or_default();
        let item = |(node, text)| Rc::new(Item { node, name: name(node), text });
        let new = nodes.into_iter().zip(texts).map(item).collect_vec();
        known.extend(new.iter().map(|item| (item.node, Rc::clone(item))));
        let kept: FxHashSet<Raw> = language.items(program).collect();
        stages.push(Stage {
            items: language.items(program).map(|node| Rc::clone(&known[&node])).collect(),
            new,
            gone: before.iter().filter(|item| !kept.contains(&item.node)).cloned().collect(),
            abbreviations: definitions.lines().filter(|line| defined.insert(line.to_string())).join("\n"),
        });
    }
    stages
}
