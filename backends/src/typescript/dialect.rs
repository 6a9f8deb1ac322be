//! TypeScript, with its types or without them.

use std::borrow::Cow;

/// TypeScript as a target.
#[derive(Clone, Copy)]
pub struct TypeScript {
    /// Without its types, the code is JavaScript.
    pub has_types: bool,
}

impl TypeScript {
    /// Code of ours, in which what only TypeScript has is between `«` and `»`.
    pub(super) fn code(self, marked: &str) -> Cow<'_, str> {
        if !marked.contains('«') {
            return marked.into();
        }
        marked.split(['«', '»']).step_by(if self.has_types { 1 } else { 2 }).collect()
    }

    /// A name, with its type.
    pub(super) fn annotated(self, name: impl std::fmt::Display, ty: impl std::fmt::Display) -> String {
        if self.has_types { format!("{name}: {ty}") } else { name.to_string() }
    }
}
