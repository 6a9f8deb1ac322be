//! A command line for any compiler on the framework. It knows nothing of any one language.
//!
//! | a compiler gives | and gets |
//! |---|---|
//! | its parser, pipeline and output | `FILE --output PATH`, `watch`, `passes`, `languages`, `dump`, `opt`, `explore`, and the [`Experiments`] |
//! | an [`Interpreter`] too | `interpret`, `bisect` and `fuzz` |
//!
//! [`Driver`] takes those as functions. A compiler with several back ends, or options of its own, implements
//! [`Workbench`], and flattens [`Command`] and [`Experiments`] into its arguments.

mod blame;
mod commands;
mod compiler;
mod difference;
mod driver;
mod error;
mod experiments;
mod file_tests;
pub mod files;
mod interpreter;
mod lines;
mod lookup;
pub mod process;
pub mod random;
mod runner;
mod source;
mod timings;
pub mod toolchain;
mod trial;
mod verify;
#[cfg(feature = "watch")]
mod watch;

pub use blame::{Blame, Suspects, Symptom};
pub use commands::{Command, Tool, table};
pub use compiler::{Workbench, main, traced, with_own_store};
pub use driver::Driver;
pub use error::{Error, Result};
pub use experiments::Experiments;
pub use file_tests::test_files;
pub use interpreter::{Fuel, Interpreter, Stop};
pub use lines::Lines;
pub use lookup::{find_pass, position};
pub use random::Hints;
pub use runner::Runner;
pub use source::Source;
pub use verify::{Checks, Verifier};
#[cfg(feature = "watch")]
pub use watch::watch;
