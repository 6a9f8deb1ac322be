//! Free variables, substitution and fresh names, for every language that declares its binders.

mod fields;
mod free;
mod fresh;
pub(crate) mod probe;
mod scopes;
pub(crate) mod serials;
mod substitute;

pub use free::{any_free, assigned_names, free_labels, free_names, read_names, uses};
pub(crate) use fresh::{Supply, qualified, replace_names};
pub use fresh::{fresh, with_own_names};
pub use substitute::{canonical, freshen, rename_binders, substitute, substitute_all, try_substitute};
