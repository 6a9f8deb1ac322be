//! What `bisect` and `fuzz` need to know of a program's meaning.

use passmill_framework::{Language, Raw};

/// Runs a program of any of a compiler's languages, and gives all that it prints.
///
/// It [burns](Fuel::burn) fuel at each step, or at least at each call and each round of a loop.
pub type Interpreter = fn(&'static Language, Raw, &mut Fuel) -> Result<String, Stop>;

/// Why a program gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// It has no meaning: say it is ill typed, or divides by zero. If the source had one, a pass is to blame.
    #[error("{0}")]
    Fault(String),
    /// It ran for too long, or nested its calls too deeply.
    #[error("it runs for too long")]
    OutOfFuel,
    /// The interpreter does not run this language. A pass that writes it is judged with the next.
    #[error("the interpreter does not run its language")]
    OtherLanguage,
}

impl<T: Into<String>> From<T> for Stop {
    fn from(fault: T) -> Stop {
        Stop::Fault(fault.into())
    }
}

/// The steps that a program may still take.
#[derive(Clone, Debug)]
pub struct Fuel(pub u64);

impl Fuel {
    /// Takes one step.
    #[inline]
    pub fn burn(&mut self) -> Result<(), Stop> {
        self.0 = self.0.checked_sub(1).ok_or(Stop::OutOfFuel)?;
        Ok(())
    }
}
