//! Statements. After an error, reading starts again past the next `;`.

use passmill_framework::Diagnostic;
use passmill_ir::Mutation;
use passmill_ir::surface::*;

use super::cursor::{Failed, Parse, Parser};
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
            let name = self.name("a name")?;
            self.expect(Token::Equals, "`=`")?;
            let (value, span) = (self.expression()?, self.span_from(start));
            self.semicolon()?;
            return Ok(stmt_at(span, bind(name, value, self.statements()?)));
        }
        if self.eat(Token::Reserved(Reserved::If)) {
            let (test, span) = (self.expression()?, self.span_from(start));
            return Ok(stmt_at(span, if_(test, self.braced()?, self.otherwise()?)));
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

    /// `lvalue = e` or `lvalue.add(e)`
    fn change(&mut self) -> Parse<Stmt> {
        let (start, target) = (self.next, self.postfixed(true)?);
        if self.eat(Token::Equals) {
            return Ok(assign(target, self.expression()?));
        }
        if !self.eat(Token::Dot) {
            let (error, written) =
                (self.unexpected("`=`, or a call such as `.add(x)`"), self.spelled_from(start));
            return self.fail(match self.peek(0) {
                Token::Update => {
                    error.help(format!("write `{written} = {written} {} ...`", &self.text()[..1]))
                }
                Token::Semicolon if written.ends_with(')') => error.note("an op cannot call another op"),
                _ => suggest(error, &written, ["query", "op", "state", "invariant", "assume", "let", "if"]),
            });
        }
        let (name, written) = (self.here(), self.advance());
        let Some(&(_, mutation)) = MUTATIONS.iter().find(|(known, _)| *known == written) else {
            let known = MUTATIONS.map(|(name, _)| name);
            let error = Diagnostic::new(format!("a collection has no method `{written}`")).at(name, "");
            return self.fail(suggest(error.help(format!("it has {}", known.join(", "))), written, known));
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
