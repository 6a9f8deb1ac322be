//! For a trace, which must tell equal nodes apart: ids in the order of building, and no leaf shared.

use std::cell::Cell;

use super::Store;

thread_local! {
    static IS_TRACING: Cell<bool> = const { Cell::new(false) };
}

/// Whether this thread is within [`trace`](crate::origin::trace).
#[inline(always)]
pub fn is_tracing() -> bool {
    IS_TRACING.get()
}

/// Runs `work` in a new store, where only the forms without fields are shared.
pub(crate) fn with_distinct_nodes<R>(work: impl FnOnce() -> R) -> R {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_TRACING.set(self.0);
        }
    }
    let _even_on_a_panic = Restore(IS_TRACING.replace(true));
    Store::default().enter(work)
}
