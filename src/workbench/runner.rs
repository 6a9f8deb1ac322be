//! Runs passes under the user's experiments.

use passmill_framework::{AnyPass, Diagnostic, Diagnostics, Language, Raw, Session};

use super::Experiments;
use super::timings::Timings;
use crate::error::tell;
use crate::{Result, files};

/// Checks the scopes and types of a program of that language.
pub type Verifier = fn(&'static Language, Raw) -> std::result::Result<(), String>;

/// A [`Session`], with the experiments that apply to it.
pub struct Runner {
    session: Session,
    experiments: Experiments,
    verifier: Verifier,
    timings: Timings,
}

impl Runner {
    /// A runner that remembers nothing yet.
    pub fn new(experiments: Experiments, verifier: Verifier) -> Runner {
        Runner { session: Session::default(), experiments, verifier, timings: Timings::default() }
    }

    /// What it remembers, and what the last run had to redo.
    pub fn session(&self) -> &Session {
        &self.session
    }

    pub(crate) fn expect_no_edits(&mut self) {
        self.session.expect_no_edits();
    }

    pub(crate) fn experiments(&self) -> &Experiments {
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
        let (verifier, verify_each) = (self.verifier, self.experiments.verify_each);
        let after_each = |pass: &AnyPass, program: Raw| {
            observe(program);
            let verdict = if verify_each { verify(verifier, pass.target, program) } else { Ok(()) };
            let blame = |fault| format!("the pass `{}` wrote an ill-formed program: {fault}", pass.name);
            verdict.map_err(|fault| vec![Diagnostic::new(blame(fault))])
        };
        let outcome = self.experiments.building(|| self.session.run_passes(passes, program, after_each));
        if self.is_timing() {
            self.timings.add_passes(self.session.statistics());
        }
        outcome
    }

    /// Checks a program that no pass wrote.
    pub(crate) fn verify(
        &self,
        language: &'static Language,
        program: Raw,
    ) -> std::result::Result<(), String> {
        verify(self.verifier, language, program)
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

fn verify(verifier: Verifier, language: &'static Language, program: Raw) -> std::result::Result<(), String> {
    language.check_forms(program).and_then(|()| verifier(language, program))
}
