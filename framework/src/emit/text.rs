//! Users' text as literals and comments, which it can neither end nor turn into code.

use std::borrow::Cow;

use super::Page;

/// How a target writes a string.
#[derive(Clone, Copy)]
pub struct Quotes {
    /// Printable characters that need a backslash, besides `"` and the backslash itself.
    pub special: &'static str,
    /// Spells a character that is not printable ASCII. What follows must not be able to extend it.
    pub escape: fn(char) -> String,
}

impl Quotes {
    /// Each UTF-8 byte as three octal digits, as C reads them.
    pub fn octal_bytes(c: char) -> String {
        c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("\\{byte:03o}")).collect()
    }

    /// The text in double quotes, in ASCII.
    pub fn literal(&self, text: &str) -> String {
        let mut literal = String::from('"');
        for c in text.chars() {
            match c {
                '\n' => literal.push_str("\\n"),
                '\t' => literal.push_str("\\t"),
                _ if c == '"' || c == '\\' || self.special.contains(c) => literal.extend(['\\', c]),
                ' '..='~' => literal.push(c),
                _ => literal.push_str(&(self.escape)(c)),
            }
        }
        literal + "\""
    }
}

/// How a target writes a comment.
#[derive(Clone, Copy)]
pub struct Comments {
    /// The opening and closing marks, unless the comment ends with its line.
    pub brackets: Option<(&'static str, &'static str)>,
    /// What starts each line.
    pub margin: &'static str,
    /// What has a meaning inside a comment, and what to write for it. They are applied in order.
    pub replacements: &'static [(&'static str, &'static str)],
}

impl Comments {
    /// `/** … */`, as C and its heirs read it, trigraphs and Java's `\u` included.
    pub const STARRED: Comments = Comments {
        brackets: Some(("/**", " */")),
        margin: " *",
        replacements: &[("*/", "* /"), ("/*", "/ *"), ("??/", "?? /"), ("\\u", "\\ u")],
    };

    /// `# …`
    pub const HASHED: Comments = Comments { brackets: None, margin: "#", replacements: &[] };

    /// Writes the text as a comment, unless it is blank.
    pub fn write(&self, page: &mut Page, text: &str) {
        if text.trim().is_empty() {
            return;
        }
        let mut text = Cow::from(text.trim());
        // Most text is printable ASCII with nothing to replace.
        if !text.bytes().all(|byte| matches!(byte, b' '..=b'~' | b'\n')) {
            text = text.replace(|c| c != '\n' && is_invisible(c), " ").into();
        }
        for (from, to) in self.replacements {
            if text.contains(from) {
                text = text.replace(from, to).into();
            }
        }
        if let Some((open, close)) = self.brackets {
            if !text.contains('\n') {
                return page.line(format_args!("{open} {text}{close}"));
            }
            page.line(open);
        }
        for line in text.lines() {
            page.line(format!("{} {line}", self.margin).trim_end());
        }
        self.brackets.iter().for_each(|(_, close)| page.line(close));
    }
}

/// What some target takes for the end of a line, or what reorders the text around it on a screen.
fn is_invisible(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
