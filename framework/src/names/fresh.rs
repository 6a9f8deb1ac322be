//! Fresh names. They depend only on what the running pass was given, so its result can be memoized.

use std::cell::{Cell, RefCell};

use crate::store::{Nodes, descend};
use crate::{Field, Language, List, Name, Raw};

#[derive(Clone, Copy)]
enum Supply {
    /// No name has been asked for, so the pass's input has not been searched yet.
    Above(&'static Language, [Raw; 2]),
    After(u32),
}

thread_local! {
    static SUPPLY: Cell<Supply> = const { Cell::new(Supply::After(0)) };
    /// By node: one more than the highest serial under it, or 0 if it has not been searched.
    static HIGHEST: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

/// A name that is nowhere in the running pass's input, and was not given out before in this run.
pub fn fresh(hint: &str) -> Name {
    let last = match SUPPLY.get() {
        Supply::Above(language, roots) => HIGHEST.with_borrow_mut(|known| {
            known.resize(Raw::allocated() + 1, 0);
            let [a, b] =
                Nodes::with(|nodes| roots.map(|root| highest_serial(nodes, language, root, known, 0)));
            a.max(b)
        }),
        Supply::After(serial) => serial,
    };
    SUPPLY.set(Supply::After(last + 1));
    Name::numbered(hint, last + 1)
}

pub(crate) fn with_fresh_names<R>(
    language: &'static Language,
    input: [Raw; 2],
    pass: impl FnOnce() -> R,
) -> R {
    let outer = SUPPLY.replace(Supply::Above(language, input));
    let result = pass();
    SUPPLY.set(outer);
    result
}

/// Most of a pass's input is the input of the one before, so each node is searched once.
#[inline(always)]
fn highest_serial(nodes: Nodes<'_>, language: &Language, raw: Raw, known: &mut [u32], depth: u32) -> u32 {
    match known[raw.word() as usize] {
        0 => descend(depth, || search(nodes, language, raw, known, depth)),
        above => above - 1,
    }
}

fn search(nodes: Nodes<'_>, language: &Language, raw: Raw, known: &mut [u32], depth: u32) -> u32 {
    nodes.read(raw, |node, words| {
        let (names, mut highest) = (language.form(node).map_or(0, |form| form.names), 0);
        for (at, &word) in words.iter().enumerate() {
            highest = highest.max(match (names >> at.min(7) & 1 == 1, node.is_child(at)) {
                (true, true) => List::<Name>::decode(word).iter().map(Name::serial).max().unwrap_or(0),
                (true, false) => Name::decode(word).serial(),
                (false, true) => highest_serial(nodes, language, Raw::from_word(word), known, depth + 1),
                (false, false) => 0,
            });
        }
        // Unrelated languages may share a leaf, and read its words differently.
        if words.is_empty() || (0..words.len()).any(|at| node.is_child(at)) {
            known[raw.word() as usize] = highest.wrapping_add(1);
        }
        highest
    })
}
