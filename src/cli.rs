//! The command line, as a value that another crate can extend.

use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, Parser};
use passmill_backends::Backend;
use passmill_containers::{File, describe};
use passmill_framework::{Pass, Sort};

use crate::commands::Command;
use crate::commands::compile::Compile;
use crate::workbench::{self, Experiments, Workbench, find_pass};
use crate::{Compiler, Error, Options, Result, Settings};

const EXAMPLES: &str = "\
Examples:
  passmill examples/library.ds --backend cxx --output library.h
  passmill run examples/library.ds examples/library.jsonl --backend cxx
  passmill explain examples/library.ds
  passmill dump examples/library.ds --diff --item pagesOn

Exit codes:
  0 success, 1 a file is at fault, 2 usage, 3 a toolchain is missing, 101 a bug in the compiler";

/// Compiles a specification of a data structure to a fast class
#[derive(Parser)]
#[command(name = "passmill", version, after_help = EXAMPLES)]
#[command(arg_required_else_help = true, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    compile: Compile,
    /// Build no indexes: keep the state as it is declared, and scan it
    #[arg(short, long, global = true)]
    simple: bool,
    /// Check every `assume`, and not only those that cost O(log n) or less
    #[arg(long, global = true)]
    check_assumptions: bool,
    /// Check no `assume`, and rely on all: after a call that breaks one, answers are unspecified
    #[arg(long, global = true, conflicts_with = "check_assumptions")]
    trust_assumptions: bool,
    /// Do not search for a call that breaks an invariant or an assumption
    #[arg(long, global = true, alias = "no-invariant-preservation-check")]
    no_checks: bool,
    /// Make Java's methods and getters give `int`, not `Integer`
    #[arg(long, global = true)]
    unboxed: bool,
    /// Where to compute pure values: early, late or smart
    #[arg(long = "schedule", global = true, value_name = "POLICY", default_value = "smart")]
    placement: passmill_framework::schedule::Placement,
    /// How to write a spec's errors
    #[arg(long, global = true, value_name = "FORMAT", default_value = "human", value_parser = ["human", "json"])]
    message_format: String,
    #[command(flatten)]
    experiments: Experiments,
}

/// The `passmill` command.
///
/// ```no_run
/// use passmill::ir::{BinOp, kernel};
///
/// passmill_framework::pass! {
///     /// Writes `x * 2` as `x + x`.
///     fn double_by_adding: kernel {
///         Binary(BinOp::Mul, x, two) if two == kernel::int(2) => kernel::binary(BinOp::Add, x, x),
///     }
/// }
///
/// fn main() -> std::process::ExitCode {
///     passmill::Cli::default().pass(double_by_adding().optional()).main()
/// }
/// ```
#[derive(Default)]
pub struct Cli {
    settings: Settings,
}

impl Cli {
    /// Adds a back end, in the place of any that has its name.
    pub fn backend(mut self, backend: Backend) -> Cli {
        self.settings.backends.add(backend);
        self
    }

    /// Adds a container, which is chosen wherever its `requires` lines hold. A template with errors is refused.
    pub fn container(mut self, template: File) -> Result<Cli> {
        let library = self.settings.options.containers.with(template);
        self.settings.options.containers = library.map_err(|errors| Error::Refused(describe(&errors)))?;
        Ok(self)
    }

    /// Adds a pass, which runs as soon as the program is in its language.
    pub fn pass<Item: Sort>(mut self, pass: Pass<Item, Item>) -> Cli {
        self.settings.insertions.push((None, pass.into()));
        self
    }

    /// Adds a pass after the one of that name, which must write its language.
    pub fn pass_after<Item: Sort>(mut self, name: &'static str, pass: Pass<Item, Item>) -> Cli {
        self.settings.insertions.push((Some(name), pass.into()));
        self
    }

    /// In a test: runs [the files of a folder](workbench::test_files), and checks each pass's output.
    #[track_caller]
    pub fn test_files(mut self, folder: impl AsRef<Path>) {
        self.settings.experiments.verify_each = true;
        workbench::test_files(&mut Compiler::new(self.settings), folder);
    }

    /// Does what the process's arguments say.
    pub fn main(self) -> ExitCode {
        let Arguments {
            command,
            compile,
            simple,
            check_assumptions,
            trust_assumptions,
            no_checks,
            unboxed,
            placement,
            message_format,
            experiments,
        } = Arguments::parse();
        let options = Options {
            simple,
            check_assumptions,
            trust_assumptions,
            no_checks,
            placement,
            ..self.settings.options
        };
        let mut settings =
            Settings { options, experiments, json_errors: message_format == "json", ..self.settings };
        if unboxed {
            settings.backends.add(passmill_backends::java::UNBOXED);
        }
        workbench::main(
            || Compiler::new(settings),
            |compiler| {
                check_insertions(compiler)?;
                match command {
                    Some(command) => command.run(compiler, Arguments::command),
                    None => compile.run(compiler),
                }
            },
        )
    }
}

/// Refuses a pass that has no place in any pipeline, and so would silently never run.
fn check_insertions(compiler: &mut Compiler) -> Result<()> {
    for (after, inserted) in compiler.settings().insertions.clone() {
        let Some(after) = after else { continue };
        let mut known = compiler.catalogue(None)?;
        known.retain(|pass| !pass.name.contains('.'));
        let refuse =
            |why: String| Error::Usage(format!("`{}` cannot follow `{after}`: {why}", inserted.name));
        let previous = &known[find_pass(&known, after).map_err(|error| refuse(error.to_string()))?];
        if previous.target != inserted.source {
            return Err(refuse(format!(
                "that writes {}, not {}",
                previous.target.name, inserted.source.name
            )));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use passmill_ir::kernel;

    use super::*;

    fn placed_after(name: &'static str) -> std::result::Result<(), String> {
        let cli = Cli::default().pass_after(name, Pass::each_item("mine", "", |item: kernel::Item| item));
        check_insertions(&mut Compiler::new(cli.settings)).map_err(|error| error.to_string())
    }

    #[test]
    fn a_pass_that_would_never_run_is_refused() {
        assert_eq!(placed_after("assigned-locals"), Ok(()));
        assert!(placed_after("add-constuctor").unwrap_err().contains("nearest are: add-constructor"));
        assert!(placed_after("infer-types").unwrap_err().contains("writes Typed, not Kernel"));
    }
}
