//! Origins as the numbers of a source's lines.

use std::ops::Range;

use itertools::Itertools;
use passmill_framework::origin::{Origin, unmarked};
use passmill_framework::{Span, with_line_feeds};

use crate::{Source, Workbench};

/// A citation names no more than so many.
const MOST_CITED: usize = 6;

/// Finds the lines of origins, within a [trace](crate::traced) of the source.
pub struct Lines<'a> {
    bytes: Box<dyn Fn(Span) -> Option<Range<usize>> + 'a>,
    line_feeds: Vec<usize>,
}

impl<'a> Lines<'a> {
    /// For the source that the compiler parsed last.
    pub fn new(compiler: &'a impl Workbench, source: &'a Source) -> Lines<'a> {
        let line_feeds = with_line_feeds(&source.text).match_indices('\n').map(|(at, _)| at).collect();
        Lines { bytes: Box::new(|span| compiler.span(source, span)), line_feeds }
    }

    /// The first and the last line of each span, counted from 1.
    pub fn extents(&self, origin: Origin) -> impl Iterator<Item = [usize; 2]> {
        let line = |byte: usize| 1 + self.line_feeds.partition_point(|at| *at < byte);
        origin
            .spans()
            .into_iter()
            .filter_map(&self.bytes)
            .map(move |bytes| [bytes.start, bytes.end].map(line))
    }

    /// The lines on which the spans start.
    pub fn of(&self, origin: Origin) -> Vec<usize> {
        self.extents(origin).map(|[first, _]| first).unique().collect()
    }

    /// A marked text, with words such as `(line 9)` for each mark that differs from the one above it.
    pub fn cite(&self, marked: &str) -> String {
        let mut above = Origin::NONE;
        let cited = |(text, origin)| {
            let is_new = std::mem::replace(&mut above, origin) != origin;
            let lines = self.of(origin).into_iter().filter(|_| is_new).sorted().collect_vec();
            match (lines.len(), lines.iter().take(MOST_CITED).join(", ")) {
                (0, _) => format!("{text}\n"),
                (1, line) => format!("{text}  (line {line})\n"),
                (..=MOST_CITED, all) => format!("{text}  (lines {all})\n"),
                (count, first) => format!("{text}  (lines {first} and {} more)\n", count - MOST_CITED),
            }
        };
        marked.lines().map(unmarked).map(cited).collect()
    }
}
