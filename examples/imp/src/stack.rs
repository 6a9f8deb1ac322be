//! Deep recursion.

/// Runs one level of a hand-written recursion, on more stack if it is running out.
pub fn with_stack<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(256 << 10, 8 << 20, level)
}
