//! A whole compiler from its parts.

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};
use passmill_framework::{AnyPass, Branch, Diagnostics, List, Pipeline, Raw, Sort, Span};

use crate::commands::write_output;
use crate::{Checks, Command, Experiments, Hints, Interpreter, Result, Runner, Source, Workbench, position};

/// What the one back end is called.
const BACKEND: &str = "output";

/// A compiler from items `A` to items `B`, with one back end.
///
/// ```no_run
/// # use passmill_framework::{Diagnostics, List, Pipeline};
/// # mod source { passmill_framework::language! { Source { Expr { Num(i32) } } } }
/// # fn parse(text: &str) -> Result<List<source::Expr>, Diagnostics> { Ok([].into()) }
/// # fn pipeline() -> Pipeline<source::Expr, source::Expr> { Pipeline::default() }
/// # fn emit(program: List<source::Expr>) -> String { String::new() }
/// fn main() -> std::process::ExitCode {
///     passmill_workbench::Driver::new("calc", parse, pipeline(), emit).main()
/// }
/// ```
pub struct Driver<A, B> {
    name: &'static str,
    parse: fn(&str) -> std::result::Result<List<A>, Diagnostics>,
    pipeline: Pipeline<A, B>,
    emit: fn(List<B>) -> String,
    unparse: Option<fn(List<A>) -> String>,
    spans: fn(&Source, Span) -> Option<Range<usize>>,
    interpreter: Option<Interpreter>,
    hints: Hints,
    checks: Checks,
}

#[derive(clap::Parser)]
#[command(arg_required_else_help = true, args_conflicts_with_subcommands = true)]
#[command(about = "Compiles a program", long_about = None)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// The source, or - for standard input
    #[arg(default_value = "-", hide_default_value = true)]
    file: PathBuf,
    /// Where to write the result
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,
    #[command(flatten)]
    experiments: Experiments,
}

impl<A: Sort, B: Sort> Driver<A, B> {
    /// The command `name`. Its parser makes each [`Span`] of the bytes `first..last`, unless [`Self::spans`] says otherwise.
    pub fn new(
        name: &'static str,
        parse: fn(&str) -> std::result::Result<List<A>, Diagnostics>,
        pipeline: impl Into<Pipeline<A, B>>,
        emit: fn(List<B>) -> String,
    ) -> Self {
        Driver {
            name,
            parse,
            pipeline: pipeline.into(),
            emit,
            unparse: None,
            spans: Source::bytes_of,
            interpreter: None,
            hints: Hints::default(),
            checks: Checks::default(),
        }
    }

    /// Gives it `interpret`, `bisect` and `fuzz`.
    pub fn interpreter(self, interpreter: Interpreter) -> Self {
        Driver { interpreter: Some(interpreter), ..self }
    }

    /// Advises `fuzz`.
    pub fn hints(self, hints: Hints) -> Self {
        Driver { hints, ..self }
    }

    /// Has `bisect` and `fuzz` print programs as source text, and not as dumps.
    pub fn unparser(self, unparse: fn(List<A>) -> String) -> Self {
        Driver { unparse: Some(unparse), ..self }
    }

    /// Adds to what `--verify-each` checks.
    pub fn checks(self, checks: Checks) -> Self {
        Driver { checks, ..self }
    }

    /// Finds the bytes of a span.
    pub fn spans(self, spans: fn(&Source, Span) -> Option<Range<usize>>) -> Self {
        Driver { spans, ..self }
    }

    /// The compiler, as [`test_files`](crate::test_files) and the commands take it.
    pub fn compiler(self, experiments: Experiments) -> impl Workbench {
        Driven { runner: Runner::with_checks(experiments, self.checks.clone()), driver: self }
    }

    /// Does what the process's arguments say.
    pub fn main(self) -> ExitCode {
        self.main_with(std::env::args_os())
    }

    /// Does what these arguments say. The first is the command's name.
    pub fn main_with(self, arguments: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> ExitCode {
        let matches = Arguments::command().name(self.name).get_matches_from(arguments);
        let Arguments { command, file, output, experiments } =
            Arguments::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
        crate::main(
            || self.compiler(experiments),
            |compiler| match command {
                Some(command) => command.run(compiler),
                None => {
                    compiler.runner().expect_no_edits();
                    write_output(compiler, &file, &Source::read(&file)?, None, &output)
                }
            },
        )
    }
}

struct Driven<A, B> {
    driver: Driver<A, B>,
    runner: Runner,
}

impl<A: Sort, B: Sort> Workbench for Driven<A, B> {
    fn backends(&self) -> Vec<&'static str> {
        vec![BACKEND]
    }

    fn pipeline(&mut self, backend: &str) -> Result<Vec<AnyPass>> {
        position("back end", backend, &[BACKEND]).map(|_| self.driver.pipeline.passes().to_vec())
    }

    fn parse(&mut self, source: &Source) -> Result<Raw> {
        let parsed = self.runner.timed("parse", || (self.driver.parse)(&source.text));
        parsed.map(Branch::raw).map_err(|errors| self.refusal(source, errors))
    }

    fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }

    fn span(&self, source: &Source, span: Span) -> Option<Range<usize>> {
        (self.driver.spans)(source, span)
    }

    fn output(&mut self, source: &Source, backend: &str) -> Result<Option<String>> {
        let passes = self.passes(Some(backend))?;
        let program = List::from_raw(self.run(source, &passes)?);
        Ok(Some(self.runner.timed("emit", || (self.driver.emit)(program))))
    }

    fn interpreter(&self) -> Option<Interpreter> {
        self.driver.interpreter
    }

    fn hints(&self) -> Hints {
        self.driver.hints.clone()
    }

    fn unparse(&self, program: Raw) -> Option<String> {
        self.driver.unparse.map(|unparse| unparse(List::from_raw(program)))
    }
}
