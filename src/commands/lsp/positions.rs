//! The protocol's positions: lines from 0, which end at LF, CR or both, and columns in UTF-16 units.

use gen_lsp_types::{Position, Range};
use passmill_framework::with_line_feeds;

pub fn range(text: &str, span: std::ops::Range<usize>) -> Range {
    let text = with_line_feeds(text);
    let position = |offset: usize| {
        let (line, last) = text[..offset].split('\n').enumerate().last().unwrap_or_default();
        Position { line: line as u32, character: last.encode_utf16().count() as u32 }
    };
    Range { start: position(span.start), end: position(span.end) }
}

/// The byte at a position. One past the end of its line, or of the text, stands for that end.
pub fn offset(text: &str, position: Position) -> usize {
    let (text, mut units) = (with_line_feeds(text), position.character as usize);
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let fits = |letter: &char| units.checked_sub(letter.len_utf16()).map(|left| units = left).is_some();
    let letters = text[start..].lines().next().unwrap_or_default().chars().take_while(fits);
    start + letters.map(char::len_utf8).sum::<usize>()
}
