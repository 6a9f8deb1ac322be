//! A spec and its declarations. After an error, reading starts again at the next declaration.

use passmill_framework::{Diagnostic, List, Name, Text};
use passmill_ir::surface::*;
use passmill_ir::{Access, Growth};
use rustc_hash::FxHashMap;

use super::cursor::{Parse, Parser};
use super::lexer::{KEYWORDS, Reserved as Word, Token};
use super::text;
use crate::front::spans::Namespace;
use passmill_framework::near_miss::suggest;

/// The names declared so far, each with its token.
#[derive(Default)]
struct Declared {
    names: FxHashMap<(Namespace, Name), usize>,
    invariants: u32,
    /// The `cost` lines of the method being read.
    limits: Vec<Item>,
}

impl Parser<'_> {
    pub fn spec(&mut self) -> List<Item> {
        let (header, doc) = (self.code(), self.doc());
        let name = self.spec_name();
        let (mut items, mut declared) = (Vec::new(), Declared::default());
        let mut failed = name.is_err();
        loop {
            if failed {
                self.skip_to_item();
            }
            if self.is_at(Token::End) || (self.is_at(Token::Code) && self.peek(1) == Token::End) {
                break;
            }
            let start = self.next;
            failed = self
                .item(&mut declared)
                .map(|item| items.extend(declared.limits.drain(..).chain([item]).rev()))
                .is_err();
            if self.next == start {
                self.advance();
            }
        }
        let class = name.map(|name| class(name, doc, header, self.code()));
        class.into_iter().chain(items).collect()
    }

    fn spec_name(&mut self) -> Parse<Name> {
        if self.peek(1) != Token::Colon && (self.is_at_end_of_item() || !self.is_at(Token::Word)) {
            return self.fail(self.unexpected("the spec's name").note("a spec starts like `Library:`"));
        }
        let name = self.name("the spec's name")?;
        self.begin_item(Namespace::Class.key(name));
        self.expect(Token::Colon, "`:` after the spec's name").map(|_| name)
    }

    fn code(&mut self) -> Text {
        if self.is_at(Token::Code) { Text::new(&text::code(self.advance())) } else { Text::new("") }
    }

    fn doc(&self) -> Text {
        Text::new(&self.lexemes[self.next].doc.map(text::documentation).unwrap_or_default())
    }

    fn item(&mut self, declared: &mut Declared) -> Parse<Item> {
        let (first, doc) = (self.next, self.doc());
        let is_private = self.eat(Token::Reserved(Word::Private));
        if is_private && !matches!(self.peek(0), Token::Reserved(Word::Query | Word::Op)) {
            self.report(self.unexpected("`query` or `op`").note("only a method can be private"));
        }
        let access = if is_private { Access::Private } else { Access::Public };
        declared.limits.clear();
        if self.is_at_const() {
            self.advance();
            let name = self.declare(declared, &[Namespace::Function, Namespace::State])?;
            let value = self.initializer()?;
            self.eat(Token::Semicolon);
            return Ok(const_(name, value));
        }
        let keyword = match self.peek(0) {
            Token::Reserved(keyword) if self.peek(0).starts_item() && keyword != Word::Private => keyword,
            _ => return self.fail(self.not_a_declaration()),
        };
        self.advance();
        let mut name = |parser: &mut Self, spaces: &[Namespace]| parser.declare(declared, spaces);
        match keyword {
            Word::Type => Ok(alias(name(self, &[Namespace::Type])?, self.meaning()?)),
            Word::HandleType => Ok(handle_def(name(self, &[Namespace::Type])?, self.meaning()?)),
            Word::State => Ok(state(name(self, &[Namespace::State])?, self.annotation()?)),
            Word::Extern => {
                let (name, params) = (name(self, &[Namespace::Function])?, self.params()?);
                Ok(extern_(name, params, self.annotation()?, self.spellings()?))
            }
            Word::Query => {
                // A public query is a method beside the ops.
                let spaces = if is_private {
                    &[Namespace::Function][..]
                } else {
                    &[Namespace::Function, Namespace::Op]
                };
                let name = name(self, spaces)?;
                self.method((first, doc), &mut declared.limits, |parser, limits| {
                    let (params, result) = (parser.params()?, parser.result()?);
                    let assumptions = parser.preamble(name, access, limits)?;
                    let (start, body) = (parser.next, parser.expression()?);
                    let body = result.map_or(body, |ty| at(parser.span_from(start), annotated(body, ty)));
                    Ok(query(name, doc, access, params, assumptions, body))
                })
            }
            Word::Op => {
                let name = name(self, &[Namespace::Op])?;
                self.method((first, doc), &mut declared.limits, |parser, limits| {
                    let (params, result) = (parser.params()?, parser.result()?);
                    let (assumptions, body) = (parser.preamble(name, access, limits)?, parser.statements()?);
                    Ok(op(
                        name,
                        doc,
                        access,
                        params,
                        assumptions,
                        result.map_or(body, |ty| returning(ty, body)),
                    ))
                })
            }
            _ => {
                declared.invariants += 1;
                let name = Name::numbered("invariant", declared.invariants);
                self.begin_item(name);
                let condition = self.expression()?;
                self.semicolon().map(|()| invariant(name, condition))
            }
        }
    }

    fn not_a_declaration(&self) -> Diagnostic {
        let error = self.unexpected("a declaration");
        let starters = KEYWORDS.iter().filter(|(_, token)| token.starts_item()).map(|(word, _)| *word);
        match self.peek(0) {
            _ if error.help.is_some() => error,
            Token::Semicolon => {
                error.help("remove it: only statements, `assume` and `invariant` end with `;`")
            }
            Token::Equals if self.is_after_state() => error.help(
                "state starts at its type's default; a client's constructor or an op gives it another value",
            ),
            Token::Equals => error.help("to compare, write `==`; only an `op` can assign"),
            Token::Code => error.help("such code goes before the spec's name, or last in the file"),
            Token::Word => {
                let error = error.help(
                    "one starts with `type`, `handletype`, `const`, `extern`, `state`, `invariant`, `query` or `op`",
                );
                suggest(error, self.text(), starters.chain(["const"]))
            }
            _ => error,
        }
    }

    fn is_after_state(&self) -> bool {
        self.lexemes[..self.next]
            .iter()
            .rev()
            .find(|lexeme| lexeme.token.starts_item())
            .is_some_and(|lexeme| lexeme.text == "state")
    }

    /// Reads an item's name, which must be new in each of the namespaces. The first is its own.
    fn declare(&mut self, declared: &mut Declared, spaces: &[Namespace]) -> Parse<Name> {
        let name = self.name("a name")?;
        self.begin_item(spaces[0].key(name));
        for &space in spaces {
            if let Some(first) = declared.names.insert((space, name), self.next - 1) {
                self.report_repeat(&format!("`{name}`"), first);
            }
        }
        Ok(name)
    }

    fn meaning(&mut self) -> Parse<Type> {
        self.expect(Token::Equals, "`=`")?;
        self.ty()
    }

    fn params(&mut self) -> Parse<Vec<Param>> {
        self.expect(Token::OpenRound, "`(`")?;
        self.named_list(Token::CloseRound, "parameter", |parser, name| Ok(param(name, parser.annotation()?)))
    }

    /// `= "text", java : "text"`
    fn spellings(&mut self) -> Parse<Vec<Spelling>> {
        self.expect(Token::Equals, "`=`")?;
        let (mut spellings, mut seen) = (Vec::new(), FxHashMap::default());
        while spellings.is_empty() || self.eat(Token::Comma) {
            let start = self.next;
            let backend = self.is_at(Token::Word).then(|| Name::new(self.advance()));
            if backend.is_some() {
                self.expect(Token::Colon, "`:` after the back end's name")?;
            }
            spellings.push(spelling(backend, self.string("the extern's text, in quotes")?));
            if let Some(first) = seen.insert(backend, start) {
                self.report_repeat("this text", first);
            }
        }
        Ok(spellings)
    }

    fn result(&mut self) -> Parse<Option<Type>> {
        self.eat(Token::Colon).then(|| self.ty()).transpose()
    }

    /// A method's `assume` and `cost` lines.
    fn preamble(&mut self, method: Name, access: Access, limits: &mut Vec<Item>) -> Parse<Vec<Assumption>> {
        let mut assumptions = Vec::new();
        loop {
            if self.eat(Token::Reserved(Word::Assume)) {
                let (start, condition) = (self.next, self.expression()?);
                assumptions.push(assume(Text::new(&text::spell(&self.lexemes[start..self.next])), condition));
            } else if self.is_word(0, "cost") && self.is_word(1, "O") {
                let (start, most) = (self.next, self.growth()?);
                if access == Access::Private {
                    let error = Diagnostic::new(
                        "a private method has no cost of its own, as it is written out where it is called",
                    );
                    self.report(
                        error
                            .at(self.tokens(start, self.next - 1), "")
                            .help("move this line to a method that calls it"),
                    );
                }
                limits.push(cost_limit(method, self.span_from(start), most));
            } else {
                return Ok(assumptions);
            }
            self.semicolon()?;
        }
    }

    fn growth(&mut self) -> Parse<Growth> {
        let start = self.next + 1;
        self.next += self.past_brackets(2).min(self.lexemes.len() - 1 - self.next);
        match self.spelled_from(start).as_str() {
            "O(1)" => Ok(Growth::Constant),
            "O(log n)" | "O(log(n))" => Ok(Growth::Logarithmic),
            _ => {
                let error = Diagnostic::new("a cost is `O(1)` or `O(log n)`")
                    .at(self.tokens(start, self.next - 1), "");
                self.fail(error.note("a method may also take time for each element of its output"))
            }
        }
    }
}
