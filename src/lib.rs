//! Compiles a specification of a data structure to a fast class.
//!
//! ```
//! let spec = "Tally: state xs : Bag<Int>  query total() sum xs  op add(x : Int) xs.add(x);";
//! let header = passmill::compile(&passmill::Source::new("tally.ds", spec), "cxx")?;
//! assert!(header.text.contains("class Tally"));
//! # Ok::<(), passmill::Error>(())
//! ```
//!
//! | to | use |
//! |---|---|
//! | compile once | [`compile`] |
//! | compile from a build script | [`build`] |
//! | choose options, or recompile only what changed | [`Compiler`] |
//! | get the whole command line, with a pass or a back end of your own | [`Cli`] |
//! | give another compiler the commands `dump`, `opt` and the like | [`workbench`] |

pub mod bisect;
mod cargo;
mod cli;
mod commands;
mod compiler;
mod inputs;
mod solver;

pub use cargo::build;
pub use cli::Cli;
pub use compiler::{Compiler, Settings, compile};
pub use passmill_backends as backends;
pub use passmill_checker as checker;
pub use passmill_containers as containers;
pub use passmill_framework as framework;
pub use passmill_framework::registry::Emitted;
pub use passmill_interpreter as interpreter;
pub use passmill_ir as ir;
pub use passmill_passes as passes;
pub use passmill_passes::pipeline::Options;
pub use passmill_workbench as workbench;
pub use passmill_workbench::{Error, Result, Source, toolchain};
use passmill_workbench::{files, process};
