//! What a pass changed, as a unified diff.

use passmill_framework::text::{print_any, print_pretty};
use passmill_framework::{Language, Raw};

/// The program after a pass.
#[derive(Clone, Copy)]
pub(crate) struct Stage {
    pub name: &'static str,
    pub language: &'static Language,
    pub program: Raw,
}

/// How a program is printed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Format {
    /// As `opt` reads it.
    Plain,
    /// In its language's notation.
    Pretty,
}

impl Stage {
    /// Its first line names the language. With `only`, just the items of that name.
    pub fn text(self, format: Format, only: Option<&str>) -> String {
        match format {
            Format::Plain => print_any(self.language, self.program, only),
            Format::Pretty => {
                format!(
                    "{PRETTY_HEADING}{}\n\n{}",
                    self.language.name,
                    print_pretty(self.language, self.program, only)
                )
            }
        }
    }

    /// Nothing, if only the language has changed.
    pub fn difference(self, after: Stage, format: Format, only: Option<&str>) -> Option<String> {
        if self.program == after.program {
            return None;
        }
        let (old, new) = (self.text(format, only), after.text(format, only));
        if old.lines().skip(1).ne(new.lines().skip(1)) {
            let diff =
                similar::TextDiff::configure().algorithm(similar::Algorithm::Patience).diff_lines(&old, &new);
            return Some(diff.unified_diff().header(self.name, after.name).to_string());
        }
        let is_hidden = format == Format::Pretty && self.difference(after, Format::Plain, only).is_some();
        let note = "It changed only what the notation leaves out, which `dump --diff --plain` shows.";
        is_hidden.then(|| format!("--- {}\n+++ {}\n{note}\n", self.name, after.name))
    }
}

pub(crate) const PRETTY_HEADING: &str = "// language ";
