//! Patterns: a name, or a tuple of patterns. One becomes a variable for the whole, and a name for each part of that.

use passmill_framework::{Name, Span};
use passmill_ir::surface::*;

use super::cursor::{Parse, Parser};
use super::lexer::Token;

pub struct Pattern {
    /// The variable that takes the value.
    pub whole: Name,
    /// The names that are written, if that is not one, each with its part of the whole.
    parts: Vec<(Name, Expr)>,
}

impl Pattern {
    /// Binds the parts around a scope, by a form such as `Let`.
    pub fn around<Scope>(&self, scope: Scope, binder: impl Fn(Name, Expr, Scope) -> Scope) -> Scope {
        self.parts.iter().rfold(scope, |scope, &(name, part)| binder(name, part, scope))
    }
}

/// A name, and the way to it from the whole: the position in each tuple, that tuple's size, and its span.
type Leaf = (Name, Vec<(u32, u32, Span)>);

impl Parser<'_> {
    /// Whether a pattern starts so many tokens ahead, and that token follows it.
    pub fn is_at_pattern(&self, ahead: usize, follower: Token) -> bool {
        let mut open = 0;
        for at in ahead.. {
            match self.peek(at) {
                Token::OpenRound | Token::CloseRound => open += self.peek(at).nesting(),
                Token::Comma if open > 0 => {}
                token if token == Token::Word || token.is_keyword() => {}
                _ => break,
            }
            if open <= 0 {
                return open == 0 && self.peek(at + 1) == follower;
            }
        }
        false
    }

    pub fn pattern(&mut self) -> Parse<Pattern> {
        let (leaves, whole) = (self.leaves()?, Name::numbered("tuple", 1));
        if let [(name, way)] = &leaves[..]
            && way.is_empty()
        {
            return Ok(Pattern { whole: *name, parts: Vec::new() });
        }
        let step =
            |tuple, &(position, count, span): &(u32, u32, Span)| at(span, matched(tuple, position, count));
        let parts = leaves.iter().map(|(name, way)| (*name, way.iter().rev().fold(ident(whole), step)));
        Ok(Pattern { whole, parts: parts.collect() })
    }

    fn leaves(&mut self) -> Parse<Vec<Leaf>> {
        let start = self.next;
        if !self.eat(Token::OpenRound) {
            return Ok(vec![(self.name("a name")?, Vec::new())]);
        }
        let parts = self.list(Token::CloseRound, |parser| parser.nested(Self::leaves))?;
        let (count, span) = (parts.len() as u32, self.span_from(start));
        let mut all: Vec<Leaf> = Vec::new();
        for (part, position) in parts.into_iter().zip(0..) {
            for (name, mut way) in part {
                if name.as_str() != "_" && all.iter().any(|(known, _)| *known == name) {
                    let error =
                        passmill_framework::Diagnostic::new(format!("this pattern has `{name}` twice"));
                    return self.fail(
                        error
                            .at(self.tokens(start, self.next - 1), "")
                            .help("name them apart, and compare them"),
                    );
                }
                way.extend((count > 1).then_some((position, count, span)));
                all.push((name, way));
            }
        }
        if all.is_empty() {
            self.next -= 1;
            return self.fail(self.unexpected("a name"));
        }
        Ok(all)
    }
}
