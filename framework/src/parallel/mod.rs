//! Shares pure work among threads, once it has proved to be long enough.

mod pool;
mod shares;
mod threads;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use self::shares::Shares;
use self::threads::threads;
pub use self::threads::with_threads;
use crate::session::in_isolation;
use crate::{Branch, Raw};

/// After so long alone, the pace tells how much work is left.
const TRIAL: Duration = Duration::from_micros(200);
/// So much work pays for starting a thread.
const WORTH_A_THREAD: Duration = Duration::from_micros(1500);
/// So many jobs pay for a thread of the pool, however short they are. Most passes are over before a trial would be.
const MANY: usize = 256;
/// So many pay for a second thread during a large compile, when one is awake.
const SEVERAL: usize = 32;
/// A large compile is taken to go on for so long after work that had `MANY` jobs for two threads.
const LULL: Duration = Duration::from_millis(50);

thread_local! {
    static LAST_HAD_MANY: Cell<Option<Instant>> = const { Cell::new(None) };
}

/// The results of pure `work` on ranges that cover `0..count`, in order. `size` tells which job is likely to be longest.
pub(crate) fn in_ranges<R: Send + 'static>(
    count: usize,
    size: &dyn Fn(usize) -> usize,
    work: impl Fn(Range<usize>) -> R + Send + Sync + 'static,
) -> Vec<R> {
    if count >= 2 * MANY {
        LAST_HAD_MANY.set(Some(Instant::now()));
    }
    let least = if count >= SEVERAL && is_large_compile() { 2 } else { 1 };
    match (count / MANY).max(least).min(threads()) {
        0 | 1 => after_a_trial(count, size, work, |shares| pool::run(shares, false)),
        threads => pool::run(Shares::new(0..count, threads, size, work), true).results(),
    }
}

fn is_large_compile() -> bool {
    LAST_HAD_MANY.get().is_some_and(|time| time.elapsed() < LULL)
}

/// Says that passes over about so many items are soon to come. Threads take milliseconds to get going, and can do so meanwhile.
pub fn expect_items(count: usize) {
    if count >= 2 * MANY {
        in_ranges(count, &|_| 0, |_| ());
    }
}

fn after_a_trial<R, W: Fn(Range<usize>) -> R>(
    count: usize,
    size: &dyn Fn(usize) -> usize,
    work: W,
    share: impl FnOnce(Shares<R, W>) -> Shares<R, W>,
) -> Vec<R> {
    let (mut started, mut results, mut done) = (Instant::now(), Vec::new(), 0);
    while done < count {
        let end = count.min(done + (done + 1).min(count / 32 + 8));
        results.push(work(done..end));
        done = end;
        if done == 1 {
            // The first job also pays for what the others find ready.
            started = Instant::now();
        } else if count - done > 1
            && let spent = started.elapsed()
            && spent > TRIAL
        {
            let worth = spent.div_duration_f64(WORTH_A_THREAD) * (count - done) as f64 / (done - 1) as f64;
            if worth >= 2.0 && threads() > 1 {
                let threads = threads().min(worth as usize).min(count - done);
                results.extend(share(Shares::new(done..count, threads, size, work)).results());
                break;
            }
        }
    }
    results
}

/// Pure `work` on each input, on several threads if it is long. It makes no fresh names, and does not
/// [`ask`](crate::ask).
pub fn in_parallel<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    largest_first(inputs, |_| 0, work)
}

/// Likewise, where the inputs' sizes are known.
pub(crate) fn largest_first<T: Sync, R: Send>(
    inputs: &[T],
    size: fn(&T) -> usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let each = |range: Range<usize>| in_isolation(|| inputs[range].iter().map(&work).collect::<Vec<R>>());
    let results = after_a_trial(inputs.len(), &|at| size(&inputs[at]), each, |shares| {
        // The pool's threads outlive what this work borrows.
        thread::scope(|scope| {
            let shares = &shares;
            for helper in 1..shares.threads() {
                // If the system has no thread to give, the others do its share.
                let _ = shares.new_thread().spawn_scoped(scope, move || shares.help(helper));
            }
            pool::set_alert(false);
            shares.take(0);
            pool::set_alert(is_large_compile());
        });
        shares
    });
    results.into_iter().flatten().collect()
}

/// Likewise on each node, given its position too, for work that borrows nothing. That need be far less to be worth sharing.
pub fn on_each<B: Branch, R: Send + 'static>(
    nodes: impl IntoIterator<Item = B>,
    work: impl Fn(usize, B) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let nodes: Arc<[Raw]> = nodes.into_iter().map(B::raw).collect();
    let own = Arc::clone(&nodes);
    let each = move |range: Range<usize>| {
        in_isolation(|| Vec::from_iter(range.map(|at| work(at, B::from_raw(own[at])))))
    };
    in_ranges(nodes.len(), &|at| nodes[at].size(), each).into_iter().flatten()
}
