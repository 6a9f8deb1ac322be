//! Spellings with holes, which bracket their operands and mark where a line may break.

use std::borrow::Borrow;

use super::code::{Code, Level, USUAL_LENGTH};
use super::marks::*;

/// A spelling with holes, each a `$` and one character; `$$` is a dollar sign.
///
/// What surrounds a hole says what may fill it without brackets: anything between brackets or commas,
/// only an atom before `.`, `[`, `(` or `->`, and otherwise what is tighter than the pattern.
///
/// It also says where a long line may break: among the arguments of a call, at an operator before a hole,
/// between holes that have only a space between them, inside `{ $1 }`, and after the `=` of a statement.
///
/// ```
/// use passmill_framework::emit::{Code, Layout, Page, Pattern};
///
/// let (minus, size) = (Pattern::left(5, "$0 - $1"), Pattern::atom("int($0.size())"));
/// let inner = minus.apply([Code::atom("a"), Code::atom("b")]);
/// let mut page = Page::new(Layout::FILLED);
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
        let (mut filled, mut rest) = (Filled::new(), self.text);
        while let Some(at) = rest.bytes().position(|byte| byte == b'$') {
            let (before, is_first) = (&rest[..at], rest.len() == self.text.len());
            let mut after = rest[at + 1..].chars();
            let hole = after.next().unwrap_or('$');
            filled.literal(before, &rest[at..]);
            rest = after.as_str();
            if hole == '$' {
                filled.text.push('$');
                continue;
            }
            let code = operand(hole);
            let code = code.borrow();
            let enclosed = matches!(before.as_bytes().trim_ascii_end(), [.., b'(' | b'[' | b'{' | b','])
                && matches!(rest.as_bytes().trim_ascii_start(), [b')' | b']' | b'}' | b',', ..]);
            let side = if is_first && before.is_empty() {
                Some(Side::Left)
            } else {
                rest.is_empty().then_some(Side::Right)
            };
            if !is_first && before.ends_with(' ') && !enclosed {
                filled.allow_break(before, self.bare == 0, rest);
            }
            let text = &mut filled.text;
            if enclosed && before.ends_with("{ ") && hole != '*' && self.bare > 0 {
                text.push(BRANCH);
                text.push_str(&code.text);
                text.push(END);
                filled.group = Some(OPERATION);
            } else if enclosed && code.is_group {
                code.write_enclosed(text);
            } else if enclosed {
                text.push_str(&code.text);
            } else if let [b'.' | b'[' | b'(', ..] | [b'-', b'>', ..] = rest.as_bytes() {
                code.write_at(Level::MAX, text);
            } else if side.is_some() && side == self.chains && code.level == self.level {
                // A chain of operators breaks as one.
                let marks = usize::from(code.is_group);
                text.push_str(&code.text[marks..code.text.len() - marks]);
                filled.group = filled.group.or(code.text.chars().next().filter(|_| code.is_group));
            } else {
                code.write_at(self.bare, text);
            }
        }
        filled.literal(rest, "");
        let code = filled.finish(self.level);
        match self.function {
            Some(function) => Code::atom(format!("{function}({})", Code::list([code]))),
            None => code,
        }
    }
}

/// The text of a pattern as it is filled, with marks for the structure of the pattern's own words.
struct Filled {
    text: String,
    /// How many of the pattern's brackets are open.
    depth: usize,
    /// The depth inside the brackets whose content is being written as a list.
    list: Option<usize>,
    /// The mark that must open the whole.
    group: Option<char>,
}

impl Filled {
    fn new() -> Filled {
        Filled { text: String::with_capacity(USUAL_LENGTH), depth: 0, list: None, group: None }
    }

    /// Appends words of the pattern, which `rest` follows.
    fn literal(&mut self, words: &str, rest: &str) {
        let mut start = 0;
        for (at, byte) in words.bytes().enumerate() {
            let (mark, from, to) = match byte {
                b'(' | b'[' | b'{' => {
                    self.depth += 1;
                    let is_call = byte == b'(' && at + 1 == words.len() && self.is_callee(&words[..at]);
                    if !is_call || self.list.is_some() || rest.starts_with("$*") || !is_closed(rest) {
                        continue;
                    }
                    self.list = Some(self.depth);
                    (LIST, at + 1, at + 1)
                }
                b')' | b']' | b'}' => {
                    self.depth = self.depth.saturating_sub(1);
                    if self.list.take_if(|list| *list > self.depth).is_none() {
                        continue;
                    }
                    (END, at, at)
                }
                b' ' if self.list == Some(self.depth) && words[..at].ends_with(',') => (GAP, at, at + 1),
                _ => continue,
            };
            self.text.push_str(&words[start..from]);
            self.text.push(mark);
            start = to;
        }
        self.text.push_str(&words[start..]);
    }

    /// Whether a bracket after these words holds arguments, rather than one operand.
    fn is_callee(&self, words: &str) -> bool {
        let callee = if words.is_empty() { &self.text } else { words.trim_end_matches('!') };
        callee.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '_' || c == '>')
    }

    /// Marks the space between `before`, which has just been written, and the next operand.
    fn allow_break(&mut self, before: &str, is_statement: bool, rest: &str) {
        let end = self.text.len() - 1;
        let operator = before[..before.len() - 1].rsplit_once(' ').filter(|(left, operator)| {
            // No line may end between a lambda's parameters and its arrow, in JavaScript for one.
            !left.ends_with(['}', ','])
                && !operator.contains(['(', ')', '[', ']', '{', '}', ','])
                && *operator != "=>"
        });
        let mark = match operator {
            _ if self.list.is_some() => return,
            _ if is_statement && before.ends_with("= ") && matches!(rest, "" | ";") => AFTER_OPERATOR,
            _ if is_statement => return,
            Some((_, operator)) => {
                let at = end - operator.len() - 1;
                self.text.replace_range(at..=at, BEFORE_OPERATOR.encode_utf8(&mut [0]));
                self.group = Some(OPERATION);
                AFTER_OPERATOR
            }
            None if self.depth == 0 && !before.contains('}') => {
                self.group = self.group.or(Some(LIST));
                GAP
            }
            None => return,
        };
        self.text.pop();
        self.text.push(mark);
    }

    fn finish(mut self, level: Level) -> Code {
        if let Some(mark) = self.group {
            self.text.insert(0, mark);
            self.text.push(END);
        }
        Code { text: self.text, level, is_group: self.group.is_some() }
    }
}

/// Whether the text closes the bracket before it.
fn is_closed(text: &str) -> bool {
    let mut depth = 1;
    text.bytes().any(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    })
}
