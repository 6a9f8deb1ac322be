//! Runs passes under the user's experiments.

use passmill_framework::{AnyPass, Diagnostic, Diagnostics, Raw, Session};

use crate::process::tell;
use crate::timings::Timings;
use crate::{Checks, Experiments, Result, Verifier, files};

/// A [`Session`], with the experiments that apply to it.
pub struct Runner {
    session: Session,
    experiments: Experiments,
    checks: Checks,
    timings: Timings,
}

impl Runner {
    /// A runner that remembers nothing yet.
    pub fn new(experiments: Experiments, verifier: Verifier) -> Runner {
        Runner::with_checks(experiments, Checks::new(verifier))
    }

    /// Likewise, with more say in what `--verify-each` checks.
    pub fn with_checks(experiments: Experiments, checks: Checks) -> Runner {
        Runner { session: Session::default(), experiments, checks, timings: Timings::default() }
    }

    /// Drops all that it remembers.
    pub fn forget(&mut self) {
        self.session = Session::default();
    }

    /// What `--verify-each` checks.
    pub fn checks(&self) -> &Checks {
        &self.checks
    }

    /// What it remembers, and what the last run had to redo.
    pub fn session(&self) -> &Session {
        &self.session
    }

    /// Before the first run: says that there will be no second, which makes it quicker.
    pub fn expect_no_edits(&mut self) {
        self.session.expect_no_edits();
    }

    /// What it was made with.
    pub fn experiments(&self) -> &Experiments {
        &self.experiments
    }

    /// Leaves out or repeats the passes that the experiments name.
    pub fn arrange(&self, passes: Vec<AnyPass>) -> Result<Vec<AnyPass>> {
        self.experiments.arrange(passes)
    }

    /// Runs passes whose languages meet, and shows `observe` the program after each.
    pub fn run(
        &mut self,
        passes: &[AnyPass],
        program: Raw,
        mut observe: impl FnMut(Raw),
    ) -> std::result::Result<Raw, Diagnostics> {
        let mut before = program;
        let after_each = |pass: &AnyPass, program: Raw| {
            observe(program);
            let input = (pass.source, std::mem::replace(&mut before, program));
            let verdict = if self.experiments.verify_each {
                self.checks.step(input, (pass.target, program))
            } else {
                Ok(())
            };
            let blame = |fault| format!("the pass `{}` wrote an ill-formed program: {fault}", pass.name);
            verdict.map_err(|fault| vec![Diagnostic::new(blame(fault))])
        };
        let outcome = self.experiments.building(|| self.session.run_passes(passes, program, after_each));
        if self.is_timing() {
            self.timings.add_passes(self.session.statistics());
        }
        outcome
    }

    /// Does work that is not a pass, such as parsing, and counts its time with theirs.
    pub fn timed<R>(&mut self, name: &'static str, work: impl FnOnce() -> R) -> R {
        if self.is_timing() { self.timings.add_work(name, work) } else { work() }
    }

    fn is_timing(&self) -> bool {
        self.experiments.time_passes || self.experiments.perfetto.is_some()
    }

    /// Writes the timings that were asked for, of all that ran since the last call.
    pub(crate) fn report(&mut self) -> Result<()> {
        let timings = std::mem::take(&mut self.timings);
        if self.experiments.time_passes {
            tell(&timings.table());
        }
        let Some(path) = self.experiments.perfetto.clone() else { return Ok(()) };
        files::write(path, timings.perfetto())
    }
}
