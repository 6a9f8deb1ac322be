//! One file to a command.

pub mod compile;

mod backends;
mod bisect;
mod check;
mod cozy;
mod explain;
mod fuzz;
mod lsp;
mod manual;
mod run;
mod watch;

use crate::workbench::{Tool, table};
use crate::{Compiler, Result};

#[derive(clap::Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Check a spec, and write nothing
    Check(check::Check),
    /// Replay a trace of calls, and print the answers
    Run(run::Run),
    /// Print the chosen representation, and each method's cost
    Explain(explain::Explain),
    /// Compile a spec again each time that it is saved
    Watch(watch::Watch),
    /// Name the first pass that changes an answer, and shrink the spec and trace
    Bisect(bisect::Bisect),
    /// Test every pass on random specs and traces
    Fuzz(fuzz::Fuzz),
    /// Serve an editor by the Language Server Protocol
    Lsp(lsp::Lsp),
    /// List the back ends
    Backends,
    #[command(flatten)]
    Tool(Tool),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the man page
    Man,
}

impl Command {
    /// `definition` gives the whole command line.
    pub fn run(self, compiler: &mut Compiler, definition: fn() -> clap::Command) -> Result<()> {
        match self {
            Command::Check(command) => command.run(compiler),
            Command::Run(command) => command.run(compiler),
            Command::Explain(command) => command.run(compiler),
            Command::Watch(command) => command.run(compiler),
            Command::Bisect(command) => command.run(compiler),
            Command::Fuzz(command) => command.run(compiler),
            Command::Lsp(command) => command.run(compiler),
            Command::Backends => backends::run(compiler),
            Command::Tool(command) => command.run(compiler),
            Command::Completions { shell } => manual::completions(shell, definition()),
            Command::Man => manual::man(definition()),
        }
    }
}
