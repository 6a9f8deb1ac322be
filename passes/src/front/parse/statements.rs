//! Statements. After an error, reading starts again past the next `;`.

use passmill_framework::{Diagnostic, cases};
use passmill_ir::surface::{self, *};
use passmill_ir::{BinOp, Mutation};

use super::cursor::{Failed, Parse, Parser};
use super::foreign;
use super::lexer::{Reserved, Token};
use passmill_framework::near_miss::suggest;

/// What a statement can call on a collection, by name.
pub const MUTATIONS: [(&str, Mutation); 8] = [
    ("add", Mutation::Add),
    ("add_all", Mutation::AddAll),
    ("remove", Mutation::Remove),
    ("remove_all", Mutation::RemoveAll),
    ("add_front", Mutation::AddFront),
    ("add_back", Mutation::AddBack),
    ("remove_front", Mutation::RemoveFront),
    ("remove_back", Mutation::RemoveBack),
];

impl Parser<'_> {
    /// The statements up to a `}` or the end of the op.
    pub fn statements(&mut self) -> Parse<Stmt> {
        let mut statements = Vec::new();
        while !self.is_at(Token::CloseCurly) && !self.is_at_end_of_item() {
            let start = self.next;
            match self.nested(Self::statement) {
                Ok(statement) => statements.push(statement),
                Err(Failed) => self.skip_statement(start)?,
            }
        }
        Ok(block(statements))
    }

    /// Moves past the `;` or block that ends the statement at the token `start`.
    fn skip_statement(&mut self, start: usize) -> Parse<()> {
        let curly =
            |token: Token| i32::from(token == Token::OpenCurly) - i32::from(token == Token::CloseCurly);
        let mut open: i32 = self.lexemes[start..self.next].iter().map(|lexeme| curly(lexeme.token)).sum();
        while !self.is_at_end_of_item() {
            let token = self.peek(0);
            open += curly(token);
            if open < 0 {
                return Ok(());
            }
            self.advance();
            let ends_block =
                token == Token::CloseCurly && (self.is_at(Token::Word) || self.peek(0).is_keyword());
            if open == 0
                && (token == Token::Semicolon || ends_block)
                && !self.is_at(Token::Reserved(Reserved::Else))
            {
                return Ok(());
            }
        }
        Err(Failed)
    }

    fn statement(&mut self) -> Parse<Stmt> {
        let start = self.next;
        if self.eat(Token::Reserved(Reserved::Let)) {
            let (pattern, value, span) = (self.pattern()?, self.initializer()?, self.span_from(start));
            self.semicolon()?;
            return Ok(stmt_at(span, bind(pattern.whole, value, pattern.around(self.statements()?, bind))));
        }
        if self.eat(Token::Reserved(Reserved::If)) {
            let is_let = self.is_at(Token::Reserved(Reserved::Let)) && self.is_at_pattern(1, Token::Equals);
            self.next += usize::from(is_let);
            let pattern = is_let.then(|| self.pattern()).transpose()?;
            self.next += usize::from(is_let);
            let (test, span, yes, no) =
                (self.expression()?, self.span_from(start), self.braced()?, self.otherwise()?);
            return Ok(stmt_at(
                span,
                match pattern {
                    Some(pattern) => if_let(pattern.whole, test, pattern.around(yes, bind), no),
                    None => if_(test, yes, no),
                },
            ));
        }
        if let Some(control) = self.control()? {
            return Ok(control);
        }
        let is_name = self.is_at(Token::Word) || matches!(self.peek(1), Token::Equals | Token::Dot);
        if !is_name && !self.is_at(Token::OpenRound) {
            let error = self.unexpected("a statement");
            return self.fail(match self.peek(0) {
                Token::Reserved(Reserved::Assume) => {
                    error.help("an op's assumptions come before its statements")
                }
                Token::OpenCurly => error.help("an op's statements are not in braces"),
                _ => error,
            });
        }
        let change = self.change()?;
        let span = self.span_from(start);
        self.semicolon().map(|()| stmt_at(span, change))
    }

    /// `= e` or `: T = e`
    pub fn initializer(&mut self) -> Parse<Expr> {
        let ty = self.is_at(Token::Colon).then(|| self.annotation()).transpose()?;
        self.expect(Token::Equals, "`=`")?;
        let (start, value) = (self.next, self.expression()?);
        Ok(ty.map_or(value, |ty| at(self.span_from(start), annotated(value, ty))))
    }

    /// A loop or a jump, if the word here starts one, rather than an lvalue.
    fn control(&mut self) -> Parse<Option<Stmt>> {
        let start = self.next;
        if !["for", "while", "break", "continue", "return"].iter().any(|word| self.is_word(0, word))
            || self.is_at_lvalue()
        {
            return Ok(None);
        }
        let jump = match self.advance() {
            "for" if !self.is_at_pattern(0, Token::Reserved(Reserved::In)) => {
                return self.fail(
                    self.unexpected("a name, and `in`")
                        .help("write `for x in xs { ... }`, or `for (key, value) in m { ... }`"),
                );
            }
            "for" => {
                let (pattern, _, source, span) =
                    (self.pattern()?, self.advance(), self.expression()?, self.span_from(start));
                return Ok(Some(stmt_at(
                    span,
                    for_each(pattern.whole, source, pattern.around(self.braced()?, bind)),
                )));
            }
            "while" if self.is_at(Token::Reserved(Reserved::Let)) && self.is_at_pattern(1, Token::Equals) => {
                let (_, pattern, _) = (self.advance(), self.pattern()?, self.advance());
                let (value, span, body) = (self.expression()?, self.span_from(start), self.braced()?);
                let round = if_let(pattern.whole, value, pattern.around(body, bind), break_());
                return Ok(Some(stmt_at(span, while_(bool(true), round))));
            }
            "while" => {
                let (test, span) = (self.expression()?, self.span_from(start));
                return Ok(Some(stmt_at(span, while_(test, self.braced()?))));
            }
            "break" => break_(),
            "continue" => continue_(),
            _ => return_(self.peek(0).starts_expression().then(|| self.expression()).transpose()?),
        };
        let span = self.span_from(start);
        self.semicolon().map(|()| Some(stmt_at(span, jump)))
    }

    /// Whether the word here, with its fields, indexes and arguments, is assigned or has a collection's method called.
    fn is_at_lvalue(&self) -> bool {
        let mut ahead = 1;
        loop {
            ahead = match self.peek(ahead) {
                Token::Dot
                    if MUTATIONS.iter().any(|(name, _)| self.is_word(ahead + 1, name))
                        && self.peek(ahead + 2) == Token::OpenRound =>
                {
                    return true;
                }
                Token::Dot => ahead + 2,
                Token::OpenRound | Token::OpenSquare => self.past_brackets(ahead),
                token => return matches!(token, Token::Equals | Token::Update),
            };
        }
    }

    fn braced(&mut self) -> Parse<Stmt> {
        let opener = self.next;
        if self.is_at(Token::Equals) {
            return self.fail(self.unexpected("`{`").help("to compare, write `==`"));
        }
        self.expect(Token::OpenCurly, "`{`")?;
        let body = self.statements()?;
        self.close(Token::CloseCurly, opener).map(|()| body)
    }

    fn otherwise(&mut self) -> Parse<Stmt> {
        match self.eat(Token::Reserved(Reserved::Else)) {
            true if self.is_at(Token::Reserved(Reserved::If)) => self.nested(Self::statement),
            true => self.braced(),
            false => Ok(block([])),
        }
    }

    /// `lvalue = e`, `lvalue += e`, `lvalue.add(e)` or `f(e)`
    fn change(&mut self) -> Parse<Stmt> {
        let (start, target) = (self.next, self.postfixed(true)?);
        if self.eat(Token::Equals) {
            return Ok(assign(target, self.expression()?));
        }
        if self.is_at(Token::Update) {
            let op = match self.advance() {
                "+=" => BinOp::Add,
                "-=" => BinOp::Sub,
                "*=" => BinOp::Mul,
                _ => BinOp::Div,
            };
            let value = binary(op, target, self.expression()?);
            return Ok(assign(target, at(self.span_from(start), value)));
        }
        if !self.eat(Token::Dot) {
            if cases!(target, surface { At(_, Apply(..)) => true, _ => false }) {
                return Ok(perform(target));
            }
            let error = self.unexpected("`=`, or a call such as `.add(x)`");
            let words =
                ["query", "op", "state", "invariant", "assume", "let", "if", "for", "while", "return"];
            return self.fail(match self.peek(0) {
                _ if error.help.is_some() => error,
                Token::Plus | Token::Minus if self.peek(1) == self.peek(0) => {
                    error.help("write `x += 1;` or `x -= 1;`")
                }
                _ => suggest(error, &self.spelled_from(start), words),
            });
        }
        let (name, written) = (self.here(), self.advance());
        let Some(&(_, mutation)) = MUTATIONS.iter().find(|(known, _)| *known == written) else {
            let known = MUTATIONS.map(|(name, _)| name);
            let error = Diagnostic::new(format!("a collection has no method `{written}`")).at(name, "");
            return self.fail(match foreign::for_operation(written) {
                Some(help) => error.help(help),
                None => suggest(error.help(format!("it has {}", known.join(", "))), written, known),
            });
        };
        self.advance();
        let arguments = self.list(Token::CloseRound, Self::expression)?;
        let takes_one = !matches!(mutation, Mutation::RemoveFront | Mutation::RemoveBack);
        if arguments.len() != usize::from(takes_one) {
            let wanted = if takes_one { "one argument" } else { "no argument" };
            self.report(Diagnostic::new(format!("`{written}` takes {wanted}")).at(name, ""));
        }
        Ok(mutate(mutation, target, arguments.first().copied()))
    }
}
