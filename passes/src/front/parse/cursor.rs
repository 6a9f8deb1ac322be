//! The parser's position, and what every rule needs: spans, errors, lists and recovery.

use std::cell::Cell;
use std::ops::Range;

use passmill_framework::{Diagnostic, Diagnostics, Name, Span, Text};
use passmill_ir::surface::Item;
use rustc_hash::FxHashMap;

use super::lexer::{Lexeme, Reserved, Token, lex};
use crate::front::limits::{DECLARATION_TOKENS, NESTING, with_stack};

/// A rule gave up, and has reported why.
pub struct Failed;

pub type Parse<T> = Result<T, Failed>;

/// The methods that were read with no error, each by what spans call it.
pub type Methods = FxHashMap<Name, Method>;

#[derive(Clone, Debug)]
pub struct Method {
    /// From its first token to the last that the parser looked at, which is `seen` tokens later.
    pub bytes: Range<usize>,
    pub seen: usize,
    /// How many tokens are its own.
    pub length: usize,
    /// All else that the parser went by: its doc comment, and whether `desc` is a function.
    pub setting: (Text, bool),
    pub item: Item,
    pub limits: Vec<Item>,
}

pub struct Parser<'a> {
    pub source: &'a str,
    pub lexemes: Vec<Lexeme<'a>>,
    pub next: usize,
    /// The last token that has been looked at.
    pub furthest: Cell<usize>,
    pub methods: Methods,
    /// The text before an edit, and its methods.
    pub earlier: (&'a str, Option<&'a Methods>),
    pub errors: Diagnostics,
    /// Whether this is the first operand of `sorted`, where a bracket may start the second.
    pub before_operand: bool,
    /// Whether the spec has a function `desc`, which `desc (..)` then calls.
    pub declares_desc: bool,
    /// The item being read, and its first token.
    pub item: (Name, usize),
    pub origins: FxHashMap<Name, usize>,
    depth: usize,
}

impl<'a> Parser<'a> {
    pub fn new(text: &'a str) -> Self {
        let item = (whole_file(), 0);
        let origins = FxHashMap::from_iter([item]);
        let lexemes = lex(text);
        Parser {
            declares_desc: lexemes
                .windows(2)
                .any(|pair| pair[0].token.starts_item() && pair[1].text == "desc"),
            source: text,
            lexemes,
            next: 0,
            furthest: Cell::new(0),
            methods: Methods::default(),
            earlier: ("", None),
            errors: Vec::new(),
            before_operand: false,
            item,
            origins,
            depth: 0,
        }
    }

    pub fn peek(&self, ahead: usize) -> Token {
        self.furthest.set(self.furthest.get().max(self.next + ahead));
        self.lexemes.get(self.next + ahead).map_or(Token::End, |lexeme| lexeme.token)
    }

    pub fn is_at(&self, token: Token) -> bool {
        self.peek(0) == token
    }

    /// Whether a token is that word, which is no keyword.
    pub fn is_word(&self, ahead: usize, word: &str) -> bool {
        self.peek(ahead) == Token::Word && self.lexemes[self.next + ahead].text == word
    }

    pub fn previous(&self) -> Token {
        self.next.checked_sub(1).map_or(Token::End, |at| self.lexemes[at].token)
    }

    pub fn text(&self) -> &'a str {
        self.lexemes[self.next].text
    }

    /// Moves past a token, and gives its text.
    pub fn advance(&mut self) -> &'a str {
        let text = self.text();
        self.next += usize::from(!self.is_at(Token::End));
        text
    }

    pub fn eat(&mut self, token: Token) -> bool {
        let found = self.is_at(token);
        if found {
            self.advance();
        }
        found
    }

    pub fn expect(&mut self, token: Token, wanted: &str) -> Parse<&'a str> {
        if self.is_at(token) { Ok(self.advance()) } else { self.fail(self.unexpected(wanted)) }
    }

    /// Counts spans from the token before this one, which names an item.
    pub fn begin_item(&mut self, key: Name) {
        self.item = (key, self.next - 1);
        self.origins.entry(key).or_insert(self.next - 1);
    }

    /// The span, for the IR, from a token up to this one.
    pub fn span_from(&self, first: usize) -> Span {
        let (item, origin) = self.item;
        Span { item, first: (first - origin) as u32, last: (self.next - 1 - origin) as u32 }
    }

    /// The span, for an error, of a run of tokens.
    pub fn tokens(&self, first: usize, last: usize) -> Span {
        Span { item: whole_file(), first: first as u32, last: last as u32 }
    }

    pub fn here(&self) -> Span {
        self.tokens(self.next, self.next)
    }

    /// Keeps an error, unless it is where the last one was.
    pub fn report(&mut self, error: Diagnostic) {
        if self.errors.last().is_none_or(|last| last.labels[0].span != error.labels[0].span) {
            self.errors.push(error);
        }
    }

    pub fn fail<T>(&mut self, error: Diagnostic) -> Parse<T> {
        self.report(error);
        Err(Failed)
    }

    /// The error for this token, where something else was wanted.
    pub fn unexpected(&self, wanted: &str) -> Diagnostic {
        let (text, here) = (self.text(), self.here());
        let plain = |message: String| Diagnostic::new(message).at(here, "");
        match (self.peek(0), text.chars().next().unwrap_or_default()) {
            (Token::End, _) => plain(format!("expected {wanted}, but the spec ends")),
            (Token::Unclosed, '"') => {
                plain("this string has no end on its line".into()).help("end it with `\"`")
            }
            (Token::Unclosed, '/') => plain("this comment has no end".into()).help("end it with `*/`"),
            (Token::Unclosed, _) => plain("this code has no end".into()).help("end it with `}}`"),
            (Token::Stray, '“' | '”' | '„' | '‘' | '’' | '«' | '»') => {
                plain(format!("`{text}` is a curly quote")).help("strings go between straight quotes: `\"`")
            }
            (Token::Stray, '\'') => plain("a string cannot be in single quotes".into()).help("use `\"`"),
            (Token::Stray, '#') => plain("`#` does not start a comment".into()).help("use `//`"),
            (Token::Stray, '\0') => {
                plain("the text has a zero byte, as UTF-16 does".into()).help("save it as UTF-8")
            }
            (Token::Stray, stray) => {
                let error = plain(format!(
                    "unexpected character `{}` (U+{:04X})",
                    stray.escape_debug(),
                    u32::from(stray)
                ));
                match stray {
                    '−' | '–' | '—' => error.help("use `-`"),
                    _ if stray.is_alphabetic() => error.help("a name starts with an ASCII letter or `_`"),
                    _ => error,
                }
            }
            _ if let Some(help) = self.foreign_syntax() => {
                plain(format!("expected {wanted}, found `{text}`")).help(help)
            }
            (Token::Code, _) => plain(format!("expected {wanted}, found code in `{{{{ }}}}`")),
            (Token::Quoted, _) => plain(format!("expected {wanted}, found a string")),
            _ => plain(format!("expected {wanted}, found `{text}`")),
        }
    }

    /// What to write, if this token is where another language's syntax stopped making sense.
    fn foreign_syntax(&self) -> Option<&'static str> {
        let before = self.next.checked_sub(1).map_or("", |at| self.lexemes[at].text);
        super::foreign::at_syntax_error(before, self.text())
    }

    /// A name. A keyword is reported and then taken as one, if what follows shows that it was meant so.
    pub fn name(&mut self, wanted: &str) -> Parse<Name> {
        if !self.is_at_keyword_as_name() {
            return self.expect(Token::Word, wanted).map(Name::new);
        }
        let error = Diagnostic::new(format!("`{}` is a keyword, so it cannot be a name", self.text()));
        self.report(error.at(self.here(), "").help(format!("choose another, such as `{}_`", self.text())));
        Ok(Name::new(self.advance()))
    }

    fn is_at_keyword_as_name(&self) -> bool {
        self.peek(0).is_keyword() && !self.is_at_item()
    }

    /// Whether a declaration starts here, rather than a name that is spelled like its keyword.
    pub fn is_at_item(&self) -> bool {
        let named = self.peek(1) == Token::Word || self.peek(1).is_keyword();
        let is_invariant = self.is_at(Token::Reserved(Reserved::Invariant));
        self.peek(0).starts_item() && (named || (is_invariant && self.peek(1).starts_expression()))
            || self.is_at_const()
    }

    pub fn is_at_const(&self) -> bool {
        self.is_word(0, "const")
            && self.peek(1) == Token::Word
            && matches!(self.peek(2), Token::Equals | Token::Colon)
            && self.previous() != Token::Reserved(Reserved::Sorted)
    }

    /// Reports a missing `;`, and reads on if that is all that seems wrong.
    pub fn semicolon(&mut self) -> Parse<()> {
        let token = self.peek(0);
        if self.eat(Token::Semicolon) {
            return Ok(());
        }
        if !(token.starts_operand()
            || token.is_keyword()
            || matches!(token, Token::CloseCurly | Token::End | Token::Code))
        {
            return self.fail(self.unexpected("`;`"));
        }
        self.report(
            Diagnostic::new("missing `;`")
                .at(self.tokens(self.next - 1, self.next - 1), "add `;` after this"),
        );
        Ok(())
    }

    /// Elements between commas, up to a closing bracket.
    pub fn list<T>(
        &mut self,
        closer: Token,
        mut element: impl FnMut(&mut Self) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let (opener, mut elements) = (self.next - 1, Vec::new());
        while !self.eat(closer) {
            elements.push(element(self)?);
            if !self.is_at(closer) && !self.eat(Token::Comma) {
                return self.fail(self.unclosed(opener, "`,` or "));
            }
        }
        Ok(elements)
    }

    /// A list whose elements each start with a name of their own.
    pub fn named_list<T>(
        &mut self,
        closer: Token,
        what: &str,
        mut rest: impl FnMut(&mut Self, Name) -> Parse<T>,
    ) -> Parse<Vec<T>> {
        let mut seen = FxHashMap::default();
        self.list(closer, |parser| {
            let name = parser.name(&format!("the name of a {what}"))?;
            if let Some(first) = seen.insert(name, parser.next - 1) {
                parser.report_repeat(&format!("the {what} `{name}`"), first);
            }
            rest(parser, name)
        })
    }

    /// Reports that the name just read was also at the token `first`.
    pub fn report_repeat(&mut self, what: &str, first: usize) {
        let error = Diagnostic::new(format!("{what} is declared twice"))
            .at(self.tokens(self.next - 1, self.next - 1), "")
            .at(self.tokens(first, first), "first here");
        self.report(error.help("rename or remove one of them"));
    }

    /// Moves past the bracket that closes the token `opener`.
    pub fn close(&mut self, closer: Token, opener: usize) -> Parse<()> {
        if self.eat(closer) { Ok(()) } else { self.fail(self.unclosed(opener, "")) }
    }

    fn unclosed(&self, opener: usize, alternative: &str) -> Diagnostic {
        let closer = match self.lexemes[opener].token {
            Token::OpenRound => ')',
            Token::OpenSquare => ']',
            Token::Less => '>',
            _ => '}',
        };
        self.unexpected(&format!("{alternative}`{closer}`")).at(self.tokens(opener, opener), "opened here")
    }

    /// Runs a rule one level deeper.
    pub fn nested<T>(&mut self, rule: impl FnOnce(&mut Self) -> Parse<T>) -> Parse<T> {
        let is_too_long = self.next - self.item.1 > DECLARATION_TOKENS;
        if is_too_long || self.depth == NESTING {
            let message = match is_too_long {
                true => format!("this declaration has over {DECLARATION_TOKENS} tokens"),
                false => format!("this nests over {NESTING} levels deep"),
            };
            self.report(Diagnostic::new(message).at(self.here(), ""));
            self.skip_to_item();
            return Err(Failed);
        }
        self.depth += 1;
        let result = with_stack(|| rule(self));
        self.depth -= 1;
        result
    }

    pub fn is_at_end_of_item(&self) -> bool {
        self.is_at_item() || matches!(self.peek(0), Token::End | Token::Code)
    }

    pub fn skip_to_item(&mut self) {
        while !self.is_at_end_of_item() {
            self.advance();
        }
    }
}

fn whole_file() -> Name {
    Name::new(".")
}
