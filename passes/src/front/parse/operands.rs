//! What infix operators join: prefix keywords, literals, brackets, and the fields and indexes after them.

use passmill_framework::{Diagnostic, Text, cases};
use passmill_ir::surface::{self, *};
use passmill_ir::{End, Keyword};

use super::cursor::{Parse, Parser};
use super::foreign;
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
        let token = self.peek(0);
        if token == Token::Word {
            return self.after_soft_keyword();
        }
        let can_try = matches!(
            token,
            Token::Prefix(Keyword::Min | Keyword::Max | Keyword::The) | Token::Reserved(ArgMin | ArgMax)
        );
        let tries = can_try && self.peek(1) == Token::Question;
        let following = self.peek(1 + usize::from(tries));
        let has_operand = following.starts_expression() || following == Token::Stray;
        let is_prefix =
            matches!(token, Token::Prefix(_) | Token::Reserved(Not | Let | ArgMin | ArgMax | Sorted));
        if !(matches!(token, Token::Minus | Token::Bang) || (is_prefix && has_operand)) {
            return Ok(None);
        }
        if self.is_at_call_that_goes_on() {
            let (start, word, _) = (self.next, self.advance(), self.advance());
            let call = apply(word.into(), self.list(Token::CloseRound, Self::expression)?);
            return self.postfixes(start, at(self.span_from(start), call), false).map(Some);
        }
        if token == Token::Bang {
            self.check_spelling();
        }
        let word = self.advance();
        self.next += usize::from(tries);
        Ok(Some(match token {
            // The least Int has no positive counterpart.
            Token::Minus if following == Token::Integer => self.integer("-")?,
            Token::Minus => negate(self.operand()?),
            Token::Prefix(keyword) if tries => try_prefix(keyword, self.operand()?),
            Token::Prefix(keyword) => cases!(self.operand()?, surface {
                At(_, MakeTuple(parts)) if matches!(keyword, Keyword::Min | Keyword::Max) => apply(word.into(), parts),
                operand => prefix(keyword, operand),
            }),
            Token::Reserved(Sorted) => self.sorting()?,
            Token::Reserved(Let) if following != Token::OpenCurly && self.is_at_pattern(0, Token::Equals) => {
                let (pattern, _, value) = (self.pattern()?, self.advance(), self.expression()?);
                if !self.eat(Token::Semicolon) {
                    return self.fail(
                        self.unexpected("`;`").help("write `let x = e; ...`, or `let {x = e} in (...)`"),
                    );
                }
                let_(pattern.whole, value, pattern.around(self.expression()?, let_))
            }
            Token::Reserved(Let) => {
                let (pattern, value) = self.binding(Token::Equals, "`=`")?;
                self.expect(Token::Reserved(In), "`in`")?;
                let_(pattern.whole, value, pattern.around(self.operand()?, let_))
            }
            Token::Reserved(which @ (ArgMin | ArgMax)) => {
                let ((name, key), end) =
                    (self.function()?, if which == ArgMin { End::Least } else { End::Greatest });
                let elements = self.operand()?;
                if tries {
                    try_arg_best(end, name, elements, key)
                } else {
                    arg_best(end, name, elements, key)
                }
            }
            _ => not(self.operand()?),
        }))
    }

    /// In `min(a, b).length()` the call comes first, since a tuple has no methods. In `min (xs, ys).0` it does not.
    fn is_at_call_that_goes_on(&self) -> bool {
        if !matches!(
            (self.peek(0), self.peek(1)),
            (Token::Prefix(Keyword::Min | Keyword::Max), Token::OpenRound)
        ) {
            return false;
        }
        let (end, mut ahead) = (self.past_brackets(1), 2);
        while ahead < end && self.peek(ahead) != Token::Comma {
            ahead = self.past_brackets(ahead);
        }
        ahead < end
            && self.goes_on_after(1)
            && (self.peek(end), self.peek(end + 1)) != (Token::Dot, Token::Integer)
    }

    fn after_soft_keyword(&mut self) -> Parse<Option<Expr>> {
        if self.is_at_descending() {
            self.advance();
            return Ok(Some(descending(self.expression()?)));
        }
        if !((self.is_word(0, "group") || self.is_word(0, "reach")) && self.is_at_function(1)) {
            return Ok(None);
        }
        let (word, (name, body), elements) = (self.advance(), self.function()?, self.operand()?);
        Ok(Some(if word == "group" { group_by(name, elements, body) } else { reach(name, elements, body) }))
    }

    /// An atom with its fields, indexes and methods. In a statement, it ends before the last `.method(..)`.
    pub fn postfixed(&mut self, in_statement: bool) -> Parse<Expr> {
        let (start, atom) = (self.next, self.atom()?);
        self.postfixes(start, atom, in_statement)
    }

    fn postfixes(&mut self, start: usize, mut expr: Expr, in_statement: bool) -> Parse<Expr> {
        loop {
            let is_method = self.is_at(Token::Dot)
                && self.peek(2) == Token::OpenRound
                && self.peek(1) != Token::Integer
                && !self.before_operand;
            let next = match self.peek(0) {
                Token::Dot if is_method && in_statement && !self.goes_on_after(2) => return Ok(expr),
                Token::Dot if is_method => {
                    let (_, name, _) = (self.advance(), self.advance(), self.advance());
                    method(expr, name.into(), self.list(Token::CloseRound, Self::expression)?)
                }
                Token::Dot => self.field(expr)?,
                Token::OpenSquare if self.bracket_continues() => self.subscript(expr)?,
                _ => return Ok(expr),
            };
            expr = at(self.span_from(start), next);
        }
    }

    /// How far ahead the token is that follows the brackets which open so many tokens ahead.
    pub fn past_brackets(&self, mut ahead: usize) -> usize {
        let mut open = self.peek(ahead).nesting();
        while open > 0 && self.peek(ahead) != Token::End {
            ahead += 1;
            open += self.peek(ahead).nesting();
        }
        ahead + 1
    }

    fn goes_on_after(&self, bracket: usize) -> bool {
        matches!(self.peek(self.past_brackets(bracket)), Token::Dot | Token::OpenSquare)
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
        if self.is_at(Token::Bar)
            && let Some(name) = cases!(whole, surface { At(_, Ident(name)) => Some(name), _ => None })
        {
            let help = foreign::for_operation(name.as_str())
                .map_or(format!("to call it, write `{name}([...])`"), String::from);
            return self.fail(
                Diagnostic::new(format!("`{name}` cannot stand before a comprehension"))
                    .at(self.tokens(opener - 1, opener - 1), "")
                    .help(help),
            );
        }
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

    /// `{ a : e }` or `{ r with a : e }`, after the brace. Beside other fields or after `with`, `a` is short for `a : a`.
    fn record(&mut self) -> Parse<Expr> {
        let (opener, is_plain) = (
            self.next - 1,
            matches!(self.peek(1), Token::Colon | Token::Comma) || self.is_at(Token::CloseCurly),
        );
        let (first, errors) = (self.here(), self.errors.len());
        let old = (!is_plain).then(|| self.expression().ok().filter(|_| self.is_word(0, "with")));
        if old == Some(None) {
            self.errors.truncate(errors);
            self.next = opener + 1;
            let help = match self.peek(1) {
                _ if opener > 0
                    && matches!(
                        self.lexemes[opener - 1].token,
                        Token::Prefix(Keyword::Min | Keyword::Max)
                    ) =>
                {
                    "for the element with the best key, write `argmin {x -> key} xs`, or `argmax`"
                }
                Token::Equals => "write `field : value`",
                Token::Arrow | Token::FatArrow => foreign::KEY,
                _ => "braces make a record; a query's body has none, and a collection is in `[ ]`",
            };
            return self
                .fail(Diagnostic::new("expected a record's `field : value`").at(first, "").help(help));
        }
        self.next += usize::from(!is_plain);
        let field = |parser: &mut Self, name| {
            if matches!(parser.peek(0), Token::Comma | Token::CloseCurly) {
                return Ok(field_value(name, at(parser.span_from(parser.next - 1), ident(name))));
            }
            parser.expect(Token::Colon, "`:` and the field's value")?;
            Ok(field_value(name, parser.expression()?))
        };
        let fields = self.named_list(Token::CloseCurly, "field", field)?;
        Ok(if let Some(Some(old)) = old { updated(old, fields) } else { make_record(fields) })
    }

    fn integer(&mut self, sign: &str) -> Parse<Expr> {
        let (start, written) = (self.next, format!("{sign}{}", self.advance()));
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
        let (value, is_finite, help) = match written.strip_suffix(['f', 'F']) {
            Some(digits) => {
                let value = digits.parse().unwrap_or(f32::INFINITY);
                (float(value), value.is_finite(), "a Float has 32 bits")
            }
            None => {
                let value = written.parse().unwrap_or(f64::INFINITY);
                (double(value), value.is_finite(), "a Double has 64 bits")
            }
        };
        if !is_finite {
            self.report(Diagnostic::new("this number is too big").at(span, "").help(help));
        }
        value
    }

    pub fn string(&mut self, wanted: &str) -> Parse<Text> {
        let span = self.here();
        text::unquote(self.expect(Token::Quoted, wanted)?).map(|value| Text::new(&value)).or_else(|escape| {
            let error = Diagnostic::new(format!("`{escape}` is not a character")).at(span, "");
            self.fail(error.help(r"write `\x41`, `\u00e9` or `\U0001f600`, or `\\` for a backslash"))
        })
    }
}
