//! A pipeline held to its interpreter: what `bisect` and `fuzz` share.

use passmill_framework::text::print_any;
use passmill_framework::{AnyPass, Language, Raw};

use crate::process::caught;
use crate::random::{Behaviour, Grammar, shrink};
use crate::{Blame, Error, Fuel, Interpreter, Result, Stop, Suspects, Workbench};

/// Enough for a random program, and soon spent by one that never ends.
pub(crate) const LITTLE_FUEL: u64 = 2_000;
/// A lower language takes more steps for the same work, but not this many times more.
const MOST_SLOWDOWN: u64 = 100;

pub(crate) struct Trial {
    pub language: &'static Language,
    pub grammar: Grammar,
    pub suspects: Suspects,
    pub interpreter: Interpreter,
}

pub(crate) fn interpreter_of(compiler: &impl Workbench) -> Result<Interpreter> {
    compiler.interpreter().ok_or_else(|| Error::Usage("this compiler has no interpreter".to_owned()))
}

impl Trial {
    pub fn new(compiler: &mut impl Workbench, backend: Option<&str>) -> Result<Trial> {
        let (interpreter, passes) = (interpreter_of(compiler)?, compiler.passes(backend)?);
        let language =
            passes.first().ok_or_else(|| Error::Usage("there is no pass to examine".to_owned()))?.source;
        let suspects = Suspects::new(&passes, compiler.runner().checks().clone());
        Ok(Trial { language, grammar: Grammar::new(language, compiler.hints())?, suspects, interpreter })
    }

    /// What a program of the first language does.
    pub fn behaviour(&self, program: Raw, most_steps: u64) -> std::result::Result<Behaviour, Stop> {
        behaviour(self.interpreter, self.language, program, most_steps)
    }

    /// The first pass that goes wrong on a program, which behaves so before any.
    pub fn blame(&mut self, program: Raw, right: &Behaviour) -> Option<Blame> {
        let count = self.suspects.passes().len();
        self.suspects.blame(program, 0..count, judge(self.interpreter, right))
    }

    /// The least program on which the same pass goes wrong in the same way, and the blame for that.
    pub fn shrink(&mut self, program: Raw, right: &Behaviour, mut blame: Blame) -> (Raw, Blame) {
        let fails = |smaller| {
            let most_steps = LITTLE_FUEL.max(right.steps.saturating_mul(2));
            let Ok(right) = behaviour(self.interpreter, self.language, smaller, most_steps) else {
                return false;
            };
            let found = self.suspects.blame(smaller, 0..blame.position + 1, judge(self.interpreter, &right));
            found.filter(|found| found.is_like(&blame)).map(|found| blame = found).is_some()
        };
        (shrink(&self.grammar, program, fails), blame)
    }

    /// A text that `bisect` reads, with the extension for its file.
    pub fn text(&self, compiler: &impl Workbench, program: Raw) -> (String, &'static str) {
        let (text, extension) = match compiler.unparse(program) {
            Some(text) => (text, "txt"),
            None => (print_any(self.language, program, None), "ir"),
        };
        (format!("{}\n", text.trim_end()), extension)
    }
}

pub(crate) fn behaviour(
    interpreter: Interpreter,
    language: &'static Language,
    program: Raw,
    most_steps: u64,
) -> std::result::Result<Behaviour, Stop> {
    let mut fuel = Fuel(most_steps);
    let answer = caught(|| interpreter(language, program, &mut fuel));
    let answer = answer.map_err(|message| format!("the interpreter panics: {message}"))??;
    Ok(Behaviour { answer, steps: most_steps - fuel.0 })
}

/// Says how each program in turn differs from the right behaviour.
fn judge(interpreter: Interpreter, right: &Behaviour) -> impl FnMut(&AnyPass, Raw) -> Option<String> {
    let most_steps = right.steps.saturating_mul(MOST_SLOWDOWN).saturating_add(LITTLE_FUEL);
    let mut unjudged = None;
    move |pass, program| {
        let now = match behaviour(interpreter, pass.target, program, most_steps) {
            Ok(found) if found.answer == right.answer => None,
            Ok(found) => Some(format!("it is `{}`", found.answer.trim_end())),
            Err(Stop::OtherLanguage) => {
                unjudged.get_or_insert(pass.name);
                return None;
            }
            Err(stop) => Some(format!("there is none: {stop}")),
        };
        let doubt = unjudged.take().map(|first| {
            format!(". It may be an earlier pass, since the interpreter could not run what those from `{first}` on wrote")
        });
        Some(format!("it was `{}`, and now {}{}", right.answer.trim_end(), now?, doubt.unwrap_or_default()))
    }
}
