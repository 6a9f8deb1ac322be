//! Lines, indented, and broken where they are too long.

use std::fmt::{Display, Write};

use super::layout::{Layout, Style, write_indented};
use super::marks::write_flat;
use crate::origin;

/// Text being written.
pub struct Page {
    layout: Layout,
    text: String,
    /// Room for a line before it is broken.
    scratch: String,
    /// How many levels the next line is indented.
    pub depth: usize,
    /// How many more levels all the text will be, once it is part of another page.
    pub margin: usize,
}

impl Page {
    /// An empty page.
    pub fn new(layout: Layout) -> Page {
        Page {
            layout,
            text: String::new(),
            scratch: String::with_capacity(2 * layout.width),
            depth: 0,
            margin: 0,
        }
    }

    /// The columns that the next line has, after its indentation.
    pub fn room(&self) -> usize {
        let Layout { indent, width, .. } = self.layout;
        width.saturating_sub((self.margin + self.depth) * indent.len()).max(width / 2)
    }

    /// Writes one line, or several if it is long.
    pub fn line(&mut self, line: impl Display) {
        // Most texts are a few lines of a block, which would otherwise be moved again and again.
        self.text.reserve(if self.text.is_empty() { 8 * self.layout.width } else { 0 });
        self.scratch.clear();
        write!(self.scratch, "{line}").expect("a String takes any text");
        let _origin = origin::absorb_marks(&mut self.scratch);
        if !self.scratch.is_empty() {
            let (Layout { indent, style, .. }, room) = (self.layout, self.room());
            self.text.extend(std::iter::repeat_n(indent, self.depth));
            let (column, start) = ((self.margin + self.depth) * indent.len(), self.text.len());
            write_flat(&self.scratch, &mut self.text);
            if let Style::Own(broken) = style {
                if let Some(lines) = broken(&self.text[start..], column) {
                    self.text.truncate(start);
                    write_indented(&lines, &indent.repeat(self.depth), &mut self.text);
                }
            } else if self.text.len() - start > room && self.text[start..] != self.scratch {
                self.text.truncate(start);
                self.layout.write_broken(&self.scratch, room, &indent.repeat(self.depth), &mut self.text);
            }
            origin::mark_since(start, &mut self.text);
        }
        self.text.push('\n');
    }

    /// Writes lines that were laid out on another page, at this one's depth.
    pub fn lines(&mut self, lines: &str) {
        let margin = self.layout.indent.repeat(self.depth);
        let (mut start, first) = (0, self.text.len());
        for end in memchr::memchr_iter(b'\n', lines.as_bytes()) {
            self.text.push_str(if end == start { "" } else { &margin });
            self.text.push_str(&lines[start..=end]);
            start = end + 1;
        }
        if start < lines.len() {
            self.text.extend([&margin, &lines[start..], "\n"]);
        }
        origin::mark_since(first, &mut self.text);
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

    /// What is written.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Gives up what is written.
    pub fn take(&mut self) -> String {
        std::mem::take(&mut self.text)
    }

    /// Gives up what is written, and goes on from `text`.
    pub fn replace(&mut self, text: String) -> String {
        std::mem::replace(&mut self.text, text)
    }
}
