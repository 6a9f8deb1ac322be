//! Errors shown against a spec's text, for people and for tools.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use passmill_framework::{Diagnostic, with_line_feeds};
use serde_json::{Value, json};

use super::Spans;
use super::limits::ERRORS_SHOWN;

/// A parsed file.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    /// What messages call it.
    pub name: &'a str,
    pub text: &'a str,
    pub spans: &'a Spans,
}

impl Source<'_> {
    /// The errors with their source lines, in a terminal's colours.
    pub fn render(&self, errors: &[Diagnostic]) -> String {
        let (shown, text) = (errors.iter().take(ERRORS_SHOWN), with_line_feeds(self.text));
        let mut blocks: Vec<_> =
            shown.map(|error| Renderer::styled().render(&[self.group(error, &text)]) + "\n").collect();
        if errors.len() > ERRORS_SHOWN {
            blocks.push(format!("and {} more errors\n", errors.len() - ERRORS_SHOWN));
        }
        blocks.join("\n")
    }

    /// The errors as JSON Lines. Lines and columns count from 1, and columns count characters.
    pub fn json(&self, errors: &[Diagnostic]) -> String {
        let lines = with_line_feeds(self.text);
        let line = |error: &Diagnostic| {
            let labels = self.labels(error).map(|(bytes, text)| {
                let (start, end) = (position(&lines[..bytes.start]), position(&lines[..bytes.end]));
                json!({"line": start.0, "column": start.1, "end_line": end.0, "end_column": end.1, "text": text})
            });
            let Diagnostic { message, notes, help, .. } = error;
            let labels: Value = labels.collect();
            json!({"file": self.name, "message": message, "labels": labels, "notes": notes, "help": help})
        };
        errors.iter().take(ERRORS_SHOWN).map(|error| format!("{}\n", line(error))).collect()
    }

    fn labels<'e>(&self, error: &'e Diagnostic) -> impl Iterator<Item = (Range<usize>, &'e str)> {
        error.labels.iter().filter_map(|label| Some((self.spans.get(label.span)?, label.text.as_str())))
    }

    fn group<'e>(&'e self, error: &'e Diagnostic, text: &'e str) -> Group<'e> {
        let marks: Vec<_> = (self.labels(error).enumerate())
            .map(|(at, (bytes, label))| {
                let kind = if at == 0 { AnnotationKind::Primary } else { AnnotationKind::Context };
                kind.span(bytes).label((!label.is_empty()).then_some(label))
            })
            .collect();
        Group::with_title(Level::ERROR.primary_title(&error.message))
            .elements((!marks.is_empty()).then(|| Snippet::source(text).path(self.name).annotations(marks)))
            .elements(error.notes.iter().map(|note| Level::NOTE.message(note)))
            .elements(error.help.iter().map(|help| Level::HELP.message(help)))
    }
}

/// The line and column that follow some text.
fn position(before: &str) -> (usize, usize) {
    let last_line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, last_line.chars().count() + 1)
}
