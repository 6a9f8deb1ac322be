//! Shares pure work among threads, once it has proved to be long enough.

use std::cell::Cell;
use std::num::NonZero;
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::session::in_isolation;
use crate::smart::{self, with_smart};
use crate::store::{Pages, is_tracing, with_helpers};

/// After so long alone, the pace tells how much work is left.
const TRIAL: Duration = Duration::from_micros(200);
/// So much work pays for starting a thread.
const WORTH_A_THREAD: Duration = Duration::from_micros(1500);
/// Jobs differ in length, so each thread takes many small shares.
const SHARES: usize = 32;
const LEAST_STACK: usize = 8 << 20;

thread_local! {
    static THREADS: Cell<Option<usize>> = const { Cell::new(None) };
}

static DEFAULT_THREADS: LazyLock<usize> = LazyLock::new(|| {
    let chosen = std::env::var("PASSMILL_THREADS").ok().and_then(|count| count.parse().ok());
    chosen.or_else(|| thread::available_parallelism().ok()).map_or(1, NonZero::get)
});

/// Runs `work`, in which passes and emitters use at most so many threads. The results are the same.
///
/// Elsewhere the number is that of the environment variable `PASSMILL_THREADS`, or else that of the cores.
pub fn with_threads<R>(count: usize, work: impl FnOnce() -> R) -> R {
    struct Restore(Option<usize>);
    impl Drop for Restore {
        fn drop(&mut self) {
            THREADS.set(self.0);
        }
    }
    let _even_on_a_panic = Restore(THREADS.replace(Some(count)));
    work()
}

/// The results of pure `work` on ranges that cover `0..count`, in order.
pub(crate) fn in_ranges<R: Send>(count: usize, work: impl Fn(Range<usize>) -> R + Sync) -> Vec<R> {
    let (started, mut results, mut done) = (Instant::now(), Vec::new(), 0);
    while done < count {
        let end = count.min(done + (done + 1).min(count / SHARES + 8));
        results.push(work(done..end));
        done = end;
        if count - done > 1
            && let spent = started.elapsed()
            && spent > TRIAL
        {
            let worth = spent.div_duration_f64(WORTH_A_THREAD) * (count - done) as f64 / done as f64;
            let threads = || THREADS.get().unwrap_or_else(|| *DEFAULT_THREADS);
            if worth >= 2.0 && threads() > 1 && !is_tracing() {
                results.extend(share(done..count, threads().min(worth as usize).min(count - done), &work));
                break;
            }
        }
    }
    results
}

fn share<R: Send>(all: Range<usize>, threads: usize, work: &(impl Fn(Range<usize>) -> R + Sync)) -> Vec<R> {
    let step = all.len().div_ceil(threads * SHARES);
    let shares: Vec<_> = all.clone().step_by(step).map(|start| start..all.end.min(start + step)).collect();
    let results: Vec<Mutex<Option<R>>> = shares.iter().map(|_| Mutex::new(None)).collect();
    let (next, is_smart) = (AtomicUsize::new(0), smart::is_on());
    let take_shares = || {
        while let at = next.fetch_add(1, Relaxed)
            && let Some(share) = shares.get(at)
        {
            match catch_unwind(AssertUnwindSafe(|| with_threads(1, || work(share.clone())))) {
                Ok(result) => *results[at].lock().unwrap_or_else(PoisonError::into_inner) = Some(result),
                Err(_) => next.store(shares.len(), Relaxed),
            }
        }
    };
    let stack = stacker::remaining_stack().unwrap_or(0).max(LEAST_STACK);
    with_helpers(threads - 1, |helpers: &mut [Pages]| {
        thread::scope(|scope| {
            for pages in helpers {
                let help = || pages.enter(|| with_smart(is_smart, take_shares));
                // If the system has no thread to give, the others do its share.
                let _ = thread::Builder::new()
                    .name("jobs".to_owned())
                    .stack_size(stack)
                    .spawn_scoped(scope, help);
            }
            take_shares();
        });
    });
    // What panicked is done again here, so that the panic is the first in order, whichever thread met one.
    let results =
        results.into_iter().map(|result| result.into_inner().unwrap_or_else(PoisonError::into_inner));
    results.zip(shares).map(|(result, share)| result.unwrap_or_else(|| work(share))).collect()
}

/// Pure `work` on each input, on several threads if it is long. It makes no fresh names, and does not
/// [`ask`](crate::ask).
pub fn in_parallel<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let each = |range: Range<usize>| in_isolation(|| inputs[range].iter().map(&work).collect::<Vec<R>>());
    in_ranges(inputs.len(), each).into_iter().flatten().collect()
}
