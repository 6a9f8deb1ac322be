//! Fresh names. They depend only on what the running pass was given, so its result can be memoized.

use std::cell::{Cell, RefCell};

use crate::store::descend;
use crate::{Field, Kind, Language, Name, Raw};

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
            roots.into_iter().fold(0, |highest, root| highest.max(highest_serial(language, root, known, 0)))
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
fn highest_serial(language: &Language, raw: Raw, known: &mut [u32], depth: u32) -> u32 {
    if let above @ 1.. = known[raw.word() as usize] {
        return above - 1;
    }
    let (node, mut highest) = (raw.node(), 0);
    let fields = language.form(&node).map_or(&[][..], |form| form.fields);
    for at in 0..node.len() {
        let word = node.word(at);
        highest = highest.max(match fields.get(at) {
            Some(Kind::List(element) | Kind::Optional(element)) if element.is_name() => {
                crate::List::<Name>::decode(word).iter().map(Name::serial).max().unwrap_or(0)
            }
            _ if node.is_child(at) => {
                descend(depth, || highest_serial(language, Raw::from_word(word), known, depth + 1))
            }
            Some(kind) if kind.is_name() => Name::decode(word).serial(),
            _ => 0,
        });
    }
    // Unrelated languages may share a leaf, and read it differently.
    if (0..node.len()).any(|at| node.is_child(at)) {
        known[raw.word() as usize] = highest.wrapping_add(1);
    }
    highest
}
