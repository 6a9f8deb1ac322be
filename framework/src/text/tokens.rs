//! The tokens of a program's text.

use std::ops::Range;

use logos::Logos;

/// The first word of a program's text.
pub(super) const MAGIC: &str = "passmill-ir";

/// The version of the format, which is the second.
pub const VERSION: u32 = 1;

/// Why a text is not a program.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct ParseError {
    /// The bytes at fault.
    pub span: Range<usize>,
    /// What is wrong with them.
    pub message: String,
}

impl ParseError {
    pub(super) fn new(span: Range<usize>, message: impl Into<String>) -> ParseError {
        ParseError { span, message: message.into() }
    }
}

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
enum Class {
    #[regex(r"[(\[]")]
    Open,
    #[regex(r"[)\]]")]
    Close,
    #[regex(r#"([^\s\u{feff}()\[\];"]|"([^"\\\n]|\\.)*")+"#)]
    Word,
}

#[derive(Clone)]
pub(super) struct Token<'a> {
    pub text: &'a str,
    pub span: Range<usize>,
    /// The position of the first token after this word, or after the bracket that closes this one.
    pub next: usize,
}

/// The tokens, whose brackets are known to match, and then an empty one.
pub(super) fn tokenize(text: &str) -> Result<Vec<Token<'_>>, ParseError> {
    let (mut tokens, mut open): (Vec<Token>, Vec<usize>) = (Vec::new(), Vec::new());
    for (class, span) in Class::lexer(text).spanned() {
        let class =
            class.map_err(|()| ParseError::new(span.start..span.start, "this string does not end"))?;
        let token = Token { text: &text[span.clone()], span, next: tokens.len() + 1 };
        match class {
            Class::Open => open.push(tokens.len()),
            Class::Close => match open.pop().map(|at| &mut tokens[at]) {
                Some(opener) if (opener.text == "(") == (token.text == ")") => opener.next = token.next,
                _ => {
                    return Err(ParseError::new(token.span, format!("this `{}` closes nothing", token.text)));
                }
            },
            Class::Word => {}
        }
        tokens.push(token);
    }
    if let Some(opener) = open.last().map(|&at| &tokens[at]) {
        return Err(ParseError::new(opener.span.clone(), format!("this `{}` is not closed", opener.text)));
    }
    tokens.push(Token { text: "", span: text.len()..text.len(), next: tokens.len() });
    Ok(tokens)
}
