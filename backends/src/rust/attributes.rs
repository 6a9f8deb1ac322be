//! The attributes before a function.

use passmill_ir::Access;

use crate::emitter::{Definition, Inlining};

/// As many as Clippy accepts.
const MOST_ARGUMENTS: usize = 7;

pub fn attributes(function: Definition, parameters: usize) -> Vec<&'static str> {
    let inlining = match function.inlining() {
        // The cursor can then stay in registers.
        _ if function.access == Access::Cursor => Some("#[inline(always)]"),
        Inlining::Always => Some("#[inline(always)]"),
        Inlining::Never => Some("#[inline(never)]"),
        Inlining::Default => None,
    };
    let many = (parameters > MOST_ARGUMENTS).then_some("#[allow(clippy::too_many_arguments)]");
    inlining.into_iter().chain(many).collect()
}
