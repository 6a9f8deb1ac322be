//! Traces: calls in JSON Lines, with the answers that they should get.
//!
//! A [`Trace`] is read against a spec's [`Interface`]. Then the interpreter replays it, or generated
//! code does through the driver, and either way the answers are judged alike.

mod calls;
mod driver;
mod interface;
mod json;
mod read;
mod replay;
mod runnable;
mod settle;
mod wire;

pub use calls::{Call, Handle, Init, Trace, TraceError};
pub use interface::{Interface, Signature};
pub use replay::Replay;
pub use runnable::runnable;
pub use settle::settle;
