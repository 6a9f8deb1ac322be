//! Text to tokens. It never fails: what is wrong becomes a token, which the parser reports.

use std::ops::Range;

use logos::{Lexer, Logos};
use passmill_ir::Keyword;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Logos)]
#[logos(skip r"[ \t\r\n\f\u{a0}\u{feff}]+")]
pub enum Token {
    #[regex("[a-zA-Z_][a-zA-Z0-9_]*", rest_of_word)]
    Word,
    #[regex("[0-9]+[lL]?")]
    Integer,
    /// A Float or a Double.
    #[regex(r"[0-9]+(\.[0-9]+)?([eE][+-]?[0-9]+)?[fF]")]
    #[regex(r"[0-9]+\.[0-9]+|[0-9]+(\.[0-9]+)?[eE][+-]?[0-9]+")]
    Decimal,
    #[token("\"", rest_of_string)]
    Quoted,
    #[token("{{", |lexer| through(lexer, "}}", Token::Code))]
    Code,
    #[token("//", rest_of_line)]
    #[token("/*", |lexer| through(lexer, "*/", Token::Comment))]
    Comment,

    #[token("=")]
    Equals,
    #[token("+=")]
    #[token("-=")]
    #[token("*=")]
    #[token("/=")]
    Update,
    #[token("=>")]
    FatArrow,
    #[token("==")]
    Same,
    #[token("!=")]
    Differs,
    #[token("<")]
    Less,
    #[token("<=")]
    AtMost,
    #[token(">")]
    Greater,
    #[token(">=")]
    AtLeast,
    #[token("+")]
    Plus,
    #[token("-")]
    Minus,
    #[token("*")]
    Star,
    #[token("/")]
    Slash,
    #[token("%")]
    Percent,
    #[token("?")]
    Question,
    #[token("??")]
    OrElse,
    #[token(":")]
    Colon,
    #[token(";")]
    Semicolon,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    #[token("|")]
    Bar,
    #[token("<-")]
    From,
    #[token("->")]
    Arrow,
    #[token("(")]
    OpenRound,
    #[token(")")]
    CloseRound,
    #[token("[")]
    OpenSquare,
    #[token("]")]
    CloseSquare,
    #[token("{")]
    OpenCurly,
    #[token("}")]
    CloseCurly,

    // Other languages' spellings, which get a message of their own.
    #[token("&&")]
    Ampersands,
    #[token("||")]
    Bars,
    #[token("!")]
    Bang,

    Reserved(Reserved),
    Prefix(Keyword),
    /// The opening of a string, comment or code that has no end.
    Unclosed,
    Stray,
    End,
}

/// The keywords that are not a [`Keyword`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reserved {
    Type,
    HandleType,
    Extern,
    State,
    Invariant,
    Private,
    Query,
    Op,
    Enum,
    Native,
    Assume,
    If,
    Else,
    Let,
    In,
    And,
    Or,
    Not,
    True,
    False,
    ArgMin,
    ArgMax,
    Sorted,
}

/// Every keyword, and its token.
pub const KEYWORDS: [(&str, Token); 35] = {
    use self::Reserved::*;
    use Keyword::*;
    use Token::{Prefix as P, Reserved as R};
    [
        ("type", R(Type)),
        ("handletype", R(HandleType)),
        ("extern", R(Extern)),
        ("state", R(State)),
        ("invariant", R(Invariant)),
        ("private", R(Private)),
        ("query", R(Query)),
        ("op", R(Op)),
        ("enum", R(Enum)),
        ("Native", R(Native)),
        ("assume", R(Assume)),
        ("if", R(If)),
        ("else", R(Else)),
        ("let", R(Let)),
        ("in", R(In)),
        ("and", R(And)),
        ("or", R(Or)),
        ("not", R(Not)),
        ("true", R(True)),
        ("false", R(False)),
        ("argmin", R(ArgMin)),
        ("argmax", R(ArgMax)),
        ("sorted", R(Sorted)),
        ("sum", P(Sum)),
        ("len", P(Len)),
        ("empty", P(Empty)),
        ("exists", P(Exists)),
        ("all", P(All)),
        ("any", P(Any)),
        ("distinct", P(Distinct)),
        ("unique", P(Unique)),
        ("the", P(The)),
        ("min", P(Min)),
        ("max", P(Max)),
        ("reversed", P(Reversed)),
    ]
};

/// The words that mean something only where a name could not stand.
pub const SOFT_KEYWORDS: [&str; 12] = [
    "break", "const", "continue", "cost", "desc", "for", "group", "none", "reach", "return", "while", "with",
];

impl Token {
    pub fn is_keyword(self) -> bool {
        matches!(self, Token::Reserved(_) | Token::Prefix(_))
    }

    pub fn starts_item(self) -> bool {
        use Reserved::*;
        matches!(self, Token::Reserved(Type | HandleType | Extern | State | Invariant | Private | Query | Op))
    }

    pub fn starts_operand(self) -> bool {
        use self::Reserved::*;
        use Token::*;
        matches!(
            self,
            Word | Integer
                | Decimal
                | Quoted
                | Prefix(_)
                | Reserved(Let | Not | True | False | ArgMin | ArgMax | Sorted)
        ) || self.nesting() > 0
    }

    pub fn starts_expression(self) -> bool {
        self.starts_operand() || matches!(self, Token::Minus | Token::Bang)
    }

    pub fn ends_operand(self) -> bool {
        use self::Reserved::*;
        use Token::*;
        matches!(self, Word | Integer | Decimal | Quoted | Reserved(True | False)) || self.nesting() < 0
    }

    /// 1 for an opening bracket, and -1 for a closing one.
    pub fn nesting(self) -> i32 {
        match self {
            Token::OpenRound | Token::OpenSquare | Token::OpenCurly => 1,
            Token::CloseRound | Token::CloseSquare | Token::CloseCurly => -1,
            _ => 0,
        }
    }
}

/// A token in its text.
#[derive(Clone)]
pub struct Lexeme<'a> {
    pub token: Token,
    pub text: &'a str,
    pub bytes: Range<usize>,
    /// The last doc comment between this token and the one before.
    pub doc: Option<&'a str>,
}

/// The tokens of a text, without comments. The last is `End`.
pub fn lex(source: &str) -> Vec<Lexeme<'_>> {
    let (mut lexemes, mut doc) = (Vec::<Lexeme>::new(), None);
    for (token, bytes) in Token::lexer(source).spanned() {
        let text = &source[bytes.clone()];
        match token.unwrap_or(Token::Stray) {
            Token::Comment => doc = text.strip_prefix("/**").and_then(|rest| rest.strip_suffix("*/")).or(doc),
            // In `t.0.1`, two fields.
            Token::Decimal
                if lexemes.last().is_some_and(|last| last.token == Token::Dot)
                    && let Some(dot) = text.find('.').map(|dot| bytes.start + dot) =>
            {
                let parts = [
                    (Token::Integer, bytes.start..dot),
                    (Token::Dot, dot..dot + 1),
                    (Token::Integer, dot + 1..bytes.end),
                ];
                lexemes.extend(parts.map(|(token, bytes)| Lexeme {
                    token,
                    text: &source[bytes.clone()],
                    bytes,
                    doc: None,
                }));
            }
            token => lexemes.push(Lexeme { token, text, bytes, doc: doc.take() }),
        }
    }
    let end = lexemes.last().map_or(0, |last| last.bytes.end);
    lexemes.push(Lexeme { token: Token::End, text: "", bytes: end..end, doc: None });
    lexemes
}

fn bump_until(lexer: &mut Lexer<Token>, ends: impl FnMut(char) -> bool) {
    lexer.bump(lexer.remainder().find(ends).unwrap_or(lexer.remainder().len()));
}

fn rest_of_word(lexer: &mut Lexer<Token>) -> Token {
    bump_until(lexer, |next| !next.is_alphanumeric() && next != '_');
    let text = lexer.slice();
    let is_it = |word: &str| word.as_bytes().first() == text.as_bytes().first() && word == text;
    KEYWORDS.iter().find(|(word, _)| is_it(word)).map_or(Token::Word, |(_, token)| *token)
}

fn rest_of_line(lexer: &mut Lexer<Token>) {
    bump_until(lexer, |next| next == '\n' || next == '\r');
}

fn rest_of_string(lexer: &mut Lexer<Token>) -> Token {
    let mut escaped = false;
    bump_until(lexer, |next| {
        let ends = next == '\n' || (next == '"' && !escaped);
        escaped = next == '\\' && !escaped;
        ends
    });
    if lexer.remainder().starts_with('"') { through(lexer, "\"", Token::Quoted) } else { Token::Unclosed }
}

fn through(lexer: &mut Lexer<Token>, closer: &str, token: Token) -> Token {
    let end = lexer.remainder().find(closer).map(|at| at + closer.len());
    lexer.bump(end.unwrap_or(lexer.remainder().len()));
    end.map_or(Token::Unclosed, |_| token)
}
