//! From a program's tables to containers: what each needs, the container for that, and the calls that use it.

mod configuration;
mod layout;
mod methods;
mod needs;
mod operations;

pub use configuration::{Configuration, Contents, Plan, plans};
pub use layout::Layout;
pub(crate) use layout::arguments;
pub use methods::Table;
pub use needs::{Survey, survey};
pub use operations::Operations;
