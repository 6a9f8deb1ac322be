//! What makes and walks collections: literals, comprehensions, and the words that take a function of each element.

use passmill_framework::{Diagnostic, Name};
use passmill_ir::surface::*;

use super::cursor::{Parse, Parser};
use super::expressions::Level;
use super::lexer::{Reserved, Token};
use super::patterns::Pattern;

impl Parser<'_> {
    /// `[]`, `[a, b]` or `[e | x <- xs, condition]`, after the bracket.
    pub fn collection(&mut self) -> Parse<Expr> {
        let opener = self.next - 1;
        if self.eat(Token::CloseSquare) {
            return Ok(empty_literal());
        }
        let (head, mut clauses) = (self.expression()?, Vec::new());
        if self.is_word(0, "for") {
            return self.fail(self.unexpected("`|` or `]`").help("write `[e | x <- xs, condition]`"));
        }
        if self.eat(Token::Comma) {
            return self.rest_of_list(head, opener);
        }
        let mut goes_on = self.eat(Token::Bar);
        while goes_on && !self.is_at(Token::CloseSquare) {
            clauses.push(self.clause()?);
            goes_on = self.eat(Token::Comma);
        }
        if self.is_at(Token::Equals) {
            return self.fail(
                self.unexpected("`,` or `]`").help("to compare, write `==`; to name a value, `let y = e`"),
            );
        }
        self.close(Token::CloseSquare, opener)?;
        Ok(comprehension(clauses.into_iter().rfold(one(head), |rest, (pattern, expr)| match pattern {
            Some(pattern) => {
                let rest =
                    pattern.around(rest, |name, part, rest| for_(name, comprehension(one(part)), rest));
                for_(pattern.whole, expr, rest)
            }
            None => when(expr, rest),
        })))
    }

    fn rest_of_list(&mut self, first: Expr, opener: usize) -> Parse<Expr> {
        let mut elements = vec![first];
        while !self.is_at(Token::CloseSquare) {
            elements.push(self.expression()?);
            if self.is_at(Token::Bar) {
                return self
                    .fail(self.unexpected("`,` or `]`").help("put a tuple in brackets: `[(a, b) | ...]`"));
            }
            if !self.eat(Token::Comma) {
                break;
            }
        }
        self.close(Token::CloseSquare, opener)?;
        Ok(if elements.len() == 1 { comprehension(one(first)) } else { list_of(elements) })
    }

    /// A pattern and its source, or a condition. `let y = e` draws from `[e]`.
    fn clause(&mut self) -> Parse<(Option<Pattern>, Expr)> {
        let is_let = self.is_at(Token::Reserved(Reserved::Let)) && self.is_at_pattern(1, Token::Equals);
        if !is_let && !self.is_at_pattern(0, Token::From) {
            return Ok((None, self.expression()?));
        }
        self.next += usize::from(is_let);
        let pattern = self.pattern()?;
        self.advance();
        let (start, source) = (self.next, self.expression()?);
        Ok((
            Some(pattern),
            if is_let { at(self.span_from(start), comprehension(one(source))) } else { source },
        ))
    }

    /// Whether `{x -> ` starts so many tokens ahead.
    pub fn is_at_function(&self, ahead: usize) -> bool {
        self.peek(ahead) == Token::OpenCurly && self.is_at_pattern(ahead + 1, Token::Arrow)
    }

    /// `{x -> e}` or `{x = e}`, whose sign is given.
    pub fn binding(&mut self, sign: Token, spelled: &str) -> Parse<(Pattern, Expr)> {
        let opener = self.next;
        self.expect(Token::OpenCurly, &format!("`{{x {} ...}}`", spelled.trim_matches('`')))?;
        let pattern = self.pattern()?;
        self.expect(sign, spelled)?;
        let value = self.expression()?;
        self.close(Token::CloseCurly, opener).map(|()| (pattern, value))
    }

    /// `{x -> e}`
    pub fn function(&mut self) -> Parse<(Name, Expr)> {
        let (pattern, body) = self.binding(Token::Arrow, "`->`")?;
        Ok((pattern.whole, pattern.around(body, let_)))
    }

    /// What follows the word `sorted`.
    pub fn sorting(&mut self) -> Parse<Expr> {
        if self.is_at_function(0) {
            let (name, key) = self.function()?;
            return Ok(sorted_by(name, self.tighter_than(Level::Comparison)?, key));
        }
        let (keyword, ascending) = (self.next - 1, self.enclosed(true)?);
        if !self.peek(0).starts_expression() || self.is_at_end_of_item() {
            let error = Diagnostic::new("`sorted` takes a key or a direction, and then a collection");
            let written = self.spelled_from(keyword + 1);
            let xs = if written.len() > 40 { "xs" } else { &written };
            let help = format!("write `sorted {{x -> x}} {xs}`, with `desc x` for the greatest first");
            return self.fail(error.at(self.tokens(keyword, keyword), "").help(help));
        }
        Ok(sorted(ascending, self.tighter_than(Level::Comparison)?))
    }

    /// Whether this is `desc` at the start of a key, or of a part of a tuple.
    pub fn is_at_descending(&self) -> bool {
        let has_operand = match self.peek(1) {
            Token::OpenRound => !self.declares_desc,
            Token::OpenSquare => false,
            token => {
                token.starts_operand() && token != Token::Reserved(Reserved::Not) || self.is_at_negation(1)
            }
        };
        self.is_word(0, "desc")
            && matches!(self.previous(), Token::Arrow | Token::OpenRound | Token::Comma)
            && has_operand
    }

    fn is_at_negation(&self, ahead: usize) -> bool {
        self.peek(ahead) == Token::Reserved(Reserved::Not)
            && self.peek(ahead + 1) != Token::Reserved(Reserved::In)
    }
}
