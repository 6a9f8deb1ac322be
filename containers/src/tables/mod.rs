//! From a program's tables to containers: what each needs, the container for that, and the calls that use it.

mod configuration;
mod containers;
mod layout;
mod methods;
mod needs;
mod operations;

pub use containers::{Containers, Schema};
pub(crate) use layout::arguments;
pub use needs::{Survey, survey};
