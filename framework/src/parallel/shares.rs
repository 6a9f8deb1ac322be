//! One piece of work, in shares that threads take.

use std::mem::take;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use super::threads::with_threads;
use crate::smart::{self, with_smart};
use crate::store::{Pages, lend_pages, take_back_pages};

/// Jobs differ in length, so each thread takes many small shares.
const SHARES: usize = 16;
const LEAST_STACK: usize = 8 << 20;

pub(super) struct Shares<R, Work> {
    work: Work,
    shares: Vec<Share<R>>,
    /// The share with the largest job. Begun late, it would keep the other threads waiting.
    longest: usize,
    /// Where each helper builds.
    pages: Vec<Mutex<Pages>>,
    is_smart: bool,
    stack: usize,
}

/// Each has a line of the cache to itself.
#[repr(align(64))]
struct Share<R> {
    jobs: Range<usize>,
    is_taken: AtomicBool,
    result: Mutex<Option<R>>,
}

pub(super) fn locked<T>(value: &Mutex<T>) -> MutexGuard<'_, T> {
    value.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<R, Work: Fn(Range<usize>) -> R> Shares<R, Work> {
    pub(super) fn new(all: Range<usize>, threads: usize, size: &dyn Fn(usize) -> usize, work: Work) -> Self {
        let share = |jobs| Share { jobs, is_taken: AtomicBool::new(false), result: Mutex::new(None) };
        let step = all.len().div_ceil(threads * SHARES);
        Shares {
            work,
            longest: all.clone().max_by_key(|&job| size(job)).map_or(0, |job| (job - all.start) / step),
            shares: all.clone().step_by(step).map(|start| share(start..all.end.min(start + step))).collect(),
            pages: lend_pages(threads - 1).into_iter().map(Mutex::new).collect(),
            is_smart: smart::is_on(),
            stack: stacker::remaining_stack().unwrap_or(0).max(LEAST_STACK),
        }
    }

    pub(super) fn threads(&self) -> usize {
        self.pages.len() + 1
    }

    pub(super) fn new_thread(&self) -> thread::Builder {
        thread::Builder::new().name("jobs".to_owned()).stack_size(self.stack + LEAST_STACK)
    }

    /// Each thread starts at its own part of the program, which the last pass left in its cache. It takes what is
    /// left of the others' from their far ends.
    pub(super) fn take(&self, thread: usize) {
        let start = |thread: usize| thread * self.shares.len() / self.threads();
        let (before, (own, after)) = (
            &self.shares[..start(thread)],
            self.shares[start(thread)..].split_at(start(thread + 1) - start(thread)),
        );
        let first = self.longest.checked_sub(start(thread)).and_then(|at| own.get(at));
        for share in first.into_iter().chain(own).chain(before.iter().rev()).chain(after.iter().rev()) {
            if !share.is_taken.load(Relaxed) && !share.is_taken.swap(true, Relaxed) {
                match catch_unwind(AssertUnwindSafe(|| with_threads(1, || (self.work)(share.jobs.clone())))) {
                    Ok(result) => *locked(&share.result) = Some(result),
                    Err(_) => self.shares.iter().for_each(|share| share.is_taken.store(true, Relaxed)),
                }
            }
        }
    }

    /// Likewise, on another thread than the one that made the shares.
    pub(super) fn help(&self, thread: usize) {
        let help = || with_smart(self.is_smart, || self.take(thread));
        stacker::maybe_grow(self.stack, self.stack, || locked(&self.pages[thread - 1]).enter(help));
    }

    /// What panicked is done again here, so that the panic is the first in order, whichever thread met one.
    pub(super) fn results(self) -> Vec<R> {
        take_back_pages(self.pages.iter().map(|pages| take(&mut *locked(pages))));
        let result = |share: &Share<R>| locked(&share.result).take();
        self.shares
            .iter()
            .map(|share| result(share).unwrap_or_else(|| (self.work)(share.jobs.clone())))
            .collect()
    }
}
