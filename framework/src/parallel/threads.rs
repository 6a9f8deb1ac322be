//! How many threads may work.

use std::cell::Cell;
use std::num::NonZero;
use std::sync::LazyLock;
use std::thread;

use crate::store::is_tracing;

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

pub(super) fn threads() -> usize {
    if is_tracing() { 1 } else { THREADS.get().unwrap_or_else(|| *DEFAULT_THREADS) }
}
