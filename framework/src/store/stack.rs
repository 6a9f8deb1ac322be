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

/// Likewise at any depth. Hundreds of traversals call it, so little of it is generic.
#[inline(never)]
pub(crate) fn grow<R>(level: impl FnOnce() -> R) -> R {
    if is_running_out() { on_new_stack(level) } else { level() }
}

#[inline(never)]
pub(super) fn is_running_out() -> bool {
    stacker::remaining_stack().is_some_and(|bytes| bytes < 512 << 10)
}

#[cold]
pub(crate) fn on_new_stack<R>(level: impl FnOnce() -> R) -> R {
    #[inline(never)]
    fn run(level: &mut dyn FnMut()) {
        stacker::grow(8 << 20, level);
    }
    let (mut level, mut result) = (Some(level), None);
    run(&mut || result = level.take().map(|level| level()));
    result.expect("it has run")
}
