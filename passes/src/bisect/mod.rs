//! Finds the first pass that goes wrong on a spec and a trace, and shrinks both.

mod adapt;
mod edits;
mod settle;
mod shrink;

use std::panic::{AssertUnwindSafe, catch_unwind};

use passmill_framework::{AnyPass, Branch, Lang, List, Raw, Session, panic_message};
use passmill_ir::{Capabilities, typed};

use crate::interpret::{Machine, Program, Rules};
use crate::trace::Trace;
use crate::{front, verify};
pub use settle::settle;

/// Steps for each call of a trace. Past that, a pass has made a loop endless.
const FUEL: u64 = 1_000_000;

/// A spec, and calls to it whose queries say what they expect.
#[derive(Clone)]
pub struct Case {
    pub spec: String,
    pub trace: Trace,
}

/// What a pass did wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pass `{name}` {}: {detail}", match .symptom {
    Symptom::Panic => "panics",
    Symptom::Refusal => "refuses the program",
    Symptom::IllFormed => "writes an ill-formed program",
    Symptom::WrongAnswer => "changes an answer",
})]
pub struct Blame {
    pub name: &'static str,
    pub position: usize,
    pub symptom: Symptom,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symptom {
    Panic,
    Refusal,
    IllFormed,
    WrongAnswer,
}

/// Examines the passes of a pipeline that starts from `surface`.
pub struct Bisector {
    passes: Vec<AnyPass>,
    capabilities: Capabilities,
    /// The position of the pass that infers types. What it writes is taken to be right.
    reference: usize,
    session: Session,
}

impl Bisector {
    /// `capabilities` are those of the target that the passes lead to.
    pub fn new(passes: &[AnyPass], capabilities: Capabilities) -> Bisector {
        let reference = passes.iter().position(|pass| pass.target == typed::Lang::LANGUAGE);
        Bisector {
            passes: passes.to_vec(),
            capabilities,
            reference: reference.expect("a pass infers types"),
            session: Session::default(),
        }
    }

    /// The first pass after which the program is ill formed, or answers otherwise than the trace expects.
    pub fn blame(&mut self, case: &Case) -> Option<Blame> {
        self.blame_among(case, self.reference..self.passes.len())
    }

    /// Runs the passes up to the last of the suspects, and examines only what those write.
    fn blame_among(&mut self, case: &Case, suspects: std::ops::Range<usize>) -> Option<Blame> {
        let mut programs = Vec::new();
        let ran = caught(|| {
            let parsed = front::parse(&case.spec).items.raw();
            let passes = &self.passes[..suspects.end];
            self.session.run_passes(passes, parsed, |_, program| {
                programs.push(program);
                Ok(())
            })
        });
        let stopped = match ran {
            Ok(Ok(_)) => None,
            Ok(Err(errors)) => Some((Symptom::Refusal, errors[0].message.clone())),
            Err(message) => Some((Symptom::Panic, message)),
        };
        let is_changed = |&at: &usize| {
            at == suspects.start
                || programs[at] != programs[at - 1]
                || self.passes[at].source != self.passes[at].target
        };
        let mut examined = (suspects.start..programs.len()).filter(is_changed);
        let found = examined.find_map(|at| {
            Some((at, examine(&self.passes[at], self.capabilities, programs[at], &case.trace)?))
        });
        let (position, (symptom, detail)) = found.or(stopped.map(|stopped| (programs.len(), stopped)))?;
        Some(Blame { name: self.passes[position].name, position, symptom, detail })
    }

    /// The spec with its types, if the front end finds no error.
    pub fn typed(&mut self, spec: &str) -> Option<List<typed::Item>> {
        let parsed = front::parse(spec);
        let passes = parsed.errors.is_empty().then(|| &self.passes[..=self.reference])?;
        self.session.run_passes(passes, parsed.items.raw(), |_, _| Ok(())).ok().map(List::from_raw)
    }
}

fn examine(
    pass: &AnyPass,
    capabilities: Capabilities,
    program: Raw,
    trace: &Trace,
) -> Option<(Symptom, String)> {
    let verified = pass.target.check_forms(program).and_then(|()| verify::verify(pass.target, program));
    let replayed = || {
        let program = Program::new(List::from_raw(program), Rules::of(pass.target, capabilities));
        let mut machine = Machine::new(&program);
        machine.fuel = FUEL * (trace.calls.len() as u64 + 1);
        trace.judge(trace.replay_on(&mut machine)).1
    };
    match verified.and_then(|()| caught(replayed)) {
        Ok(wrong) => {
            wrong.map(|error| (Symptom::WrongAnswer, format!("on line {}, {}", error.line, error.message)))
        }
        Err(fault) => Some((Symptom::IllFormed, fault)),
    }
}

fn caught<R>(work: impl FnOnce() -> R) -> Result<R, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|panic| panic_message(&*panic).to_owned())
}
