//! `passmill bisect`

use std::path::PathBuf;

use crate::bisect::{Bisector, Case, settle};
use passmill_interpreter::Rules;
use passmill_interpreter::trace::{Interface, Trace};
use passmill_ir::any;

use super::run::read_both;
use crate::inputs::trace_error;
use crate::process::quietly;
use crate::{Compiler, Error, Result, files};

#[derive(clap::Args)]
pub struct Bisect {
    /// The spec
    spec: PathBuf,
    /// The calls, as JSON Lines. They need not say what they expect
    trace: PathBuf,
    /// Examine the passes on the way to this target
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
}

impl Bisect {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let mut bisector = compiler.bisector(self.backend.as_deref())?;
        let (spec, calls) = read_both(&self.spec, &self.trace)?;
        let in_trace = |error| trace_error(&calls, error);
        let typed = compiler.check(&spec)?;
        let trace = Trace::read(&calls.text, &Interface::of(typed)).map_err(in_trace)?;
        // What the spec itself does not do, no pass is to blame for.
        trace.judge(trace.replay(any::of(typed), Rules::Total)).1.map(in_trace).map_or(Ok(()), Err)?;
        let trace = settle(typed, &trace).ok_or(Error::Failed("the trace's state is not allowed".into()))?;
        match find_fault(compiler, &mut bisector, Case { spec: spec.text, trace }) {
            Some(report) => files::print(&report).and(Err(Error::Failed("a pass is at fault".into()))),
            None => files::print("No pass changes an answer.\n"),
        }
    }
}

/// Names the first pass that goes wrong, if one does, and shows the least spec and trace on which it does,
/// and what it made of that spec.
pub(super) fn find_fault(compiler: &Compiler, bisector: &mut Bisector, case: Case) -> Option<String> {
    let search = || {
        let blame = bisector.blame(&case)?;
        let (case, blame) = bisector.shrink(case, blame);
        Some(format!("{blame}\n\n{}\n{}{}", case.spec, case.trace.to_text(), bisector.change(&case, &blame)))
    };
    quietly(|| compiler.settings().experiments.building(search))
}
