//! What infix operators join: prefix keywords, literals, brackets, and the fields and indexes after them.

use passmill_framework::{Diagnostic, Name, Text};
use passmill_ir::End;
use passmill_ir::surface::*;

use super::cursor::{Parse, Parser};
use super::expressions::Level;
use super::lexer::{Reserved, Token};
use super::text;

impl Parser<'_> {
    pub fn operand(&mut self) -> Parse<Expr> {
        self.nested(|parser| {
            let start = parser.next;
            match parser.prefixed()? {
                Some(expr) => Ok(at(parser.span_from(start), expr)),
                None => parser.postfixed(false),
            }
        })
    }

    fn prefixed(&mut self) -> Parse<Option<Expr>> {
        use Reserved::*;
        let (token, following) = (self.peek(0), self.peek(1));
        let has_operand = following.starts_expression() || following == Token::Stray;
        let is_prefix =
            matches!(token, Token::Prefix(_) | Token::Reserved(Not | Let | ArgMin | ArgMax | Sorted));
        if !(matches!(token, Token::Minus | Token::Bang) || (is_prefix && has_operand)) {
            return Ok(None);
        }
        if token == Token::Bang {
            self.check_spelling();
        }
        self.advance();
        Ok(Some(match token {
            // The least Int has no positive counterpart.
            Token::Minus if following == Token::Integer => self.integer("-")?,
            Token::Minus => negate(self.operand()?),
            Token::Prefix(keyword) => prefix(keyword, self.operand()?),
            Token::Reserved(Sorted) => sorted(self.enclosed(true)?, self.tighter_than(Level::Comparison)?),
            Token::Reserved(Let) => {
                let (name, value) = self.binding(Token::Equals, "`=`")?;
                self.expect(Token::Reserved(In), "`in`")?;
                let_(name, value, self.operand()?)
            }
            Token::Reserved(which @ (ArgMin | ArgMax)) => {
                let (name, key) = self.binding(Token::Arrow, "`->`")?;
                arg_best(if which == ArgMin { End::Least } else { End::Greatest }, name, self.operand()?, key)
            }
            _ => not(self.operand()?),
        }))
    }

    /// `{x = e}` or `{x -> e}`
    fn binding(&mut self, sign: Token, spelled: &str) -> Parse<(Name, Expr)> {
        let opener = self.next;
        self.expect(Token::OpenCurly, &format!("`{{x {} ...}}`", spelled.trim_matches('`')))?;
        let name = self.name("a name")?;
        self.expect(sign, spelled)?;
        let value = self.expression()?;
        self.close(Token::CloseCurly, opener).map(|()| (name, value))
    }

    /// An atom with its fields and indexes. In a statement, it ends before `.method(`.
    pub fn postfixed(&mut self, in_statement: bool) -> Parse<Expr> {
        let (start, mut expr) = (self.next, self.atom()?);
        loop {
            let is_method =
                self.is_at(Token::Dot) && self.peek(2) == Token::OpenRound && !self.before_operand;
            let next = match self.peek(0) {
                Token::Dot if is_method && in_statement => return Ok(expr),
                Token::Dot if is_method && self.peek(1) != Token::Integer => {
                    return self.method_in_expression();
                }
                Token::Dot => self.field(expr)?,
                Token::OpenSquare if self.bracket_continues() => self.subscript(expr)?,
                _ => return Ok(expr),
            };
            expr = at(self.span_from(start), next);
        }
    }

    fn method_in_expression(&mut self) -> Parse<Expr> {
        self.advance();
        let error = Diagnostic::new("an expression cannot call a method").at(self.here(), "");
        self.fail(
            error.help("write `len xs`, `x in xs` or `empty xs`; only an op's statements change collections"),
        )
    }

    /// Whether the bracket here belongs to the operand before it, which after `sorted` it may not.
    fn bracket_continues(&self) -> bool {
        if !self.before_operand {
            return true;
        }
        let mut open = 0;
        for ahead in 0.. {
            open += self.peek(ahead).nesting();
            match self.peek(ahead) {
                Token::End => break,
                Token::Bar if open == 1 => break,
                _ if open == 0 => {
                    return self.peek(ahead + 1).starts_operand() || self.peek(ahead + 1) == Token::Dot;
                }
                _ => {}
            }
        }
        false
    }

    fn field(&mut self, whole: Expr) -> Parse<Expr> {
        self.advance();
        match self.text().parse() {
            Ok(position) if self.eat(Token::Integer) => Ok(get_part(whole, position)),
            _ => Ok(get_field(whole, self.name("the name of a field")?)),
        }
    }

    fn subscript(&mut self, whole: Expr) -> Parse<Expr> {
        let opener = self.next;
        self.advance();
        let from = (!self.is_at(Token::Colon)).then(|| self.expression()).transpose()?;
        let expr = match (from, self.eat(Token::Colon)) {
            (Some(position), false) => index(whole, position),
            _ => {
                slice(whole, from, (!self.is_at(Token::CloseSquare)).then(|| self.expression()).transpose()?)
            }
        };
        self.close(Token::CloseSquare, opener).map(|()| expr)
    }

    fn atom(&mut self) -> Parse<Expr> {
        let start = self.next;
        let expr = match self.peek(0) {
            Token::Integer => self.integer("")?,
            Token::Decimal => self.decimal(),
            Token::Quoted => str(self.string("a string")?),
            Token::Reserved(Reserved::True | Reserved::False) => bool(self.advance() == "true"),
            _ if self.eat(Token::OpenSquare) => self.collection()?,
            _ if self.eat(Token::OpenCurly) => self.record()?,
            _ if self.eat(Token::OpenRound) => match self.list(Token::CloseRound, Self::expression)?[..] {
                [] => {
                    return self
                        .fail(Diagnostic::new("`()` is not a value").at(self.tokens(start, start + 1), ""));
                }
                [only] => return Ok(only),
                ref parts => make_tuple(parts.iter().copied()),
            },
            Token::Reserved(Reserved::If) => {
                return self.fail(self.unexpected("an expression").help("write `condition ? this : that`"));
            }
            Token::Reserved(
                Reserved::And | Reserved::Or | Reserved::In | Reserved::Assume | Reserved::Else,
            ) => {
                return self.fail(self.unexpected("an expression"));
            }
            _ => {
                let name = self.name("an expression")?;
                match self.is_at(Token::OpenRound) && self.bracket_continues() && self.eat(Token::OpenRound) {
                    true => apply(name, self.list(Token::CloseRound, Self::expression)?),
                    false => ident(name),
                }
            }
        };
        Ok(at(self.span_from(start), expr))
    }

    fn record(&mut self) -> Parse<Expr> {
        if self.peek(1) != Token::Colon && !self.is_at(Token::CloseCurly) {
            let error = Diagnostic::new("expected a record's `field : value`").at(self.here(), "");
            return self.fail(
                error.help("braces make a record; a query's body has none, and a collection is in `[ ]`"),
            );
        }
        let field = |parser: &mut Self, name| {
            parser.expect(Token::Colon, "`:` and the field's value")?;
            Ok(field_value(name, parser.expression()?))
        };
        self.named_list(Token::CloseCurly, "field", field).map(make_record)
    }

    /// `[]`, `[e]` or `[e | x <- xs, condition]`
    fn collection(&mut self) -> Parse<Expr> {
        let opener = self.next - 1;
        if self.eat(Token::CloseSquare) {
            return Ok(empty_literal());
        }
        let (head, mut clauses) = (self.expression()?, Vec::new());
        if self.is_at(Token::Comma) || self.text() == "for" {
            return self.fail(
                self.unexpected("`|` or `]`").help("write `[a] + [b]`, or `[e | x <- xs, condition]`"),
            );
        }
        let mut goes_on = self.eat(Token::Bar);
        while goes_on && !self.is_at(Token::CloseSquare) {
            let name = (self.peek(1) == Token::From).then(|| self.name("a name")).transpose()?;
            self.next += usize::from(name.is_some());
            clauses.push((name, self.expression()?));
            goes_on = self.eat(Token::Comma);
        }
        if self.is_at(Token::Equals) {
            return self.fail(self.unexpected("`,` or `]`").help("to compare, write `==`"));
        }
        self.close(Token::CloseSquare, opener)?;
        Ok(comprehension(clauses.into_iter().rfold(one(head), |rest, (name, expr)| match name {
            Some(name) => for_(name, expr, rest),
            None => when(expr, rest),
        })))
    }

    fn integer(&mut self, sign: &str) -> Parse<Expr> {
        let (start, written) = (self.next, format!("{sign}{}", self.advance()));
        if self.is_at(Token::Dot) && self.peek(1) == Token::Integer {
            self.advance();
            let help = format!("write `{written}.{}f`", self.advance());
            self.report(
                Diagnostic::new("a Float ends in `f`").at(self.tokens(start, start + 2), "").help(help),
            );
            return Ok(float(0.0));
        }
        let (value, help) = match written.strip_suffix(['l', 'L']) {
            Some(digits) => (digits.parse().map(long), "a Long has 64 bits".to_owned()),
            None => (written.parse().map(int), "an Int has 32 bits; a Long ends in `L`".to_owned()),
        };
        value.or_else(|_| {
            self.fail(Diagnostic::new("this number is too big").at(self.tokens(start, start), "").help(help))
        })
    }

    fn decimal(&mut self) -> Expr {
        let (span, written) = (self.here(), self.advance());
        let value = written[..written.len() - 1].parse().unwrap_or(f32::INFINITY);
        if value.is_infinite() {
            self.report(Diagnostic::new("this number is too big").at(span, "").help("a Float has 32 bits"));
        }
        float(value)
    }

    pub fn string(&mut self, wanted: &str) -> Parse<Text> {
        let span = self.here();
        text::unquote(self.expect(Token::Quoted, wanted)?).map(|value| Text::new(&value)).or_else(|escape| {
            let error = Diagnostic::new(format!("`{escape}` is not a character")).at(span, "");
            self.fail(error.help(r"write `\x41`, `\u00e9` or `\U0001f600`, or `\\` for a backslash"))
        })
    }
}
