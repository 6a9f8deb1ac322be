//! Expressions of Strings.

use passmill_ir::typed::*;

use super::writer::Writer;

/// Some start with others. The last two are out of order in UTF-16, and no String of its length follows the last.
pub(super) const STRINGS: [&str; 11] =
    ["", "a", "ab", "b", "Zb", "é名😀", "\"\\ \n\t", "#{x} $x %s */ ~|~", "É", "a\u{fffd}", "a\u{10ffff}"];

impl Writer {
    pub(super) fn string(&mut self, depth: u32) -> String {
        let text = self.value(string_type(), depth);
        match self.rng.u32(..5) {
            0 | 1 => format!("({text} + {})", self.value(string_type(), depth)),
            2 | 3 => self.sliced(&text),
            _ => format!("{text}.ascii_lower()"),
        }
    }

    pub(super) fn string_test(&mut self, text: &str, part: &str) -> String {
        let lower = if self.chance(15) { ".ascii_lower()" } else { "" };
        format!(
            "{text}{lower}.{}({part})",
            self.pick(&["starts_with", "starts_with", "ends_with", "contains"])
        )
    }
}
