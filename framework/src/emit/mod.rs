//! What every back end needs to write source text: brackets by precedence, unique legal names, literals
//! and comments that their text cannot end, layout, and only the helpers that are used.

mod code;
mod layout;
mod marks;
mod memo;
mod names;
mod page;
mod pattern;
mod runtime;
mod text;

pub use code::{Code, Level};
pub use layout::{Layout, Style};
pub use memo::Memo;
pub use names::{Names, Scopes, has_word, respelled, words};
pub use page::Page;
pub use pattern::Pattern;
pub use runtime::Runtime;
pub use text::{Comments, Quotes};
