//! The ways in which a command fails, each with its exit code.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{Group, Level, Renderer};
use passmill_framework::panic_message;

/// What a command gives.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A spec, trace or IR file is at fault. This holds the whole report, in a terminal's colours.
    #[error("{}", anstream::adapter::strip_str(.0))]
    Refused(String),
    /// A file cannot be read or written.
    #[error("cannot {verb} {path}: {cause}")]
    File {
        /// What was tried.
        verb: &'static str,
        /// The file's name.
        path: String,
        /// What the system said.
        cause: io::Error,
    },
    /// Something that was tried on the user's behalf, such as a build, did not work.
    #[error("{0}")]
    Failed(String),
    /// The arguments make no sense.
    #[error("{0}")]
    Usage(String),
    /// A program is not installed.
    #[error("{0}")]
    MissingTool(String),
    /// The compiler itself is at fault.
    #[error("{0}\nThis is a bug in the compiler, not in its input.")]
    Internal(String),
}

impl Error {
    pub(crate) fn file(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
        move |cause| Error::File { verb, path: path.display().to_string(), cause }
    }

    /// Tells the user, on standard error.
    pub fn report(&self) -> ExitCode {
        let report = match self {
            Error::Refused(report) => report.clone(),
            other => titled(Level::ERROR, &other.to_string()),
        };
        tell(&report);
        ExitCode::from(match self {
            Error::Refused(_) | Error::File { .. } | Error::Failed(_) => 1,
            Error::Usage(_) => 2,
            Error::MissingTool(_) => 3,
            Error::Internal(_) => 101,
        })
    }
}

fn titled(level: Level, message: &str) -> String {
    Renderer::styled().render(&[Group::with_title(level.primary_title(message))])
}

/// Writes a remark to standard error.
pub(crate) fn note(message: &str) {
    tell(&titled(Level::NOTE, message));
}

/// Writes lines to standard error. If that is closed, there is nobody left to tell.
pub(crate) fn tell(lines: &str) {
    let _ = writeln!(anstream::stderr(), "{}", lines.trim_end());
}

/// Makes an error of a panic.
pub(crate) fn catching_panics<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|panic| Err(Error::Internal(panic_message(&*panic).to_owned())))
}

/// Passes recurse as deep as a spec nests. Only the pages that they touch are ever mapped, but a cap on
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

/// Runs a compiler with a deep stack. A thread would take longer to start than a small spec does to compile.
pub(crate) fn on_deep_stack<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let work = || stacker::grow(stack_bytes(), || catching_panics(work));
    // Each thread would take as deep a stack.
    if memory_cap().is_some() { passmill_framework::with_threads(1, work) } else { work() }
}
