//! Lines, indented, and broken where they are too long.

use std::fmt::{Display, Write};

/// Stands for a space at which a line may break, if the target's continuation mark ends it.
pub(super) const BREAK: char = '\u{1}';
/// Stands for a space at which a line may break in any target.
pub(super) const BREAK_IN_BRACKETS: char = '\u{2}';
const WIDTH: usize = 104;

/// How a target lays out its lines.
#[derive(Clone, Copy)]
pub struct Layout {
    /// One level of indentation.
    pub indent: &'static str,
    /// What ends a line that goes on, outside brackets.
    pub continuation: &'static str,
}

/// Text being written.
pub struct Page {
    layout: Layout,
    text: String,
    /// Room for a line before it is broken.
    scratch: String,
    /// How many levels the next line is indented.
    pub depth: usize,
}

impl Page {
    /// An empty page.
    pub fn new(layout: Layout) -> Page {
        Page { layout, text: String::new(), scratch: String::with_capacity(2 * WIDTH), depth: 0 }
    }

    /// Writes one line, or several if it is long.
    pub fn line(&mut self, line: impl Display) {
        // Most texts are a few lines of a block, which would otherwise be moved again and again.
        self.text.reserve(if self.text.is_empty() { 8 * WIDTH } else { 0 });
        self.scratch.clear();
        write!(self.scratch, "{line}").expect("a String takes any text");
        if !self.scratch.is_empty() {
            self.indent(self.depth);
            let line = std::mem::take(&mut self.scratch);
            self.wrap(&line);
            self.scratch = line;
        }
        self.text.push('\n');
    }

    /// Writes lines that were laid out on another page, at this one's depth.
    pub fn lines(&mut self, lines: &str) {
        let margin = self.layout.indent.repeat(self.depth);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', lines.as_bytes()) {
            self.text.push_str(if end == start { "" } else { &margin });
            self.text.push_str(&lines[start..=end]);
            start = end + 1;
        }
        if start < lines.len() {
            self.text.extend([&margin, &lines[start..], "\n"]);
        }
    }

    /// Writes text just as it is.
    pub fn verbatim(&mut self, text: &str) {
        self.text.push_str(text);
    }

    /// Leaves an empty line, unless there is one already or nothing is written.
    pub fn gap(&mut self) {
        if !self.text.is_empty() && !self.text.ends_with("\n\n") {
            self.text.push('\n');
        }
    }

    /// Gives up what is written.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// Gives up what is written, and goes on from `text`.
    pub fn replace(&mut self, text: String) -> String {
        std::mem::replace(&mut self.text, text)
    }

    fn indent(&mut self, depth: usize) {
        self.text.extend(std::iter::repeat_n(self.layout.indent, depth));
    }

    fn wrap(&mut self, mut line: &str) {
        let room = WIDTH.saturating_sub((self.depth + 2) * self.layout.indent.len()).max(WIDTH / 2);
        while let Some(at) = best_break(line, room) {
            self.unbroken(&line[..at]);
            self.text.push_str(if line[at..].starts_with(BREAK) { self.layout.continuation } else { "" });
            self.text.push('\n');
            self.indent(self.depth + 2);
            line = &line[at + 1..];
        }
        self.unbroken(line);
    }

    fn unbroken(&mut self, line: &str) {
        let mut start = 0;
        for at in breaks(line) {
            self.text.push_str(&line[start..at]);
            self.text.push(' ');
            start = at + 1;
        }
        self.text.push_str(&line[start..]);
    }
}

fn breaks(line: &str) -> impl Iterator<Item = usize> {
    memchr::memchr2_iter(BREAK as u8, BREAK_IN_BRACKETS as u8, line.as_bytes())
}

/// Of the breaks that leave the line well filled, the last of those inside the fewest brackets.
fn best_break(line: &str, room: usize) -> Option<usize> {
    if line.len() <= room {
        return None;
    }
    let (mut nesting, mut best) = (0, None::<((bool, i32), usize)>);
    for (at, byte) in line.bytes().enumerate() {
        match char::from(byte) {
            _ if at > room && best.is_some() => break,
            '(' | '[' | '{' => nesting += 1,
            ')' | ']' | '}' => nesting -= 1,
            BREAK | BREAK_IN_BRACKETS => {
                let cost = (at < room / 3, nesting);
                best = best.filter(|(least, _)| *least < cost).or(Some((cost, at)));
            }
            _ => {}
        }
    }
    best.map(|(_, at)| at)
}
