//! From text to `Sugar`. A span here is a range of bytes.

use std::ops::Range;

use logos::Logos;
use passmill_framework::{Diagnostic, List, Name, Span};
use passmill_ir::BinOp;

use crate::languages::sugar::*;

#[derive(Logos, Clone, Copy, PartialEq)]
#[logos(skip(r"\s+|#[^\n]*", allow_greedy = true))]
enum Token {
    #[regex("[0-9]+")]
    Number,
    #[regex("[a-z][a-zA-Z0-9_]*")]
    Word,
    #[regex("def|let|in|if|then|else|fn|not|and|or|true|false", priority = 10)]
    #[regex(r"->|[=!<>]=|[-+*/%<>=(),]")]
    Mark,
}

/// From loosest to tightest.
const OPERATORS: [&[(&str, BinOp)]; 5] = [
    &[("or", BinOp::Or)],
    &[("and", BinOp::And)],
    &[
        ("==", BinOp::Eq),
        ("!=", BinOp::Ne),
        ("<", BinOp::Lt),
        ("<=", BinOp::Le),
        (">", BinOp::Gt),
        (">=", BinOp::Ge),
    ],
    &[("+", BinOp::Add), ("-", BinOp::Sub)],
    &[("*", BinOp::Mul), ("/", BinOp::Div), ("%", BinOp::Rem)],
];
const DEEPEST: usize = 1000;

type Parsed<T> = Result<T, Diagnostic>;

pub fn parse(text: &str) -> Parsed<List<Item>> {
    let tokens = Token::lexer(text).spanned().map(|(token, span)| (token.ok(), span));
    let mut parser =
        Parser { text, tokens: tokens.chain([(None, text.len()..text.len())]).collect(), at: 0, depth: 0 };
    let mut items = Vec::new();
    while parser.at + 1 < parser.tokens.len() {
        let keyword = parser.at;
        parser.expect("def")?;
        let (name, value) = parser.binding()?;
        items.push(def(name, at(parser.span(keyword, parser.at - 1), value)));
    }
    Ok(items.into_iter().collect())
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Option<Token>, Range<usize>)>,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> (Option<Token>, &'a str) {
        let (token, span) = &self.tokens[self.at];
        (*token, &self.text[span.clone()])
    }

    fn span(&self, first: usize, last: usize) -> Span {
        Span {
            item: "file".into(),
            first: self.tokens[first].1.start as u32,
            last: self.tokens[last].1.end as u32,
        }
    }

    fn refuse<T>(&self, wanted: &str) -> Parsed<T> {
        Err(Diagnostic::new(format!("expected {wanted}")).at(self.span(self.at, self.at), ""))
    }

    fn eat(&mut self, mark: &str) -> bool {
        let found = self.peek() == (Some(Token::Mark), mark);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, mark: &str) -> Parsed<()> {
        if self.eat(mark) { Ok(()) } else { self.refuse(&format!("`{mark}`")) }
    }

    fn name(&mut self) -> Parsed<Name> {
        let (Some(Token::Word), word) = self.peek() else { return self.refuse("a name") };
        self.at += 1;
        Ok(word.into())
    }

    /// `x y ARROW body`
    fn function(&mut self, arrow: &str) -> Parsed<Expr> {
        let params: Vec<Name> = std::iter::from_fn(|| self.name().ok()).collect();
        self.expect(arrow)?;
        Ok(fun(params, self.expr()?))
    }

    fn binding(&mut self) -> Parsed<(Name, Expr)> {
        Ok((self.name()?, self.function("=")?))
    }

    /// What is between commas, up to a closing bracket.
    fn several<T>(&mut self, one: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut all = vec![one(self)?];
        while self.eat(",") {
            all.push(one(self)?);
        }
        self.expect(")").map(|()| all)
    }

    fn after(&mut self, mark: &str) -> Parsed<Expr> {
        self.expect(mark).and_then(|()| self.expr())
    }

    fn expr(&mut self) -> Parsed<Expr> {
        self.operators(0)
    }

    fn operators(&mut self, level: usize) -> Parsed<Expr> {
        let Some(operators) = OPERATORS.get(level) else { return self.located(Self::prefixed) };
        let mut left = self.operators(level + 1)?;
        while let Some((_, op)) = operators.iter().find(|(mark, _)| self.eat(mark)) {
            left = prim(*op, left, self.operators(level + 1)?);
        }
        Ok(left)
    }

    fn located(&mut self, inside: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let first = self.at;
        self.depth += 1;
        let expr = if self.depth > DEEPEST { self.refuse("less nesting") } else { inside(self) }?;
        self.depth -= 1;
        Ok(at(self.span(first, self.at - 1), expr))
    }

    fn prefixed(&mut self) -> Parsed<Expr> {
        Ok(match ["fn", "if", "let", "not", "-"].into_iter().find(|mark| self.eat(mark)) {
            Some("fn") => self.function("->")?,
            Some("if") => if_(self.expr()?, self.after("then")?, self.after("else")?),
            Some("let") if self.eat("(") => {
                unpack(self.several(Self::name)?, self.after("=")?, self.after("in")?)
            }
            Some("let") => {
                self.binding().and_then(|(name, value)| Ok(let_(name, value, self.after("in")?)))?
            }
            Some("not") => not(self.located(Self::prefixed)?),
            Some(_) => neg(self.located(Self::prefixed)?),
            None => {
                let mut applied = self.located(Self::atom)?;
                while matches!(
                    self.peek(),
                    (Some(Token::Number | Token::Word), _) | (_, "(" | "true" | "false")
                ) {
                    applied = call(applied, self.located(Self::atom)?);
                }
                applied
            }
        })
    }

    fn atom(&mut self) -> Parsed<Expr> {
        let atom = match self.peek() {
            (Some(Token::Word), word) => var(word.into()),
            (Some(Token::Number), digits) => {
                num(digits.parse().or_else(|_| self.refuse("a number of 32 bits"))?)
            }
            (_, word @ ("true" | "false")) => truth(word == "true"),
            _ if self.eat("(") => {
                return self
                    .several(Self::expr)
                    .map(|parts| if let [only] = parts[..] { only } else { tuple(parts) });
            }
            _ => return self.refuse("an expression"),
        };
        self.at += 1;
        Ok(atom)
    }
}
