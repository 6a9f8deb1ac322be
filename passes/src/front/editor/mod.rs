//! What an editor asks about a position in a spec, which may be half written. Offsets are in bytes.

mod completions;
mod cursor;
mod definition;
mod hover;

pub use completions::{Completion, CompletionKind, completions};
pub use definition::definition;
pub use hover::{Hover, hover};
