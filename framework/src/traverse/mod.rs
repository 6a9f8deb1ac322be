//! Traversal records. They read a language's tables, so no form can be forgotten.

pub(crate) mod answer;
mod collector;
mod env;
pub(crate) mod refusal;
mod transformer;
pub(crate) mod translator;

pub use collector::{Collector, Flow, Found};
pub use env::{Binder, Env};
pub use transformer::{Transformer, Walk};
