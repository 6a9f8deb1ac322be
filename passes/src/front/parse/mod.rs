//! Text to `surface`, by recursive descent. It always gives a tree, and every error that it can find.

mod collections;
mod cursor;
mod expressions;
pub(super) mod foreign;
mod items;
pub(super) mod lexer;
mod operands;
mod patterns;
mod reuse;
mod statements;
mod text;
mod types;

use passmill_framework::{Diagnostic, Diagnostics, List, Span, expect_items};
use passmill_ir::surface::{self, Expr, Item};

use super::Spans;
use super::limits::SPEC_BYTES;
use cursor::Parser;
pub(super) use statements::MUTATIONS;

/// A spec as it is written.
#[derive(Clone, Debug)]
pub struct Parsed {
    /// The items that could be read.
    pub items: List<Item>,
    pub spans: Spans,
    /// With any of these, the items are not fit to compile.
    pub errors: Diagnostics,
    methods: cursor::Methods,
}

pub fn parse(text: &str) -> Parsed {
    parse_edited(text, None)
}

/// The same as [`parse`], but quicker if it is given a text that is much like this one, and what that gave.
pub fn parse_edited(text: &str, earlier: Option<(&str, &Parsed)>) -> Parsed {
    let too_long = text.len() > SPEC_BYTES;
    let mut parser = Parser::new(if too_long { "" } else { text });
    parser.earlier = earlier.map_or(parser.earlier, |(text, parsed)| (text, Some(&parsed.methods)));
    if earlier.is_none() {
        expect_items(parser.lexemes.iter().filter(|lexeme| lexeme.token.starts_item()).count());
    }
    if too_long {
        let error = Diagnostic::new(format!("the spec is longer than {} MiB", SPEC_BYTES >> 20));
        parser.report(error.at(parser.here(), ""));
    }
    let items = if too_long { [].into() } else { parser.spec() };
    parser.errors.extend(super::expansion::check(items));
    let tokens = parser.lexemes.into_iter().map(|lexeme| lexeme.bytes).collect();
    Parsed {
        items,
        spans: Spans { tokens, origins: parser.origins },
        errors: parser.errors,
        methods: parser.methods,
    }
}

/// The words that cannot be names.
pub fn keywords() -> impl Iterator<Item = &'static str> {
    lexer::KEYWORDS.iter().map(|(word, _)| *word)
}

/// The words that mean something only where a name could not stand.
pub fn soft_keywords() -> impl Iterator<Item = &'static str> {
    lexer::SOFT_KEYWORDS.into_iter()
}

/// The text as one expression, if it is one. All of it is at the given span.
pub(super) fn parse_expression(text: &str, span: Span) -> Option<Expr> {
    let mut parser = Parser::new(text);
    let expr =
        parser.expression().ok().filter(|_| parser.is_at(lexer::Token::End) && parser.errors.is_empty())?;
    Some(passmill_framework::rewrite!(expr, surface { At(_, inner) => surface::at(span, inner) }))
}
