//! Expressions as text, bracketed just where their precedence asks for it.

use super::marks::*;

/// Most expressions fit, so their text is allocated once.
pub(super) const USUAL_LENGTH: usize = 128;

/// How tightly an expression holds together. Higher is tighter.
pub type Level = u8;

/// An expression of the target.
#[derive(Clone, Debug)]
pub struct Code {
    pub(super) text: String,
    pub(super) level: Level,
    /// Whether its first and last marks enclose its outermost operators.
    pub(super) is_group: bool,
}

impl Code {
    /// What needs no brackets anywhere: a name, a literal, a call.
    pub fn atom(text: impl Into<String>) -> Code {
        Code::new(Level::MAX, text)
    }

    /// Text whose outermost operator has that level. Level 0 suits text of unknown shape.
    pub fn new(level: Level, text: impl Into<String>) -> Code {
        Code { text: text.into(), level, is_group: false }
    }

    /// Expressions with commas between them, to go inside brackets.
    pub fn list(parts: impl IntoIterator<Item = Code>) -> Code {
        let mut parts = parts.into_iter();
        let Some(first) = parts.next() else { return Code::atom("") };
        let mut text = String::with_capacity(USUAL_LENGTH);
        text.push(LIST);
        text.push_str(&first.text);
        for part in parts {
            text.extend([',', GAP]);
            text.push_str(&part.text);
        }
        text.push(END);
        Code::atom(text)
    }

    /// The text on one line, without the marks that [`Display`](std::fmt::Display) leaves in it.
    pub fn flat(&self) -> String {
        let mut text = String::with_capacity(self.text.len());
        write_flat(&self.text, &mut text);
        text
    }

    /// The expression as an operand that must be at least that tight.
    pub fn at(self, level: Level) -> Code {
        if self.level >= level {
            return self;
        }
        let mut text = String::with_capacity(self.text.len() + 4);
        self.write_at(level, &mut text);
        Code::atom(text)
    }

    pub(super) fn write_at(&self, level: Level, out: &mut String) {
        if self.level >= level {
            return out.push_str(&self.text);
        }
        out.push('(');
        self.write_enclosed(out);
        out.push(')');
    }

    pub(super) fn write_enclosed(&self, out: &mut String) {
        out.push(ENCLOSED);
        out.push_str(&self.text);
        out.push(END);
    }
}

/// The text, with marks where a [`Page`](super::Page) may break the line.
impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}
