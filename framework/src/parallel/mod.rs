//! Shares pure work among threads, once it has proved to be long enough.

mod pool;
mod shares;
mod threads;

use std::ops::Range;
use std::thread;
use std::time::{Duration, Instant};

use self::shares::Shares;
use self::threads::threads;
pub use self::threads::with_threads;
use crate::session::in_isolation;

/// After so long alone, the pace tells how much work is left.
const TRIAL: Duration = Duration::from_micros(200);
/// So much work pays for starting a thread.
const WORTH_A_THREAD: Duration = Duration::from_micros(1500);
/// So many jobs pay for a thread of the pool, however short they are. Most passes are over before a trial would be.
const MANY: usize = 512;

/// The results of pure `work` on ranges that cover `0..count`, in order.
pub(crate) fn in_ranges<R: Send + 'static>(
    count: usize,
    work: impl Fn(Range<usize>) -> R + Send + Sync + 'static,
) -> Vec<R> {
    match count >= MANY && threads() > 1 {
        true => pool::run(Shares::new(0..count, threads().min(2 * count / MANY), work), true).results(),
        false => after_a_trial(count, work, |shares| pool::run(shares, false)),
    }
}

fn after_a_trial<R, W: Fn(Range<usize>) -> R>(
    count: usize,
    work: W,
    share: impl FnOnce(Shares<R, W>) -> Shares<R, W>,
) -> Vec<R> {
    let (started, mut results, mut done) = (Instant::now(), Vec::new(), 0);
    while done < count {
        let end = count.min(done + (done + 1).min(count / 32 + 8));
        results.push(work(done..end));
        done = end;
        if count - done > 1
            && let spent = started.elapsed()
            && spent > TRIAL
        {
            let worth = spent.div_duration_f64(WORTH_A_THREAD) * (count - done) as f64 / done as f64;
            if worth >= 2.0 && threads() > 1 {
                let threads = threads().min(worth as usize).min(count - done);
                results.extend(share(Shares::new(done..count, threads, work)).results());
                break;
            }
        }
    }
    results
}

/// Pure `work` on each input, on several threads if it is long. It makes no fresh names, and does not
/// [`ask`](crate::ask).
pub fn in_parallel<T: Sync, R: Send>(inputs: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let each = |range: Range<usize>| in_isolation(|| inputs[range].iter().map(&work).collect::<Vec<R>>());
    let results = after_a_trial(inputs.len(), each, |shares| {
        // The pool's threads outlive what this work borrows.
        thread::scope(|scope| {
            let shares = &shares;
            for helper in 1..shares.threads() {
                // If the system has no thread to give, the others do its share.
                let _ = shares.new_thread().spawn_scoped(scope, move || shares.help(helper));
            }
            shares.take(0);
        });
        shares
    });
    results.into_iter().flatten().collect()
}

/// Likewise for work that borrows nothing, which need be far less to be worth sharing.
pub(crate) fn on_each<T: Send + Sync + 'static, R: Send + 'static>(
    inputs: Vec<T>,
    work: impl Fn(&T) -> R + Send + Sync + 'static,
) -> impl Iterator<Item = R> {
    let count = inputs.len();
    let each = move |range: Range<usize>| in_isolation(|| Vec::from_iter(inputs[range].iter().map(&work)));
    in_ranges(count, each).into_iter().flatten()
}
