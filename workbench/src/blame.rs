//! The search for the first pass that goes wrong.

use std::ops::Range;

use passmill_framework::{AnyPass, Diagnostics, Raw, Session};

use crate::Checks;
use crate::difference::{Format, Stage};
use crate::process::caught;

/// What a pass did wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the pass `{name}` {symptom}: {detail}")]
pub struct Blame {
    /// The pass.
    pub name: &'static str,
    /// Where it is in the pipeline.
    pub position: usize,
    /// What kind of thing it did.
    pub symptom: Symptom,
    /// The rest.
    pub detail: String,
}

impl Blame {
    /// Whether the same pass goes wrong in the same way.
    pub fn is_like(&self, other: &Blame) -> bool {
        (self.position, self.symptom) == (other.position, other.symptom)
    }
}

/// The ways in which a pass goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Symptom {
    /// It panics.
    #[error("panics")]
    Panic,
    /// It gives an error.
    #[error("refuses the program")]
    Refusal,
    /// What it writes fails the [`Checks`].
    #[error("writes an ill-formed program")]
    IllFormed,
    /// What it writes behaves otherwise than the source.
    #[error("changes an answer")]
    WrongAnswer,
}

/// The passes of a pipeline, under examination.
pub struct Suspects {
    passes: Vec<AnyPass>,
    checks: Checks,
    session: Session,
}

impl Suspects {
    /// What each pass writes must meet the checks.
    pub fn new(passes: &[AnyPass], checks: Checks) -> Suspects {
        Suspects { passes: passes.to_vec(), checks, session: Session::default() }
    }

    /// The passes, in order.
    pub fn passes(&self) -> &[AnyPass] {
        &self.passes
    }

    /// The program after so many passes.
    pub fn run(&mut self, program: Raw, count: usize) -> Result<Raw, Diagnostics> {
        self.session.run_passes(&self.passes[..count], program, |_, _| Ok(()))
    }

    /// What the blamed pass does to a program, as a diff in its notation. It is empty if the pass writes none.
    pub fn change(&mut self, program: Raw, blame: &Blame) -> String {
        let pass = self.passes[blame.position].clone();
        let difference = || {
            let before = Stage {
                name: "before",
                language: pass.source,
                program: self.run(program, blame.position).ok()?,
            };
            let after = Stage {
                name: pass.name,
                language: pass.target,
                program: self.run(program, blame.position + 1).ok()?,
            };
            before.difference(after, Format::Pretty, None)
        };
        caught(difference).ok().flatten().map(|diff| format!("\n{diff}")).unwrap_or_default()
    }

    /// Runs the passes up to the last of those `examined`, and gives the first that stops, or else is one of
    /// those and writes a wrong program. `wrong_answer` runs what a pass wrote, and says how it is wrong, if it is.
    pub fn blame(
        &mut self,
        program: Raw,
        examined: Range<usize>,
        mut wrong_answer: impl FnMut(&AnyPass, Raw) -> Option<String>,
    ) -> Option<Blame> {
        let mut programs = vec![program];
        let ran = caught(|| {
            self.session.run_passes(&self.passes[..examined.end], program, |_, program| {
                programs.push(program);
                Ok(())
            })
        });
        let stopped = match ran {
            Ok(Ok(_)) => None,
            Ok(Err(errors)) => Some((
                Symptom::Refusal,
                errors.first().map(|first| first.message.clone()).unwrap_or_default(),
            )),
            // The message names the pass, as the blame does.
            Err(message) => Some((
                Symptom::Panic,
                message.split_once("` panicked ").map_or(&*message, |(_, rest)| rest).to_owned(),
            )),
        };
        let examine = |at: usize| {
            let (pass, input, output) = (&self.passes[at], programs[at], programs[at + 1]);
            if at > examined.start && pass.source == pass.target && input == output {
                return None;
            }
            let checked = || self.checks.step((pass.source, input), (pass.target, output));
            match caught(|| checked().map(|()| wrong_answer(pass, output))).flatten() {
                Ok(wrong) => Some((at, (Symptom::WrongAnswer, wrong?))),
                Err(fault) => Some((at, (Symptom::IllFormed, fault))),
            }
        };
        let finished = programs.len() - 1;
        let found = (examined.start..finished).find_map(examine);
        let (position, (symptom, detail)) = found.or(stopped.map(|stopped| (finished, stopped)))?;
        Some(Blame { name: self.passes[position].name, position, symptom, detail })
    }
}
