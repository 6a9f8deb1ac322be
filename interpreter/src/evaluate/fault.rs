//! Why a call ended early.

use passmill_framework::{Name, Span, Text};

/// A result, or a fault. The box keeps the common case small.
pub type Outcome<T> = Result<T, Box<Fault>>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    pub cause: Cause,
    /// Under [`Rules::Checked`](super::Rules::Checked), the innermost span at which it happened.
    pub span: Option<Span>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Cause {
    /// `position` counts the method's assumptions from 0.
    #[error("this call of `{method}` breaks its assumption `{text}`")]
    Assumption { method: Name, position: usize, text: Text },
    #[error("this state breaks an invariant")]
    Invariant(Name),
    #[error("`the` meets more than one element")]
    TheOfMany,
    #[error("there is no element to be the least or greatest")]
    BestOfNone,
    #[error("the extern `{0}` is in a target's language, so only `run --backend` can call it")]
    OpaqueExtern(Name),
    #[error("{0}")]
    Failed(Text),
    #[error("the call runs for too long")]
    OutOfFuel,
    /// What no pass may let happen, such as an `Element` out of range.
    #[error("the compiled code {0}")]
    Undefined(String),
}

impl From<Cause> for Box<Fault> {
    #[cold]
    fn from(cause: Cause) -> Box<Fault> {
        Box::new(Fault { cause, span: None })
    }
}

#[cold]
pub(super) fn undefined<T>(what: impl Into<String>) -> Outcome<T> {
    Err(Cause::Undefined(what.into()).into())
}

/// Gives a fault a span, unless it has one.
pub(super) fn locate<T>(outcome: Outcome<T>, span: Span) -> Outcome<T> {
    outcome.map_err(|mut fault| {
        fault.span.get_or_insert(span);
        fault
    })
}
