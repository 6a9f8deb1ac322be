//! Free variables, substitution and fresh names, for every language that declares its binders.

mod free;
mod fresh;
pub(crate) mod serials;
mod substitute;

pub use free::{any_free, free_names, uses};
pub use fresh::fresh;
pub(crate) use fresh::{Supply, qualified, replace_names};
pub use substitute::{canonical, freshen, rename_binders, substitute, substitute_all};

use crate::{Field, Language, Name};

/// The name that a node uses, if its form is a variable.
fn used_name(language: &Language, tag: u16, words: &[u32]) -> Option<Name> {
    let uses = language.forms.get(usize::from(tag))?.uses;
    words.get(uses.trailing_zeros() as usize).filter(|_| uses != 0).copied().map(Name::decode)
}
