//! Finds the first pass that goes wrong on a spec and a trace, and shrinks both.

mod adapt;
mod edits;
mod shrink;

use passmill_framework::{AnyPass, Branch, Lang, List, Raw};
use passmill_ir::{Capabilities, typed};

use passmill_interpreter::trace::Trace;
use passmill_interpreter::{Machine, Program, Rules};
use passmill_ir::verify;
use passmill_passes::front;
use passmill_workbench::{Checks, Suspects};

pub use passmill_interpreter::trace::settle;
pub use passmill_workbench::{Blame, Symptom};

/// Steps for each call of a trace. Past that, a pass has made a loop endless.
const FUEL: u64 = 1_000_000;

/// A spec, and calls to it whose queries say what they expect.
#[derive(Clone)]
pub struct Case {
    pub spec: String,
    pub trace: Trace,
}

/// Examines the passes of a pipeline that starts from `surface`.
pub struct Bisector {
    suspects: Suspects,
    capabilities: Capabilities,
    /// The position of the pass that infers types. What it writes is taken to be right.
    reference: usize,
}

impl Bisector {
    /// `capabilities` are those of the target that the passes lead to.
    pub fn new(passes: &[AnyPass], capabilities: Capabilities) -> Bisector {
        let reference = passes.iter().position(|pass| pass.target == typed::Lang::LANGUAGE);
        Bisector {
            suspects: Suspects::new(passes, Checks::new(verify::verify)),
            capabilities,
            reference: reference.expect("a pass infers types"),
        }
    }

    /// The first pass after which the program is ill formed, or answers otherwise than the trace expects.
    pub fn blame(&mut self, case: &Case) -> Option<Blame> {
        self.blame_among(case, self.reference..self.suspects.passes().len())
    }

    /// Runs the passes up to the last of the suspects, and examines only what those write.
    fn blame_among(&mut self, case: &Case, suspects: std::ops::Range<usize>) -> Option<Blame> {
        let judge = |pass: &AnyPass, program| wrong_answer(pass, self.capabilities, program, &case.trace);
        self.suspects.blame(front::parse(&case.spec).items.raw(), suspects, judge)
    }

    /// What the blamed pass does to the spec, as a diff.
    pub fn change(&mut self, case: &Case, blame: &Blame) -> String {
        self.suspects.change(front::parse(&case.spec).items.raw(), blame)
    }

    /// The spec with its types, if the front end finds no error.
    pub fn typed(&mut self, spec: &str) -> Option<List<typed::Item>> {
        let parsed = front::parse(spec);
        let items = parsed.errors.is_empty().then_some(parsed.items)?;
        self.suspects.run(items.raw(), self.reference + 1).ok().map(List::from_raw)
    }
}

fn wrong_answer(pass: &AnyPass, capabilities: Capabilities, program: Raw, trace: &Trace) -> Option<String> {
    let program =
        Program::new(List::<passmill_ir::any::Item>::from_raw(program), Rules::of(pass.target, capabilities));
    let mut machine = Machine::new(&program);
    machine.fuel = FUEL * (trace.calls.len() as u64 + 1);
    let error = trace.judge(trace.replay_on(&mut machine)).1?;
    Some(format!("on line {}, {}", error.line, error.message))
}
