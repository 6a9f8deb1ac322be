//! A text that the user gave, with the name by which messages know it.

use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use passmill_passes::front::limits::SPEC_BYTES;
use passmill_passes::front::with_line_feeds;
use passmill_passes::trace::TraceError;

use crate::files::is_standard_stream;
use crate::{Error, Result};

/// The bytes of a trace or an IR file.
const TEXT_BYTES: usize = 100 << 20;
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A spec, a trace or an IR file.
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
        Source::read_up_to(path, TEXT_BYTES)
    }

    /// Likewise, but it stops as soon as the text is too long for a spec.
    pub fn read_spec(path: &Path) -> Result<Source> {
        Source::read_up_to(path, SPEC_BYTES)
    }

    fn read_up_to(path: &Path, limit: usize) -> Result<Source> {
        let mut bytes = Vec::new();
        let most = (BYTE_ORDER_MARK.len() + limit) as u64;
        let (name, read) = if is_standard_stream(path) {
            ("<stdin>".to_owned(), io::stdin().take(most + 1).read_to_end(&mut bytes))
        } else {
            let read = File::open(path).and_then(|file| file.take(most + 1).read_to_end(&mut bytes));
            (path.display().to_string(), read)
        };
        if read.map_err(Error::file("read", Path::new(&name)))? as u64 > most {
            let (spec, other) = (SPEC_BYTES >> 20, TEXT_BYTES >> 20);
            return Err(Error::Failed(format!(
                "{name} is too long: a spec may have {spec} MiB, and a trace or an IR file {other} MiB"
            )));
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

    pub(crate) fn trace_error(&self, TraceError { line, column, message }: TraceError) -> Error {
        let start: usize = self.text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
        let letters = self.text[start..].chars().take(column.saturating_sub(1));
        let at = start + letters.take_while(|letter| *letter != '\n').map(char::len_utf8).sum::<usize>();
        self.error(at..at, &message)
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
