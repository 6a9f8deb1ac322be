//! Pages of slots, as in virtual memory.
//!
//! An id is a page's number and a position in it. A page lies in a frame, which is used again once the
//! page is freed. Its number is not, until 2^32 ids have been given out, so a stale id leads nowhere.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU16, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};

use id_arena::{Arena, ArenaBehavior};

use super::Raw;

pub(super) const SLOTS: u32 = 1 << 13;
const PAGES: u32 = u32::MAX / SLOTS + 1;
const MOST_FRAMES: usize = 1 << 14;

/// Written once, before any other thread learns its id. So relaxed loads, which are plain ones, suffice.
#[derive(Default)]
#[repr(align(32))]
pub(super) struct Slot([AtomicU64; 4]);

impl Slot {
    #[inline(always)]
    pub(super) fn get(&self, at: usize) -> u64 {
        self.0[at].load(Relaxed)
    }

    #[inline(always)]
    pub(super) fn all(&self) -> [u64; 4] {
        [self.get(0), self.get(1), self.get(2), self.get(3)]
    }

    #[inline(always)]
    pub(super) fn set(&self, at: usize, value: u64) {
        self.0[at].store(value, Relaxed);
    }

    #[inline(always)]
    pub(super) fn fill(&self, [a, b, c, d]: [u64; 4]) {
        self.set(0, a);
        self.set(1, b);
        self.set(2, c);
        self.set(3, d);
    }
}

pub(super) type Page = Arena<Slot, Ids>;

/// An id has chosen its page before it is used as an index.
pub(super) enum Ids {}

impl ArenaBehavior for Ids {
    type Id = Raw;
    #[inline(always)]
    fn new_id(_: u32, index: usize) -> Raw {
        Raw::from_word(index as u32)
    }
    #[inline(always)]
    fn index(id: Raw) -> usize {
        (id.word() % SLOTS) as usize
    }
    #[inline(always)]
    fn arena_id(_: Raw) -> u32 {
        0
    }
    fn new_arena_id() -> u32 {
        0
    }
}

/// The first stays empty.
static FRAMES: [OnceLock<Page>; MOST_FRAMES] = [const { OnceLock::new() }; MOST_FRAMES];
/// By page number; 0 if there is no such page.
static FRAME_OF: [AtomicU16; PAGES as usize] = [const { AtomicU16::new(0) }; PAGES as usize];
static SUPPLY: Mutex<Supply> = Mutex::new(Supply { next_page: 1, frames_used: 0, free_frames: Vec::new() });

struct Supply {
    next_page: u32,
    frames_used: u16,
    free_frames: Vec<u16>,
}

/// The page that holds an id.
#[inline(always)]
pub(super) fn of(id: u32) -> &'static Page {
    let frame = FRAME_OF[(id / SLOTS) as usize].load(Relaxed);
    match FRAMES[usize::from(frame) % MOST_FRAMES].get() {
        Some(page) => page,
        None => stale(),
    }
}

#[inline(always)]
pub(super) fn slot_in(page: &'static Page, id: u32) -> &'static Slot {
    match page.get(Raw::from_word(id)) {
        Some(slot) => slot,
        None => stale(),
    }
}

#[inline(always)]
pub(super) fn slot(id: u32) -> &'static Slot {
    slot_in(of(id), id)
}

#[cold]
fn stale() -> ! {
    panic!("a node was used after its store was freed")
}

/// The numbers of so many new pages in a row.
pub(super) fn claim(count: u32) -> Range<u32> {
    let frame_of = |page: u32| FRAME_OF[page as usize].load(Relaxed);
    let mut supply = SUPPLY.lock().unwrap_or_else(PoisonError::into_inner);
    let room = supply.free_frames.len() + (MOST_FRAMES - 1 - usize::from(supply.frames_used));
    assert!(count as usize <= room, "there are too many nodes at once");
    let runs = (supply.next_page..PAGES - count).chain(1..PAGES - count).map(|first| first..first + count);
    let pages = { runs }.find(|run| run.clone().all(|page| frame_of(page) == 0)).expect("ids are left");
    supply.next_page = pages.end;
    for page in pages.clone() {
        let frame = supply.free_frames.pop().unwrap_or_else(|| {
            supply.frames_used += 1;
            supply.frames_used
        });
        FRAME_OF[page as usize].store(frame, Relaxed);
    }
    drop(supply);
    pages.clone().for_each(|page| _ = FRAMES[usize::from(frame_of(page))].get_or_init(blank));
    pages
}

fn blank() -> Page {
    let mut page = Page::with_capacity(SLOTS as usize);
    (0..SLOTS).for_each(|_| _ = page.alloc(Slot::default()));
    page
}

pub(super) fn free(pages: &[u32]) {
    let mut supply = SUPPLY.lock().unwrap_or_else(PoisonError::into_inner);
    supply.free_frames.extend(pages.iter().rev().map(|&page| FRAME_OF[page as usize].swap(0, Relaxed)));
}
