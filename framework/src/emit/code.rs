//! Expressions as text, bracketed just where their precedence asks for it.

use std::borrow::Borrow;

use memchr::memchr_iter;

use super::page::{BREAK, BREAK_IN_BRACKETS};

/// Most expressions fit, so their text is allocated once.
const USUAL_LENGTH: usize = 128;

/// How tightly an expression holds together. Higher is tighter.
pub type Level = u8;

/// An expression of the target.
#[derive(Clone, Debug)]
pub struct Code {
    text: String,
    level: Level,
}

impl Code {
    /// What needs no brackets anywhere: a name, a literal, a call.
    pub fn atom(text: impl Into<String>) -> Code {
        Code::new(Level::MAX, text)
    }

    /// Text whose outermost operator has that level. Level 0 suits text of unknown shape.
    pub fn new(level: Level, text: impl Into<String>) -> Code {
        Code { text: text.into(), level }
    }

    /// Expressions with commas between them, to go inside brackets.
    pub fn list(parts: impl IntoIterator<Item = Code>) -> Code {
        let mut text = String::with_capacity(USUAL_LENGTH);
        for (at, part) in parts.into_iter().enumerate() {
            if at > 0 {
                text.extend([',', BREAK_IN_BRACKETS]);
            }
            part.write_enclosed(&mut text);
        }
        Code::atom(text)
    }

    /// The expression as an operand that must be at least that tight.
    pub fn at(self, level: Level) -> Code {
        if self.level >= level {
            return self;
        }
        let mut text = String::with_capacity(self.text.len() + 2);
        self.write_at(level, &mut text);
        Code::atom(text)
    }

    fn write_at(&self, level: Level, out: &mut String) {
        if self.level >= level {
            return out.push_str(&self.text);
        }
        out.push('(');
        self.write_enclosed(out);
        out.push(')');
    }

    fn write_enclosed(&self, out: &mut String) {
        let mut start = 0;
        for at in memchr_iter(BREAK as u8, self.text.as_bytes()) {
            out.push_str(&self.text[start..at]);
            out.push(BREAK_IN_BRACKETS);
            start = at + 1;
        }
        out.push_str(&self.text[start..]);
    }
}

/// The text, with marks where a [`Page`](super::Page) may break the line.
impl std::fmt::Display for Code {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}

/// A spelling with holes, each a `$` and one character; `$$` is a dollar sign.
///
/// What surrounds a hole says what may fill it without brackets: anything between brackets or commas,
/// only an atom before `.`, `[`, `(` or `->`, and otherwise what is tighter than the pattern.
///
/// ```
/// use passmill_framework::emit::{Code, Layout, Page, Pattern};
///
/// let (minus, size) = (Pattern::left(5, "$0 - $1"), Pattern::atom("int($0.size())"));
/// let inner = minus.apply([Code::atom("a"), Code::atom("b")]);
/// let mut page = Page::new(Layout { indent: "  ", continuation: "" });
/// page.line(minus.apply([inner.clone(), inner.clone()]));
/// page.line(size.apply([inner]));
/// assert_eq!(page.take(), "a - b - (a - b)\nint((a - b).size())\n");
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a> {
    text: &'a str,
    level: Level,
    /// The loosest operand that goes without brackets.
    bare: Level,
    chains: Option<Side>,
    /// The function that is applied to the whole.
    function: Option<&'a str>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Side {
    Left,
    Right,
}

impl<'a> Pattern<'a> {
    /// A call, an index, or anything else that needs no brackets around it.
    pub const fn atom(text: &'a str) -> Self {
        Pattern::operator(Level::MAX, text)
    }

    /// An operator that does not chain: an operand of its own level is bracketed.
    pub const fn operator(level: Level, text: &'a str) -> Self {
        Pattern { text, level, bare: level.saturating_add(1), chains: None, function: None }
    }

    /// An operator that groups to the left.
    pub const fn left(level: Level, text: &'a str) -> Self {
        Pattern { chains: Some(Side::Left), ..Pattern::operator(level, text) }
    }

    /// An operator that groups to the right.
    pub const fn right(level: Level, text: &'a str) -> Self {
        Pattern { chains: Some(Side::Right), ..Pattern::operator(level, text) }
    }

    /// A line, whose holes take expressions of any level.
    pub const fn statement(text: &'a str) -> Self {
        Pattern { text, level: 0, bare: 0, chains: None, function: None }
    }

    /// Brackets the operands below a level too, where the target warns of a mix such as `a && b || c`.
    pub const fn bracketing_below(self, bare: Level) -> Self {
        Pattern { bare, ..self }
    }

    /// Passes the result to a function, such as one that narrows it.
    pub const fn inside(self, function: &'a str) -> Self {
        Pattern { function: Some(function), ..self }
    }

    /// The same operator in other words.
    pub fn reworded(self, reword: impl Fn(&'a str) -> &'a str) -> Self {
        Pattern { text: reword(self.text), function: self.function.map(reword), ..self }
    }

    /// Fills `$0`, `$1` and so on.
    pub fn apply<const N: usize>(self, operands: [Code; N]) -> Code {
        self.fill_from(|hole| &operands[hole as usize - '0' as usize])
    }

    /// Fills each hole with what `operand` gives for its character, from left to right.
    pub fn fill(self, mut operand: impl FnMut(char) -> Code) -> Code {
        match self.text.as_bytes() {
            [b'$', hole] => operand(char::from(*hole)),
            _ => self.fill_from(operand),
        }
    }

    /// Likewise, with operands that may be borrowed.
    pub fn fill_from<C: Borrow<Code>>(self, mut operand: impl FnMut(char) -> C) -> Code {
        if let [b'$', hole] = self.text.as_bytes() {
            return operand(char::from(*hole)).borrow().clone();
        }
        let (mut text, mut rest) = (String::with_capacity(USUAL_LENGTH), self.text);
        while let Some(at) = rest.bytes().position(|byte| byte == b'$') {
            let (before, is_first) = (&rest[..at], rest.len() == self.text.len());
            let mut after = rest[at + 1..].chars();
            let hole = after.next().unwrap_or('$');
            rest = after.as_str();
            text.push_str(before);
            if hole == '$' {
                text.push('$');
                continue;
            }
            let enclosed = matches!(before.as_bytes().trim_ascii_end(), [.., b'(' | b'[' | b'{' | b','])
                && matches!(rest.as_bytes().trim_ascii_start(), [b')' | b']' | b'}' | b',', ..]);
            if !is_first && self.bare > 0 && before.ends_with(' ') {
                text.pop();
                text.push(if enclosed { BREAK_IN_BRACKETS } else { BREAK });
            }
            let code = operand(hole);
            let code = code.borrow();
            let side = if is_first && before.is_empty() {
                Some(Side::Left)
            } else {
                rest.is_empty().then_some(Side::Right)
            };
            if enclosed {
                code.write_enclosed(&mut text);
            } else if let [b'.' | b'[' | b'(', ..] | [b'-', b'>', ..] = rest.as_bytes() {
                code.write_at(Level::MAX, &mut text);
            } else if side.is_some() && side == self.chains && code.level == self.level {
                text.push_str(&code.text);
            } else {
                code.write_at(self.bare, &mut text);
            }
        }
        let code = Code::new(self.level, text + rest);
        match self.function {
            Some(function) => Code::atom(format!("{function}({})", Code::list([code]))),
            None => code,
        }
    }
}
