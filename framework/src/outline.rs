//! What is worked out from a whole program, and kept while edits leave the items' outlines alone.

use std::any::TypeId;
use std::cell::Cell;
use std::iter::zip;
use std::ops::Deref;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::parallel::on_each;
use crate::session::{in_isolation, running_pass};
use crate::store::{is_tracing, with_facts};
use crate::{Branch, List, Raw, Sort};

/// An item's outline, to which it dereferences.
pub struct Outlined<Item, Outline> {
    item: Item,
    outline: Outline,
    is_read: Cell<bool>,
}

impl<Item: Copy, Outline> Outlined<Item, Outline> {
    /// The whole item. The summary is then made again after any edit to it.
    pub fn item(&self) -> Item {
        self.is_read.set(true);
        self.item
    }
}

impl<Item, Outline> Deref for Outlined<Item, Outline> {
    type Target = Outline;

    fn deref(&self) -> &Outline {
        &self.outline
    }
}

struct Last<Item, Outline, Summary> {
    items: Vec<Raw>,
    outlines: Vec<Outlined<Item, Outline>>,
    summary: Option<Rc<Summary>>,
}

/// `summarize` of the `outline` of each item, such as its name and its callees.
///
/// After an edit, only the items that changed are outlined again. If their outlines are equal to what they were,
/// so is the summary, and it is not made again. Both functions capture nothing, make no fresh names, and do not
/// [`ask`](crate::ask).
pub fn summarized<Item, Outline, Summary, O, S>(items: List<Item>, outline: O, summarize: S) -> Rc<Summary>
where
    Item: Sort,
    Outline: PartialEq + Send + 'static,
    Summary: 'static,
    O: Fn(Item) -> Outline + Send + Sync + 'static,
    S: FnOnce(&[Outlined<Item, Outline>]) -> Summary + 'static,
{
    const { assert!(size_of::<(O, S)>() == 0, "a summary depends on the items alone") };
    // Each pass is given another program.
    let key = (TypeId::of::<(O, S, Item)>(), running_pass());
    // In a trace, equal items may have other origins.
    let last = with_facts(|facts| facts.remove(&key)).filter(|_| !is_tracing());
    let last = last.and_then(|last| last.downcast().ok());
    let mut last: Box<Last<Item, Outline, Summary>> =
        last.unwrap_or_else(|| Box::new(Last { items: Vec::new(), outlines: Vec::new(), summary: None }));
    last.update(items.raw().elements(), outline);
    let summary = Rc::clone(last.summary.get_or_insert_with(|| {
        last.outlines.iter().for_each(|outlined| outlined.is_read.set(false));
        Rc::new(in_isolation(|| summarize(&last.outlines)))
    }));
    with_facts(|facts| facts.insert(key, last));
    summary
}

impl<Item: Sort, Outline: PartialEq + Send + 'static, Summary> Last<Item, Outline, Summary> {
    fn update(&mut self, items: Vec<Raw>, outline: impl Fn(Item) -> Outline + Send + Sync + 'static) {
        let outlined =
            |item: Raw, outline| Outlined { item: Item::from_raw(item), outline, is_read: Cell::new(false) };
        let outlines_of =
            |items: Vec<Raw>| on_each(items.into_iter().map(Item::from_raw), move |_, item| outline(item));
        let old = std::mem::replace(&mut self.items, items);
        if old.len() == self.items.len() {
            let changed = Vec::from_iter((0..old.len()).filter(|&at| old[at] != self.items[at]));
            for (&at, new) in zip(&changed, outlines_of(changed.iter().map(|&at| self.items[at]).collect())) {
                if self.outlines[at].is_read.get() || self.outlines[at].outline != new {
                    self.summary = None;
                }
                self.outlines[at] = outlined(self.items[at], new);
            }
        } else {
            let mut known: FxHashMap<_, _> = zip(old, self.outlines.drain(..)).collect();
            let known = Vec::from_iter(self.items.iter().map(|item| known.remove(item)));
            let new = zip(&self.items, &known).filter(|(_, known)| known.is_none()).map(|(item, _)| *item);
            let mut new = outlines_of(new.collect());
            let each =
                |(&item, known): (&Raw, Option<_>)| known.or_else(|| Some(outlined(item, new.next()?)));
            self.outlines.extend(zip(&self.items, known).filter_map(each));
            self.summary = None;
        }
    }
}
