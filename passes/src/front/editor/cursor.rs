//! A parsed spec, and the token that an editor asks about.

use std::ops::Range;

use passmill_framework::{List, Name, Span};
use passmill_ir::spell_type;
use passmill_ir::{inferring, surface};

use crate::front::infer::{Annotation, annotations, declared_item};
use crate::front::parse::lexer::{Lexeme, Token, lex};
use crate::front::resolve_types::resolve_what_can_be;
use crate::front::{Parsed, parse, span_of};

/// A spec, with one token of it in view.
pub struct Cursor<'a> {
    pub lexemes: Vec<Lexeme<'a>>,
    pub token: usize,
    pub parsed: Parsed,
    /// The items with their types resolved, and the one that the token is in.
    pub program: List<surface::Item>,
    pub item: Option<surface::Item>,
    pub annotations: Vec<Annotation>,
}

impl<'a> Cursor<'a> {
    /// At the token under the offset, or at a name that ends there.
    pub fn new(text: &'a str, offset: usize) -> Option<Self> {
        let (lexemes, parsed) = (lex(text), parse(text));
        let is_word = |lexeme: &Lexeme| {
            lexeme.token == Token::Word && (lexeme.bytes.start..=lexeme.bytes.end).contains(&offset)
        };
        let token = lexemes
            .iter()
            .position(is_word)
            .or(lexemes.iter().position(|lexeme| lexeme.bytes.contains(&offset)))?;
        let fits = crate::front::expansion::check(parsed.items).is_none();
        let program = resolve_what_can_be(if fits { parsed.items } else { [].into() });
        let mut cursor = Cursor { lexemes, token, parsed, program, item: None, annotations: Vec::new() };
        let is_declaration = |item: &surface::Item| !matches!(item.view(), surface::CostLimit(..));
        cursor.item = program.iter().filter(is_declaration).rfind(|item| cursor.origin(*item) <= token);
        cursor.annotations = cursor.item.map(|item| annotations(program, item)).unwrap_or_default();
        Some(cursor)
    }

    /// The token that names an item.
    pub fn origin(&self, item: surface::Item) -> usize {
        self.tokens(span_of(item)).start
    }

    pub fn tokens(&self, span: Span) -> Range<usize> {
        let origin = self.parsed.spans.origins.get(&span.item).copied().unwrap_or_default();
        origin + span.first as usize..origin + span.last as usize + 1
    }

    pub fn word(&self) -> Name {
        Name::new(self.lexemes[self.token].text)
    }

    /// The smallest expression that holds the token.
    pub fn expression(&self) -> Option<&Annotation> {
        let is_written = |seen: &&Annotation| match seen.form.view() {
            surface::Ident(name) => name.serial() == 0,
            form => !matches!(form, surface::Matched(..)),
        };
        self.annotations.iter().filter(is_written).find(|seen| self.tokens(seen.span).contains(&self.token))
    }

    /// What was seen of a part of an expression.
    pub fn annotation(&self, expr: surface::Expr) -> Option<&Annotation> {
        let surface::At(span, _) = expr.view() else { return None };
        self.annotations.iter().find(|seen| seen.span == span)
    }

    /// The declarations, with their types as inference has them.
    pub fn declarations(&self) -> List<inferring::Item> {
        self.program.iter().filter_map(declared_item).collect()
    }

    pub fn spell(&self, ty: inferring::Type) -> String {
        spell_type(ty, self.declarations())
    }
}
