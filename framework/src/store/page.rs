//! Pages of slots, as in virtual memory.
//!
//! An id is a page's number and a position in it. A page lies in a frame, which is used again once the
//! page is freed. Its number is not, until 2^32 ids have been given out, so a stale id leads nowhere.

use std::cell::Cell;
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard, PoisonError};

use id_arena::Arena;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::grow;

pub(super) const SLOTS: u32 = 1 << 12;
const PAGES: u32 = u32::MAX / SLOTS + 1;
const NO_PAGE: u32 = u32::MAX;
const FRAMES_IN_ARENA: usize = 2;
const RESERVE: usize = 32;
const RECENT: usize = 1024;

/// Written once, before any other thread learns its id. So relaxed loads, which are plain ones, suffice.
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

/// Room for one page.
pub(super) struct Frame {
    slots: [Slot; SLOTS as usize],
    page: AtomicU32,
}

impl Frame {
    const fn blank(page: u32) -> Frame {
        let slots = [const { Slot([const { AtomicU64::new(0) }; 4]) }; SLOTS as usize];
        Frame { slots, page: AtomicU32::new(page) }
    }

    /// The frame that holds an id.
    #[inline(always)]
    pub(super) fn of(id: u32) -> &'static Frame {
        let page = id / SLOTS;
        match SEEN.try_with(|seen| seen[page as usize % RECENT].get()) {
            Ok(frame) if frame.page.load(Relaxed) == page => frame,
            _ => look_up(page),
        }
    }

    /// Likewise, where that is likely to be this one. The processor need not wait to learn that it is.
    #[inline(always)]
    pub(super) fn or_that_of(&'static self, id: u32) -> &'static Frame {
        if self.page.load(Relaxed) == id / SLOTS { self } else { Frame::of(id) }
    }

    /// The frame of a page, if there is such a page.
    pub(super) fn of_page(page: u32) -> Option<&'static Frame> {
        frames().by_page.get(&page).copied()
    }

    #[inline(always)]
    pub(super) fn slot(&self, id: u32) -> &Slot {
        &self.slots[(id % SLOTS) as usize]
    }
}

#[inline(always)]
pub(super) fn slot(id: u32) -> &'static Slot {
    Frame::of(id).slot(id)
}

pub(super) static NO_FRAME: Frame = Frame::blank(NO_PAGE);

thread_local! {
    /// By the low bits of a page's number, the frame in which this thread last found such a page.
    static SEEN: [Cell<&'static Frame>; RECENT] = const { [const { Cell::new(&NO_FRAME) }; RECENT] };
}

struct Frames {
    by_page: FxHashMap<u32, &'static Frame>,
    free: Vec<&'static Frame>,
    next_page: u32,
}

fn frames() -> MutexGuard<'static, Frames> {
    static FRAMES: Mutex<Frames> =
        Mutex::new(Frames { by_page: FxHashMap::with_hasher(FxBuildHasher), free: Vec::new(), next_page: 1 });
    FRAMES.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cold]
fn look_up(page: u32) -> &'static Frame {
    let Some(&frame) = frames().by_page.get(&page) else {
        panic!("a node was used after its store was freed")
    };
    SEEN.with(|seen| seen[page as usize % RECENT].set(frame));
    frame
}

/// The numbers of so many new pages in a row.
pub(super) fn claim(count: u32) -> Range<u32> {
    let mut all = frames();
    while all.free.len() < count as usize {
        all = with_more_frames(all);
    }
    let mut runs = (all.next_page..PAGES - count).chain(1..PAGES - count).map(|first| first..first + count);
    let is_unused = |run: &Range<u32>| run.clone().all(|page| !all.by_page.contains_key(&page));
    let pages = runs.find(is_unused).expect("there are fewer than 2^32 nodes at once");
    all.next_page = pages.end;
    for page in pages.clone() {
        let frame = all.free.pop().expect("there are enough");
        frame.page.store(page, Relaxed);
        all.by_page.insert(page, frame);
    }
    pages
}

/// For a thread that has time to spare, so that busy ones need not wait for memory. It says whether any was lacking.
pub(crate) fn add_to_reserve() -> bool {
    Some(frames()).filter(|all| all.free.len() < RESERVE).map(with_more_frames).is_some()
}

/// Other threads need not wait while the system finds memory.
fn with_more_frames(all: MutexGuard<'static, Frames>) -> MutexGuard<'static, Frames> {
    drop(all);
    let (arena, mut all) = (grow(more_frames), frames());
    all.free.extend(arena.iter().rev().map(|(_, frame)| frame));
    all
}

/// An arena is never moved or freed, so that to read a node takes no lock.
#[inline(never)]
fn more_frames() -> &'static Arena<Frame> {
    let mut arena = Arena::with_capacity(FRAMES_IN_ARENA);
    (0..FRAMES_IN_ARENA).for_each(|_| _ = arena.alloc(Frame::blank(0)));
    Box::leak(Box::new(arena))
}

pub(super) fn free(pages: &[u32]) {
    let all = &mut *frames();
    for frame in pages.iter().rev().filter_map(|page| all.by_page.remove(page)) {
        frame.page.store(NO_PAGE, Relaxed);
        all.free.push(frame);
    }
}
