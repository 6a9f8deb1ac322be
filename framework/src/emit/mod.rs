//! What every back end needs to write source text: brackets by precedence, unique legal names, literals
//! and comments that their text cannot end, layout, and only the helpers that are used.

mod code;
mod memo;
mod names;
mod page;
mod runtime;
mod text;

pub use code::{Code, Level, Pattern};
pub use memo::Memo;
pub use names::{Names, Scopes, respelled, words};
pub use page::{Layout, Page};
pub use runtime::Runtime;
pub use text::{Comments, Quotes};
