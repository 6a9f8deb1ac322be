//! The ways in which a command fails, each with its exit code.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use annotate_snippets::{Group, Level, Renderer};

/// What a command gives.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a command failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// An input is at fault. This holds the whole report, in a terminal's colours.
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
    /// Makes an error of what the system says, when it cannot `verb` the file.
    pub fn file(verb: &'static str, path: &Path) -> impl Fn(io::Error) -> Error {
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

pub(crate) fn titled(level: Level, message: &str) -> String {
    Renderer::styled().render(&[Group::with_title(level.primary_title(message))])
}

/// Writes lines to standard error. If that is closed, there is nobody left to tell.
pub fn tell(lines: &str) {
    let _ = writeln!(anstream::stderr(), "{}", lines.trim_end());
}
