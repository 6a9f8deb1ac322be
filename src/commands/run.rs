//! `passmill run`

use std::path::{Path, PathBuf};

use passmill_framework::{Branch, Lang, List};
use passmill_interpreter::Rules;
use passmill_interpreter::trace::{Interface, Replay, Trace, runnable};
use passmill_ir::{any, typed};

use crate::compiler::Additions;
use crate::inputs::{read_spec, trace_error};
use crate::workbench::{Workbench, find_pass};
use crate::{Compiler, Error, Result, Source, files, toolchain};

#[derive(clap::Args)]
pub struct Run {
    /// The spec, or - for standard input
    spec: PathBuf,
    /// The calls, as JSON Lines, or - for standard input
    trace: PathBuf,
    /// Build this target's code with its own toolchain, and let that answer
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Interpret the program as it is after this pass (of that back end)
    #[arg(long, value_name = "PASS")]
    after: Option<String>,
    /// Build in the slow way that finds the most faults: translate RPython, sanitize C++
    #[arg(long, visible_alias = "translate", requires = "backend", conflicts_with = "after")]
    thorough: bool,
}

impl Run {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        self.backend.iter().try_for_each(|name| compiler.backend(name).map(drop))?;
        let (spec, calls) = read_both(&self.spec, &self.trace)?;
        let in_trace = |error| trace_error(&calls, error);
        let typed =
            runnable().apply(compiler.check(&spec)?).map_err(|errors| compiler.refusal(&spec, errors))?;
        let mut trace = Trace::read(&calls.text, &Interface::of(typed)).map_err(in_trace)?;
        // Compiled code may not check an assumption, so it gets only the calls before one that breaks any.
        let is_compiled = self.after.is_some() || self.backend.is_some();
        let broken = is_compiled.then(|| trace.broken_assumption(typed)).flatten();
        trace.calls.retain(|call| broken.as_ref().is_none_or(|broken| call.line < broken.line));
        let replay = match (&self.after, &self.backend) {
            (Some(pass), _) => self.interpret_after(pass, compiler, &spec, &trace)?,
            (None, Some(backend)) => build(backend, self.thorough, compiler, &spec, &trace)?,
            (None, None) => trace.replay(any::of(typed), Rules::Total),
        };
        let (answers, error) = trace.judge(replay);
        let printed = files::print(&answers);
        error.or(broken).map(in_trace).map_or(printed, Err)
    }

    fn interpret_after(
        &self,
        name: &str,
        compiler: &mut Compiler,
        spec: &Source,
        trace: &Trace,
    ) -> Result<Replay> {
        let passes = compiler.passes(self.backend.as_deref())?;
        let passes = &passes[..=find_pass(&passes, name)?];
        let Some(typed) = passes.iter().position(|pass| pass.target == typed::Lang::LANGUAGE) else {
            return Err(Error::Usage(format!(
                "after `{name}` the program has no types yet, so it cannot run"
            )));
        };
        let runnable = [&passes[..=typed], &[runnable().into()], &passes[typed + 1..]].concat();
        let program = List::<any::Item>::from_raw(compiler.run(spec, &runnable)?);
        Ok(trace.replay(
            program,
            Rules::of(passes[passes.len() - 1].target, compiler.capabilities(self.backend.as_deref())?),
        ))
    }
}

pub(super) fn read_both(spec: &Path, trace: &Path) -> Result<(Source, Source)> {
    if files::is_standard_stream(spec) && files::is_standard_stream(trace) {
        return Err(Error::Usage("the spec and the trace cannot both be standard input".to_owned()));
    }
    Ok((read_spec(spec)?, Source::read(trace)?))
}

/// The answers of a target's code, built by its toolchain.
pub(super) fn build(
    name: &str,
    thorough: bool,
    compiler: &mut Compiler,
    spec: &Source,
    trace: &Trace,
) -> Result<Replay> {
    let backend = compiler.backend(name)?;
    let tools =
        backend.toolchain.ok_or_else(|| Error::Usage(format!("what `{name}` writes cannot be run")))?;
    let more =
        Additions { after_checks: Some(runnable().into()), before_target: Some(trace.driver().into()) };
    let emitted = compiler.compile_with(spec, backend, more)?;
    Ok(trace.decode(&toolchain::run(&tools, &emitted, &trace.encode(), thorough)?))
}
