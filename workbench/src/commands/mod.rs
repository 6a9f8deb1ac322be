//! One file to a command.

mod bisect;
mod dump;
#[cfg(feature = "explore")]
mod explore;
mod fuzz;
mod interpret;
mod languages;
pub(crate) mod opt;
mod passes;
mod shared;
#[cfg(feature = "watch")]
mod watch;

pub use shared::table;
pub(crate) use shared::write_output;

use crate::{Result, Workbench};

/// Every command.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Compile a program again each time that it is saved
    #[cfg(feature = "watch")]
    Watch(watch::Watch),
    /// Run a program in the interpreter
    Interpret(interpret::Interpret),
    /// Name the first pass that changes a program's answer, and shrink the program
    Bisect(bisect::Bisect),
    /// Test every pass on random programs
    Fuzz(fuzz::Fuzz),
    /// Those that only look at passes.
    #[command(flatten)]
    Tool(Tool),
}

impl Command {
    /// Runs the command.
    pub fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        match self {
            #[cfg(feature = "watch")]
            Command::Watch(command) => command.run(compiler),
            Command::Interpret(command) => command.run(compiler),
            Command::Bisect(command) => command.run(compiler),
            Command::Fuzz(command) => command.run(compiler),
            Command::Tool(command) => command.run(compiler),
        }
    }
}

/// The commands that only look at passes.
#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Tool {
    /// List the passes, in order
    Passes(passes::Passes),
    /// List the intermediate languages, or print their forms
    Languages(languages::Languages),
    /// Print the program between passes
    Dump(dump::Dump),
    /// Run chosen passes on a dump
    Opt(opt::Opt),
    /// Write a page that shows the whole compile
    #[cfg(feature = "explore")]
    Explore(explore::Explore),
}

impl Tool {
    /// Runs the command.
    pub fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        match self {
            Tool::Passes(command) => command.run(compiler),
            Tool::Languages(command) => command.run(compiler),
            Tool::Dump(command) => command.run(compiler),
            Tool::Opt(command) => command.run(compiler),
            #[cfg(feature = "explore")]
            Tool::Explore(command) => command.run(compiler),
        }
    }
}
