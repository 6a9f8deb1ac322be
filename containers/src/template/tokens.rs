//! The tokens of a template, each with its line and the doc comment before it.

use logos::{Lexer, Logos};
use passmill_framework::{Name, Span, Text};

/// The text of a template, and what messages call it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct File {
    pub name: &'static str,
    pub text: &'static str,
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[ \t\r]+")]
pub enum Kind {
    #[token("\n")]
    LineEnd,
    #[regex(r"//[^\n]*", allow_greedy = true)]
    Comment,
    #[regex(r"[A-Za-z_][0-9A-Za-z_]*")]
    Word,
    #[regex(r"[0-9][0-9A-Za-z_]*")]
    Number,
    #[regex(r"[-+*/]%?=?|[&|^=!<>]=?|>>>|<<|&&|\|\||->|\.\.|[~?:;,.()\[\]{}]")]
    Symbol,
}

/// A file, and the token that is next in it. At its end, that is empty.
pub struct Tokens {
    lexer: Lexer<'static, Kind>,
    file: Name,
    line: u32,
    doc: String,
    pub text: &'static str,
    pub kind: Kind,
}

impl Tokens {
    pub fn new(file: File) -> Tokens {
        let lexer = Kind::lexer(file.text.trim_start_matches('\u{feff}'));
        let mut tokens = Tokens {
            lexer,
            file: file.name.into(),
            line: 1,
            doc: String::new(),
            text: "",
            kind: Kind::Symbol,
        };
        tokens.advance();
        tokens
    }

    /// Gives the next token, and moves on.
    pub fn advance(&mut self) -> &'static str {
        let passed = self.text;
        self.doc.clear();
        (self.kind, self.text) = loop {
            match (self.lexer.next(), self.lexer.slice()) {
                (Some(Ok(Kind::LineEnd)), _) => self.line += 1,
                (Some(Ok(Kind::Comment)), text) => {
                    self.doc
                        .extend(text.strip_prefix("///").into_iter().flat_map(|line| [line.trim(), "\n"]));
                }
                // What is no token is a symbol that nothing expects.
                (Some(kind), text) => break (kind.unwrap_or(Kind::Symbol), text),
                (None, _) => break (Kind::Symbol, ""),
            }
        };
        passed
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let is_next = self.text == text;
        if is_next {
            self.advance();
        }
        is_next
    }

    /// A template's spans count lines.
    pub fn span(&self) -> Span {
        Span { item: self.file, first: self.line, last: self.line }
    }

    pub fn doc(&self) -> Text {
        self.doc.trim_end().into()
    }
}
