//! The structure of an expression, as control characters in its text.
//!
//! So code can be put together with `format!`, and a line that fits costs only their removal.

/// Opens operands with operators between them.
pub const OPERATION: char = '\u{1}';
/// Opens arguments, or other parts of equal rank.
pub const LIST: char = '\u{2}';
/// Opens an operation that stands in brackets.
pub const ENCLOSED: char = '\u{3}';
/// Opens an expression that stands in braces, as a branch of the operation around it.
pub const BRANCH: char = '\u{4}';
/// Closes the last of those.
pub const END: char = '\u{5}';
/// The space between the parts of a list.
pub const GAP: char = '\u{6}';
/// The space before an operator.
pub const BEFORE_OPERATOR: char = '\u{7}';
/// The space after an operator, or after the `=` of a statement.
pub const AFTER_OPERATOR: char = '\u{8}';

/// Each mark, and where it is.
pub fn marks(text: &str) -> impl Iterator<Item = (usize, char)> {
    let is_mark = |byte: u8| (OPERATION as u8..=AFTER_OPERATOR as u8).contains(&byte);
    text.bytes().enumerate().filter(move |&(_, byte)| is_mark(byte)).map(|(at, byte)| (at, char::from(byte)))
}

/// Appends the text as one line.
pub fn write_flat(text: &str, out: &mut String) {
    let mut start = 0;
    for (at, mark) in marks(text) {
        out.push_str(&text[start..at]);
        if mark > END {
            out.push(' ');
        }
        start = at + 1;
    }
    out.push_str(&text[start..]);
}
