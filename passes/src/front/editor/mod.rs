//! What an editor asks about a position in a spec, which may be half written. Offsets are in bytes.

mod completions;
mod definition;
mod hover;

use std::ops::Range;

use passmill_framework::{List, Name, Span};
use passmill_ir::spell_type;
use passmill_ir::{any, surface};

use super::infer::{Sighting, declared_item, sightings};
use super::parse::lexer::{Lexeme, Token, lex};
use super::resolve_types::resolve_what_can_be;
use super::{Parsed, parse, span_of};
pub use completions::{Completion, CompletionKind, completions};
pub use definition::definition;
pub use hover::{Hover, hover};

/// A spec, with one token of it in view.
struct Cursor<'a> {
    lexemes: Vec<Lexeme<'a>>,
    token: usize,
    parsed: Parsed,
    /// The items with their types resolved, and the one that the token is in.
    program: List<surface::Item>,
    item: Option<surface::Item>,
    sightings: Vec<Sighting>,
}

impl<'a> Cursor<'a> {
    /// At the token under the offset, or at a name that ends there.
    fn new(text: &'a str, offset: usize) -> Option<Self> {
        let (lexemes, parsed) = (lex(text), parse(text));
        let is_word = |lexeme: &Lexeme| {
            lexeme.token == Token::Word && (lexeme.bytes.start..=lexeme.bytes.end).contains(&offset)
        };
        let token = lexemes
            .iter()
            .position(is_word)
            .or(lexemes.iter().position(|lexeme| lexeme.bytes.contains(&offset)))?;
        let fits = super::expansion::check(parsed.items).is_none();
        let program = resolve_what_can_be(if fits { parsed.items } else { [].into() });
        let mut cursor = Cursor { lexemes, token, parsed, program, item: None, sightings: Vec::new() };
        cursor.item = program.iter().rfind(|item| cursor.origin(*item) <= token);
        cursor.sightings = cursor.item.map(|item| sightings(program, item)).unwrap_or_default();
        Some(cursor)
    }

    /// The token that names an item.
    fn origin(&self, item: surface::Item) -> usize {
        self.tokens(span_of(item)).start
    }

    fn tokens(&self, span: Span) -> Range<usize> {
        let origin = self.parsed.spans.origins.get(&span.item).copied().unwrap_or_default();
        origin + span.first as usize..origin + span.last as usize + 1
    }

    fn word(&self) -> Name {
        Name::new(self.lexemes[self.token].text)
    }

    /// The smallest expression that holds the token.
    fn expression(&self) -> Option<&Sighting> {
        self.sightings.iter().find(|seen| self.tokens(seen.span).contains(&self.token))
    }

    /// What was seen of a part of an expression.
    fn sighting(&self, expr: surface::Expr) -> Option<&Sighting> {
        let surface::At(span, _) = expr.view() else { return None };
        self.sightings.iter().find(|seen| seen.span == span)
    }

    /// The declarations, with their types as inference has them.
    fn declarations(&self) -> List<any::Item> {
        self.program.iter().filter_map(declared_item).collect()
    }

    fn spell(&self, ty: any::Type) -> String {
        spell_type(ty, self.declarations())
    }
}
