//! Infix operators, by precedence climbing.

use passmill_framework::Diagnostic;
use passmill_ir::BinOp;
use passmill_ir::surface::*;

use super::cursor::{Parse, Parser};
use super::lexer::{Reserved, Token};
use super::text;

/// From loosest to tightest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    Choice,
    Implication,
    Logic,
    Comparison,
    OrElse,
    Sum,
    Product,
    Membership,
}

#[derive(Clone, Copy, PartialEq)]
enum Infix {
    Plain(BinOp),
    Then,
    In,
    NotIn,
    OrElse,
}

fn infix(token: Token, next: Token) -> Option<(Level, Infix)> {
    use BinOp::*;
    use Infix::Plain;
    Some(match token {
        Token::FatArrow => (Level::Implication, Infix::Then),
        Token::Reserved(Reserved::And) | Token::Ampersands => (Level::Logic, Plain(And)),
        Token::Reserved(Reserved::Or) | Token::Bars => (Level::Logic, Plain(Or)),
        Token::Same => (Level::Comparison, Plain(Eq)),
        Token::Differs => (Level::Comparison, Plain(Ne)),
        Token::Less | Token::From => (Level::Comparison, Plain(Lt)),
        Token::AtMost => (Level::Comparison, Plain(Le)),
        Token::Greater => (Level::Comparison, Plain(Gt)),
        Token::AtLeast => (Level::Comparison, Plain(Ge)),
        Token::Plus => (Level::Sum, Plain(Add)),
        Token::Minus => (Level::Sum, Plain(Sub)),
        Token::Star => (Level::Product, Plain(Mul)),
        Token::Slash => (Level::Product, Plain(Div)),
        Token::Percent => (Level::Product, Plain(Rem)),
        Token::Reserved(Reserved::In) => (Level::Membership, Infix::In),
        Token::Reserved(Reserved::Not) if next == Token::Reserved(Reserved::In) => {
            (Level::Membership, Infix::NotIn)
        }
        Token::OrElse => (Level::OrElse, Infix::OrElse),
        _ => return None,
    })
}

impl Parser<'_> {
    pub fn expression(&mut self) -> Parse<Expr> {
        self.enclosed(false)
    }

    /// A whole expression, which another operand may follow at once.
    pub fn enclosed(&mut self, before_operand: bool) -> Parse<Expr> {
        let outer = std::mem::replace(&mut self.before_operand, before_operand);
        let expr = self.choice();
        self.before_operand = outer;
        expr
    }

    fn choice(&mut self) -> Parse<Expr> {
        let (start, test) = (self.next, self.tighter_than(Level::Choice)?);
        if !self.eat(Token::Question) {
            return Ok(test);
        }
        let yes = self.nested(Self::expression)?;
        self.expect(Token::Colon, "`:` and the other choice")?;
        let no = self.nested(Self::choice)?;
        Ok(at(self.span_from(start), cond(test, yes, no)))
    }

    pub fn tighter_than(&mut self, floor: Level) -> Parse<Expr> {
        let (start, mut left) = (self.next, self.operand()?);
        let mut previous = None;
        while let Some((level, operator)) =
            infix(self.peek(0), self.peek(1)).filter(|(level, _)| *level > floor)
        {
            let position = self.next;
            self.check_spelling();
            self.advance();
            self.next += usize::from(operator == Infix::NotIn);
            let right = match operator {
                Infix::OrElse => self.nested(|parser| parser.tighter_than(Level::Comparison))?,
                _ => self.tighter_than(level)?,
            };
            if let Some((earlier, first)) = previous.replace((operator, position))
                && matches!(
                    (earlier, operator),
                    (Infix::Then, Infix::Then) | (Infix::Plain(BinOp::Or), Infix::Plain(BinOp::And))
                )
            {
                self.report_ambiguity(start, first, position);
            }
            let joined = match operator {
                Infix::Plain(op) => binary(op, left, right),
                Infix::Then => implies(left, right),
                Infix::In => member(left, right),
                Infix::NotIn => not(at(self.span_from(start), member(left, right))),
                Infix::OrElse => or_else(left, right),
            };
            left = at(self.span_from(start), joined);
        }
        Ok(left)
    }

    /// Reports an operator of another language, which is then read as it was meant.
    pub fn check_spelling(&mut self) {
        let (message, help) = match self.peek(0) {
            Token::Ampersands => ("`&&` is not an operator", "write `and`"),
            Token::Bars => ("`||` is not an operator", "write `or`"),
            Token::Bang => ("`!` is not an operator", "write `not`"),
            Token::From => (
                "`<-` only follows a name in a comprehension",
                "to compare with a negative number, write `< -`",
            ),
            _ => return,
        };
        self.report(Diagnostic::new(message).at(self.here(), "").help(help));
    }

    /// Refuses `a or b and c` and `a => b => c`, which Cozy reads as few authors mean.
    fn report_ambiguity(&mut self, start: usize, first: usize, second: usize) {
        let (one, two) = (self.lexemes[first].text, self.lexemes[second].text);
        let [a, b, c] = [(start..first, "a"), (first + 1..second, "b"), (second + 1..self.next, "c")].map(
            |(tokens, stand_in)| {
                if tokens.len() > 20 { stand_in.into() } else { text::spell(&self.lexemes[tokens]) }
            },
        );
        let error = Diagnostic::new(format!("`{two}` after `{one}` needs brackets"))
            .at(self.tokens(second, second), "")
            .at(self.tokens(first, first), "")
            .help(format!(
                "write `{a} {one} ({b} {two} {c})`, or `({a} {one} {b}) {two} {c}` as Cozy reads it"
            ));
        self.report(error);
    }

    pub fn spelled_from(&self, start: usize) -> String {
        text::spell(&self.lexemes[start..self.next])
    }
}
