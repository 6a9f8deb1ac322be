//! What a pass says about a program that it refuses.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

use crate::Name;
use crate::field::plain_terminal;
use crate::interner::Interner;

/// A run of tokens, counted from the start of an item, so that moving text does not change it.
/// The parser's side table turns it into bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Span {
    /// The item, by a name that no other has.
    pub item: Name,
    /// The first token.
    pub first: u32,
    /// The last token.
    pub last: u32,
}

/// Another name for [`Span`].
pub type Place = Span;

static SPANS: Interner<Span> = Interner::new();

plain_terminal!(Span, |span| SPANS.intern(&span, || span), |word| SPANS.get(word));

impl fmt::Debug for Span {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:?}@{}-{}", self.item, self.first, self.last)
    }
}

impl FromStr for Span {
    type Err = std::num::ParseIntError;

    fn from_str(written: &str) -> Result<Span, Self::Err> {
        let (item, tokens) = written.rsplit_once('@').unwrap_or((written, ""));
        let (first, last) = tokens.split_once('-').unwrap_or((tokens, ""));
        Ok(Span { item: item.parse()?, first: first.parse()?, last: last.parse()? })
    }
}

/// One error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where; the first is the fault itself.
    pub labels: Vec<Label>,
    /// Background, such as a counterexample.
    pub notes: Vec<String>,
    /// What to do next.
    pub help: Option<String>,
}

/// A remark on a span.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Label {
    /// The span.
    pub span: Span,
    /// The remark, which may be empty.
    pub text: String,
}

/// Every error that a pass found.
pub type Diagnostics = Vec<Diagnostic>;

impl Diagnostic {
    /// An error that has no span yet.
    pub fn new(message: impl Into<String>) -> Diagnostic {
        Diagnostic { message: message.into(), labels: Vec::new(), notes: Vec::new(), help: None }
    }

    /// Points at a span.
    pub fn at(mut self, span: Span, text: impl Into<String>) -> Diagnostic {
        self.labels.push(Label { span, text: text.into() });
        self
    }

    /// Adds background.
    pub fn note(mut self, note: impl Into<String>) -> Diagnostic {
        self.notes.push(note.into());
        self
    }

    /// Says what to do next.
    pub fn help(mut self, help: impl Into<String>) -> Diagnostic {
        self.help = Some(help.into());
        self
    }
}

/// The text with a line feed for each carriage return that ends a line by itself. No byte moves.
pub fn with_line_feeds(text: &str) -> Cow<'_, str> {
    match text.contains('\r') {
        true => Vec::from_iter(text.split("\r\n").map(|run| run.replace('\r', "\n"))).join("\r\n").into(),
        false => text.into(),
    }
}
