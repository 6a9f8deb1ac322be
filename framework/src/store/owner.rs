//! Who owns the pages, and when they are freed.

use std::any::{Any, TypeId};
use std::cell::RefCell;
use std::mem::{swap, take};
use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cursor::{self, Position};
use super::page;

/// Owns nodes, and frees them when it is dropped. To use one of them after that is a panic.
///
/// Each thread has a store of its own, which lasts as long as the thread. A process that compiles again
/// and again keeps a [`Session`](crate::Session) in another, and replaces the two together.
#[derive(Default)]
pub struct Store {
    pages: Pages,
    /// The table of each function that is [`remembered`](crate::remembered).
    facts: Facts,
}

/// By the function, and by the pass if it has a table for each.
type Facts = FxHashMap<(TypeId, Option<&'static str>), Box<dyn Any>>;

/// The part of a store that can go to another thread.
#[derive(Default)]
pub(crate) struct Pages {
    numbers: Vec<u32>,
    position: Position,
    /// Where other threads built, while they helped this store's.
    helpers: Vec<Pages>,
}

impl Drop for Pages {
    fn drop(&mut self) {
        page::free(&self.numbers);
    }
}

struct Current(Store);

impl Drop for Current {
    fn drop(&mut self) {
        cursor::move_to(Position::default());
    }
}

thread_local! {
    static CURRENT: RefCell<Current> = RefCell::new(Current(Store::default()));
}

fn with_current<R>(access: impl FnOnce(&mut Store) -> R) -> R {
    CURRENT.with_borrow_mut(|current| access(&mut current.0))
}

impl Store {
    /// Runs `work`, and owns the nodes that it builds. It can read those of any store.
    pub fn enter<R>(&mut self, work: impl FnOnce() -> R) -> R {
        struct Leave<'a>(&'a mut Store);
        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.swap_with_current();
            }
        }
        self.swap_with_current();
        let _even_on_a_panic = Leave(self);
        work()
    }

    fn swap_with_current(&mut self) {
        with_current(|current| {
            current.pages.position = cursor::move_to(take(&mut self.pages.position));
            swap(current, self);
        });
    }
}

impl Pages {
    /// Runs `work` on a helper's thread.
    pub(crate) fn enter(&mut self, work: impl FnOnce()) {
        struct GiveBack<'a>(&'a mut Pages, Store);
        impl Drop for GiveBack<'_> {
            fn drop(&mut self) {
                swap(self.0, &mut self.1.pages);
            }
        }
        let store = Store { pages: take(self), facts: Facts::default() };
        GiveBack(self, store).1.enter(work);
    }
}

/// Lends pages for so many threads. What they build there is the current store's, once they are taken back.
pub(crate) fn lend_pages(count: usize) -> Vec<Pages> {
    with_current(|store| {
        let helpers = &mut store.pages.helpers;
        helpers.resize_with(count.max(helpers.len()), Pages::default);
        helpers.split_off(helpers.len() - count)
    })
}

pub(crate) fn take_back_pages(lent: impl Iterator<Item = Pages>) {
    with_current(|store| store.pages.helpers.extend(lent));
}

pub(crate) fn with_facts<R>(access: impl FnOnce(&mut Facts) -> R) -> R {
    with_current(|store| access(&mut store.facts))
}

pub(super) fn claim(count: u32) -> Range<u32> {
    with_current(|store| {
        let pages = page::claim(count);
        store.pages.numbers.extend(pages.clone());
        pages
    })
}

pub(super) fn built() -> usize {
    let by_helpers = |store: &mut Store| store.pages.helpers.iter().map(|pages| pages.position.built).sum();
    cursor::built() + with_current::<usize>(by_helpers)
}
