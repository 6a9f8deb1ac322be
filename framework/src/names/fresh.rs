//! Fresh names. They depend only on what the running pass was given, so its result can be memoized.

use std::cell::{Cell, RefCell};

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::remember::recall;
use crate::store::grow;
use crate::{Field, Kind, Language, Name, Raw};

/// The most fields that a form has. Only a list has more.
const SHORT: usize = 8;

#[derive(Clone, Copy)]
enum Supply {
    /// No name has been asked for, so the pass's input has not been searched yet.
    Above(&'static Language, [Raw; 2]),
    After(u32),
}

thread_local! {
    static SUPPLY: Cell<Supply> = const { Cell::new(Supply::After(0)) };
}

/// A name that is nowhere in the running pass's input, and was not given out before in this run.
pub fn fresh(hint: &str) -> Name {
    let last = match SUPPLY.get() {
        Supply::Above(language, roots) => highest_serial(language, roots),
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

/// A long list, such as a context or a record's fields, is met again and again, so it is searched once.
fn highest_serial(language: &Language, roots: impl IntoIterator<Item = Raw>) -> u32 {
    let (mut pending, mut highest) = (SmallVec::<[Raw; 64]>::from_iter(roots), 0);
    // Types and variables come up again and again.
    let mut lately = [u32::MAX; 256];
    while let Some(raw) = pending.pop() {
        if std::mem::replace(&mut lately[raw.word() as usize % 256], raw.word()) == raw.word() {
            continue;
        }
        let node = raw.node();
        if node.len() > SHORT {
            let search = || grow(|| highest_serial(language, node.children()));
            let by_language =
                recall::<Supply, RefCell<FxHashMap<*const Language, u32>>>(raw, RefCell::default);
            highest = highest.max(*by_language.borrow_mut().entry(language).or_insert_with(search));
            continue;
        }
        for (at, kind) in language.form(&node).map_or(&[][..], |form| form.fields).iter().enumerate() {
            match kind {
                Kind::List(element) | Kind::Optional(element) if element.is_name() => {
                    let names = crate::List::<Name>::decode(node.word(at));
                    highest = names.iter().map(Name::serial).fold(highest, u32::max);
                }
                _ if kind.is_name() => highest = highest.max(Name::decode(node.word(at)).serial()),
                _ => {}
            }
        }
        pending.extend(node.children());
    }
    highest
}
