//! A text that the user gave, with the name by which messages know it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use itertools::Itertools;
use passmill_framework::{Diagnostic, Span, with_line_feeds};

use crate::files::is_standard_stream;
use crate::{Error, Result};

const ERRORS_SHOWN: usize = 50;
const TEXT_BYTES: usize = 100 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A program's text, a dump, or any other input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// What messages call it.
    pub name: String,
    /// Its text, without a byte-order mark.
    pub text: String,
}

impl Source {
    /// A text that is already in memory.
    pub fn new(name: impl Into<String>, text: &str) -> Source {
        Source { name: name.into(), text: text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).to_owned() }
    }

    /// Reads a file of up to 100 MiB, or standard input for `-`.
    pub fn read(path: &Path) -> Result<Source> {
        Source::read_up_to(path, TEXT_BYTES, "a file")
    }

    /// Likewise, up to `limit` bytes, which is what such a file as `what` may have.
    pub fn read_up_to(path: &Path, limit: usize, what: &str) -> Result<Source> {
        let mut bytes = Vec::new();
        let most = (BYTE_ORDER_MARK.len() + limit) as u64;
        let (name, read) = if is_standard_stream(path) {
            ("<stdin>".to_owned(), io::stdin().take(most + 1).read_to_end(&mut bytes))
        } else {
            let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
            (path.display().to_string(), read)
        };
        if read.map_err(Error::file("read", Path::new(&name)))? as u64 > most {
            return Err(Error::Failed(format!("{name} is too long: {what} may have {} MiB", limit >> 20)));
        }
        match std::str::from_utf8(&bytes) {
            Ok(text) if !text.contains('\0') => Ok(Source::new(name, text)),
            _ => Err(wrong_encoding(name, &bytes)),
        }
    }

    /// An error that shows these bytes in their line.
    pub fn error(&self, span: Range<usize>, message: &str) -> Error {
        let snippet = Snippet::source(with_line_feeds(&self.text)).path(&self.name);
        let snippet = snippet.annotation(AnnotationKind::Primary.span(span));
        Error::Refused(Renderer::styled().render(&[Level::ERROR.primary_title(message).element(snippet)]))
    }

    /// The errors with all their labels, notes and help. `bytes` gives the bytes of a span.
    pub fn refusal(&self, errors: &[Diagnostic], bytes: impl Fn(Span) -> Option<Range<usize>>) -> Error {
        let text = with_line_feeds(&self.text);
        let block = |error: &Diagnostic| {
            let labels = error.labels.iter().filter_map(|label| Some((bytes(label.span)?, &label.text)));
            let marks = labels.enumerate().map(|(at, (span, label))| {
                let kind = if at == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(span).label((!label.is_empty()).then_some(label))
            });
            let marks = marks.collect_vec();
            let group = Group::with_title(Level::ERROR.primary_title(&error.message))
                .elements(
                    (!marks.is_empty()).then(|| Snippet::source(&*text).path(&self.name).annotations(marks)),
                )
                .elements(error.notes.iter().map(|note| Level::NOTE.message(note)))
                .elements(error.help.iter().map(|help| Level::HELP.message(help)));
            Renderer::styled().render(&[group]) + "\n"
        };
        let more = errors.len().saturating_sub(ERRORS_SHOWN);
        let more = (more > 0).then(|| format!("and {more} more errors\n"));
        Error::Refused(errors.iter().take(ERRORS_SHOWN).map(block).chain(more).join("\n"))
    }

    /// The bytes `first..last` of a span, if they are whole letters of this text.
    pub fn bytes_of(&self, span: Span) -> Option<Range<usize>> {
        Some(span.first as usize..span.last as usize).filter(|bytes| self.text.get(bytes.clone()).is_some())
    }
}

/// Points at the first byte that no UTF-8 text has.
fn wrong_encoding(name: String, bytes: &[u8]) -> Error {
    let cause = match bytes {
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] | [_, 0, _, 0, ..] | [0, _, 0, _, ..] => "it looks like UTF-16",
        _ if bytes.contains(&0) => "it holds a zero byte",
        _ => "it may be Latin-1 or Windows-1252",
    };
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let before = Source::new(name, valid.split('\0').next().unwrap_or_default());
    let end = before.text.len();
    let shown = Source { text: before.text + "\u{fffd}", ..before };
    shown.error(end..shown.text.len(), &format!("this file is not UTF-8 text: {cause}. Save it as UTF-8"))
}
