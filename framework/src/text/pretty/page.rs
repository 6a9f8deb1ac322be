//! A document as text, with the range of each node in it.

use std::convert::Infallible;
use std::ops::Range;

use pretty::{Render, RenderAnnotated};

use crate::Raw;
use crate::text::s_expression::{Doc, WIDTH};

#[derive(Default)]
struct Page {
    text: String,
    ranges: Vec<(Raw, Range<usize>)>,
    /// The positions in `ranges` of the nodes that have not ended.
    open: Vec<usize>,
    /// How many of `ranges` have their start. The others wait for what is not white space.
    started: usize,
}

pub(super) fn render(doc: &Doc) -> (String, Vec<(Raw, Range<usize>)>) {
    let mut page = Page::default();
    let Ok(()) = doc.render_raw(WIDTH, &mut page);
    page.text.truncate(page.end());
    (page.text, page.ranges)
}

impl Page {
    fn end(&self) -> usize {
        self.text.trim_ascii_end().len()
    }
}

impl Render for Page {
    type Error = Infallible;

    fn write_str(&mut self, text: &str) -> Result<usize, Infallible> {
        if text == "\n" {
            self.text.truncate(self.text.trim_end_matches(' ').len());
        } else if self.started < self.ranges.len() && !text.trim_ascii_start().is_empty() {
            let start = self.text.len() + text.len() - text.trim_ascii_start().len();
            self.ranges[self.started..].iter_mut().for_each(|(_, range)| range.start = start);
            self.started = self.ranges.len();
        }
        self.text.push_str(text);
        Ok(text.len())
    }

    fn fail_doc(&self) -> Infallible {
        unreachable!("no layout can fail")
    }
}

impl RenderAnnotated<'_, Raw> for Page {
    fn push_annotation(&mut self, node: &Raw) -> Result<(), Infallible> {
        self.open.push(self.ranges.len());
        self.ranges.push((*node, 0..0));
        Ok(())
    }

    fn pop_annotation(&mut self) -> Result<(), Infallible> {
        match self.open.pop() {
            Some(at) if at < self.started => self.ranges[at].1.end = self.end(),
            _ => _ = self.ranges.pop(),
        }
        Ok(())
    }
}
