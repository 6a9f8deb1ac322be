//! Reads S-expressions into the source language. A span counts bytes from the start of the file.

use std::collections::HashMap;
use std::ops::Range;

use logos::Logos;
use passmill_framework::{Diagnostic, List, Name, Span};

use crate::languages::source::{self, Expr, Item};
use crate::languages::{ARGUMENTS, Cond, Op};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Each built-in form, as a message shows it.
const FORMS: [(&str, &str); 17] = [
    ("define", "(define (NAME PARAMETER ...) BODY)"),
    ("let", "(let ([NAME VALUE]) BODY)"),
    ("if", "(if TEST THEN ELSE)"),
    ("begin", "(begin EFFECT ... VALUE)"),
    ("set!", "(set! NAME VALUE)"),
    ("while", "(while TEST BODY)"),
    ("+", "(+ A B)"),
    ("-", "(- A B)` or `(- A)"),
    ("*", "(* A B)"),
    ("<", "(< A B)"),
    ("<=", "(<= A B)"),
    (">", "(> A B)"),
    (">=", "(>= A B)"),
    ("eq?", "(eq? A B)"),
    ("and", "(and A B)"),
    ("or", "(or A B)"),
    ("not", "(not A)"),
];

#[derive(Logos)]
#[logos(skip r"[\s\u{feff}]+")]
#[logos(skip(r";[^\n]*", allow_greedy = true))]
enum Token {
    #[token("(", |_| ')')]
    #[token("[", |_| ']')]
    Open(char),
    #[regex(r"[)\]]")]
    Close,
    #[regex(r#"[^\s\u{feff}()\[\]{};"'`,]+"#)]
    Word,
}

/// A word, or a list if it has `items`.
struct Sexp<'a> {
    word: &'a str,
    items: Option<Vec<Sexp<'a>>>,
    span: Span,
}

/// The derived one would recurse as deep as the program nests.
impl Drop for Sexp<'_> {
    fn drop(&mut self) {
        crate::stack::with_stack(|| self.items = None);
    }
}

fn span(bytes: Range<usize>) -> Span {
    Span { item: "file".into(), first: bytes.start as u32, last: bytes.end as u32 }
}

fn fault<T>(span: Span, message: impl Into<String>) -> Result<T> {
    Err(Diagnostic::new(message).at(span, ""))
}

pub fn parse(text: &str) -> Result<List<Item>> {
    let mut defined = HashMap::new();
    let program = read(text)?.iter().map(|sexp| sexp.item(&mut defined)).collect::<Result<_>>()?;
    match defined.contains_key(&Name::new("main")) {
        true => Ok(program),
        false => fault(span(0..0), "there is no function `main`"),
    }
}

fn read(text: &str) -> Result<Vec<Sexp<'_>>> {
    let (mut items, mut open) = (Vec::new(), Vec::new());
    for (token, bytes) in Token::lexer(text).spanned() {
        let (word, here) = (&text[bytes.clone()], span(bytes));
        match token {
            Ok(Token::Word) => items.push(Sexp { word, items: None, span: here }),
            Ok(Token::Open(closer)) => open.push((closer, here, std::mem::take(&mut items))),
            Ok(Token::Close) => match open.pop() {
                Some((closer, start, outer)) if word.starts_with(closer) => {
                    let inner = Some(std::mem::replace(&mut items, outer));
                    items.push(Sexp { word: "", items: inner, span: Span { last: here.last, ..start } });
                }
                Some((closer, start, _)) => {
                    return fault(here, format!("expected `{closer}`"))
                        .map_err(|it| it.at(start, "to close this"));
                }
                None => return fault(here, format!("this `{word}` closes nothing")),
            },
            Err(()) => return fault(here, format!("unexpected `{word}`")),
        }
    }
    open.pop().map_or(Ok(items), |(closer, start, _)| fault(start, format!("no `{closer}` closes this")))
}

impl Sexp<'_> {
    fn items(&self) -> &[Self] {
        self.items.as_deref().unwrap_or_default()
    }

    fn is_number(&self) -> bool {
        let digits = self.word.strip_prefix(['+', '-']).unwrap_or(self.word);
        !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn name(&self) -> Result<Name> {
        match self.items.is_some() || self.is_number() || self.word.starts_with('#') {
            true => fault(self.span, "expected a name"),
            false => Ok(self.word.into()),
        }
    }

    /// A name that is not yet among `declared`.
    fn declare(&self, declared: &mut HashMap<Name, Span>) -> Result<Name> {
        match declared.insert(self.name()?, self.span) {
            Some(first) => fault(self.span, format!("`{}` is defined twice", self.word))
                .map_err(|it| it.at(first, "first here")),
            None => self.name(),
        }
    }

    fn item(&self, defined: &mut HashMap<Name, Span>) -> Result<Item> {
        let malformed = || fault(self.span, format!("expected `{}`", FORMS[0].1));
        let [Sexp { word: "define", .. }, head, body] = self.items() else { return malformed() };
        let [name, params @ ..] = head.items() else { return malformed() };
        if FORMS.iter().any(|(keyword, _)| *keyword == name.word) {
            return fault(name.span, format!("`{}` is built in", name.word));
        }
        if let ("main", [first, ..]) = (name.word, params) {
            return fault(first.span, "`main` takes no parameters");
        }
        if let Some(extra) = params.get(ARGUMENTS.len()) {
            return fault(extra.span, "a function takes at most six parameters");
        }
        let mut declared = HashMap::new();
        let params = params.iter().map(|param| param.declare(&mut declared)).collect::<Result<Vec<_>>>()?;
        Ok(source::define(name.declare(defined)?, params, source::at(self.span, body.expr()?)))
    }

    fn expr(&self) -> Result<Expr> {
        let bare = match (self.word, self.items.as_deref()) {
            (_, Some([])) => return fault(self.span, "expected an expression, but the list is empty"),
            (_, Some([head, operands @ ..])) => crate::stack::with_stack(|| self.form(head, operands))?,
            ("#t" | "#f", _) => source::bool(self.word == "#t"),
            _ if self.is_number() => {
                source::int(self.word.parse().or_else(|_| fault(self.span, "this does not fit in 64 bits"))?)
            }
            _ => source::var(self.name()?),
        };
        Ok(source::at(self.span, bare))
    }

    fn form(&self, head: &Sexp, operands: &[Sexp]) -> Result<Expr> {
        let all = |sexps: &[Sexp]| sexps.iter().map(Sexp::expr).collect::<Result<Vec<_>>>();
        let usage = FORMS.iter().find(|(keyword, _)| *keyword == head.word);
        let Some((_, usage)) = usage else { return Ok(source::call(head.name()?, all(operands)?)) };
        let malformed = || fault(self.span, format!("expected `{usage}`"));
        Ok(match (head.word, operands) {
            ("define", _) => return fault(self.span, "a function is defined only at the top level"),
            ("let", [bindings, body]) => {
                let [binding] = bindings.items() else { return malformed() };
                let [name, value] = binding.items() else { return malformed() };
                source::let_(name.name()?, value.expr()?, body.expr()?)
            }
            ("if", [test, yes, no]) => source::if_(test.expr()?, yes.expr()?, no.expr()?),
            ("begin", [effects @ .., last]) => source::begin(all(effects)?, last.expr()?),
            ("set!", [name, value]) => source::set(name.name()?, value.expr()?),
            ("while", [test, body]) => source::while_(test.expr()?, body.expr()?),
            ("-", [a]) => source::neg(a.expr()?),
            ("+", [a, b]) => source::arith(Op::Add, a.expr()?, b.expr()?),
            ("-", [a, b]) => source::arith(Op::Sub, a.expr()?, b.expr()?),
            ("*", [a, b]) => source::arith(Op::Mul, a.expr()?, b.expr()?),
            ("<", [a, b]) => source::compare(Cond::Lt, a.expr()?, b.expr()?),
            ("<=", [a, b]) => source::compare(Cond::Le, a.expr()?, b.expr()?),
            (">", [a, b]) => source::compare(Cond::Gt, a.expr()?, b.expr()?),
            (">=", [a, b]) => source::compare(Cond::Ge, a.expr()?, b.expr()?),
            ("eq?", [a, b]) => source::compare(Cond::Eq, a.expr()?, b.expr()?),
            ("and", [a, b]) => source::and(a.expr()?, b.expr()?),
            ("or", [a, b]) => source::or(a.expr()?, b.expr()?),
            ("not", [a]) => source::not(a.expr()?),
            _ => return malformed(),
        })
    }
}
