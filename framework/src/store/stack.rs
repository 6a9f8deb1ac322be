//! Recursion over trees of any depth.

/// Whether to look at the stack at this depth. Few trees are so deep that a traversal ever does.
#[inline(always)]
fn is_checkpoint(depth: u32) -> bool {
    depth % 64 == 63
}

/// Runs one level of a recursion over a tree, with more stack if it is running out.
#[inline(always)]
pub(crate) fn descend<R>(depth: u32, level: impl FnOnce() -> R) -> R {
    if is_checkpoint(depth) { grow(level) } else { level() }
}

#[inline(never)]
pub(crate) fn grow<R>(level: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(512 << 10, 8 << 20, level)
}
