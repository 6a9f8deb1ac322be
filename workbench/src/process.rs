//! What a command needs of its process: a deep stack, panics caught, and standard error.

use std::panic::{AssertUnwindSafe, catch_unwind};

use annotate_snippets::Level;
use passmill_framework::panic_message;

pub use crate::error::tell;
use crate::error::titled;
use crate::{Error, Result};

/// Writes a remark to standard error.
pub fn note(message: &str) {
    tell(&titled(Level::NOTE, message));
}

/// Makes an error of a panic.
pub fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    caught(work).map_err(Error::Internal)?
}

/// The work's result, or what its panic said.
pub(crate) fn caught<T>(work: impl FnOnce() -> T) -> std::result::Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| panic_message(&*panic).to_owned())
}

/// Prints no panic meanwhile. A search reports one once, and not for each case that it tries.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    let hook = std::panic::take_hook();
    std::panic::set_hook(Box::new(|_| {}));
    let outcome = catch_unwind(AssertUnwindSafe(work));
    std::panic::set_hook(hook);
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

/// Passes recurse as deep as a program nests. Only the pages that they touch are ever mapped, but a cap on
/// the process's memory counts them all, so the stack takes only a share of that.
fn stack_bytes() -> usize {
    const UNCAPPED: u64 = 1 << 30;
    const SHARES: u64 = 8;
    memory_cap().map_or(UNCAPPED, |cap| UNCAPPED.min(cap / SHARES)) as usize
}

#[cfg(all(unix, not(target_os = "openbsd")))]
fn memory_cap() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|resource| getrlimit(resource).current).min()
}

#[cfg(not(all(unix, not(target_os = "openbsd"))))]
fn memory_cap() -> Option<u64> {
    None
}

/// Runs a compiler with a deep stack. A thread would take longer to start than a small program does to compile.
pub fn on_deep_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let work = || stacker::grow(stack_bytes(), || catching_panics(work));
    // Each thread would take as deep a stack.
    if memory_cap().is_some() { passmill_framework::with_threads(1, work) } else { work() }
}
