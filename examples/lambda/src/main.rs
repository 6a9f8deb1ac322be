//! A compiler for a small functional language, on passmill's framework, back ends and workbench.

mod interpret;
mod languages;
mod parse;
mod passes;
mod verify;

use std::path::PathBuf;

use clap::Parser;
use passmill_backends::{Backend, registry};
use passmill_framework::emit::Memo;
use passmill_framework::registry::Emitted;
use passmill_framework::{AnyPass, Branch, List, Raw};
use passmill_passes::pipeline::{Options, to_low};
use passmill_workbench::{
    self as workbench, Experiments, Hints, Interpreter, Result, Runner, Source, Workbench, position,
    toolchain,
};

const BACKENDS: [&str; 4] = ["ocaml", "hs", "rust", "ll"];

/// Compiles a small functional language
#[derive(Parser)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    experiments: Experiments,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Print a program in a target language
    Compile(Job),
    /// Build a program with a target's toolchain, and run it
    Run(Job),
    #[command(flatten)]
    Workbench(workbench::Command),
}

#[derive(clap::Args)]
struct Job {
    program: PathBuf,
    #[arg(short, long, default_value = BACKENDS[0])]
    backend: String,
}

struct Lambda(Runner);

fn backend(name: &str) -> Result<Backend> {
    position("back end", name, &BACKENDS)?;
    Ok(*registry().get(name).expect("passmill has it"))
}

impl Lambda {
    fn emit(&mut self, source: &Source, name: &str) -> Result<Emitted> {
        let passes = self.passes(Some(name))?;
        let program = List::from_raw(self.run(source, &passes)?);
        backend(name)?.emit(program, &mut Memo::default()).map_err(|errors| self.refusal(source, errors))
    }

    fn execute(&mut self, command: Command) -> Result<()> {
        let (job, runs) = match command {
            Command::Workbench(command) => return command.run(self),
            Command::Compile(job) => (job, false),
            Command::Run(job) => (job, true),
        };
        let emitted = self.emit(&Source::read(&job.program)?, &job.backend)?;
        match backend(&job.backend)?.toolchain.filter(|_| runs) {
            Some(tools) => print!("{}", toolchain::run(&tools, &emitted, "", false)?),
            None => print!("{}", emitted.text),
        }
        Ok(())
    }
}

impl Workbench for Lambda {
    fn backends(&self) -> Vec<&'static str> {
        BACKENDS.into()
    }

    fn pipeline(&mut self, name: &str) -> Result<Vec<AnyPass>> {
        let backend = backend(name)?;
        let lowering = to_low(Options::default(), backend.capabilities);
        Ok(passes::to_loops().then(lowering).then((backend.passes)()).passes().to_vec())
    }

    fn parse(&mut self, source: &Source) -> Result<Raw> {
        parse::parse(&source.text).map(Branch::raw).map_err(|error| self.refusal(source, vec![error]))
    }

    fn output(&mut self, source: &Source, backend: &str) -> Result<Option<String>> {
        Ok(Some(self.emit(source, backend)?.text))
    }

    fn interpreter(&self) -> Option<Interpreter> {
        Some(interpret::interpret)
    }

    fn hints(&self) -> Hints {
        Hints::default().last_check("infer")
    }

    fn runner(&mut self) -> &mut Runner {
        &mut self.0
    }
}

fn main() -> std::process::ExitCode {
    let Arguments { command, experiments } = Arguments::parse();
    workbench::main(
        || Lambda(Runner::with_checks(experiments, verify::checks())),
        |lambda| lambda.execute(command),
    )
}
