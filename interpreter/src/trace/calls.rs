//! What a trace holds.

use passmill_framework::Name;

use super::Interface;
use crate::evaluate::Value;

/// The calls of one client to one instance.
#[derive(Clone)]
pub struct Trace {
    pub interface: Interface,
    /// `Value::Handle(n)` is the nth, from 1. No call can tell when one was made, so all are made first.
    pub handles: Vec<Handle>,
    /// A call of the constructor that takes state.
    pub init: Option<Init>,
    pub calls: Vec<Call>,
}

#[derive(Clone)]
pub struct Handle {
    pub name: String,
    pub type_name: Name,
    pub val: Value,
}

#[derive(Clone)]
pub struct Init {
    pub line: usize,
    pub state: Vec<Value>,
}

#[derive(Clone)]
pub struct Call {
    pub line: usize,
    pub method: Name,
    /// As the client gives them: a Set may have repeats.
    pub arguments: Vec<Value>,
    /// The answers that are right. With none, any is.
    pub expected: Vec<Value>,
}

/// What is wrong with a trace, or with an answer to it. Lines and columns count from 1.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{line}:{column}: {message}")]
pub struct TraceError {
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl TraceError {
    pub(super) fn on_line(line: usize, message: impl ToString) -> TraceError {
        TraceError { line, column: 1, message: message.to_string() }
    }
}
