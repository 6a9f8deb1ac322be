//! Parses a template. It stops at the first error.

use passmill_framework::{Diagnostic, Diagnostics, Name};
use passmill_ir::{BinOp, BitOp};

use super::syntax::*;
use super::tokens::{File, Kind, Tokens};

type Parsed<T> = Result<T, Diagnostics>;

pub fn only_heading(file: File) -> Parsed<Heading> {
    Parser(Tokens::new(file)).heading()
}

pub fn definitions(files: &[File]) -> Parsed<Vec<Definition>> {
    let mut all = Vec::new();
    for (position, &file) in files.iter().enumerate() {
        let mut parser = Parser(Tokens::new(file));
        if position == 0 {
            parser.heading()?;
        }
        while !parser.0.text.is_empty() {
            parser.definition(word("true".into()), &mut all)?;
        }
    }
    Ok(all)
}

struct Parser(Tokens);

type Combine = fn(Term, Term) -> Term;

/// An operator's form, and how tightly it binds.
fn operator(text: &str) -> Option<(u8, Combine)> {
    Some(match text {
        "||" => (1, |a, b| infix(BinOp::Or, a, b)),
        "&&" => (2, |a, b| infix(BinOp::And, a, b)),
        "==" => (3, |a, b| infix(BinOp::Eq, a, b)),
        "!=" => (3, |a, b| infix(BinOp::Ne, a, b)),
        "<" => (3, |a, b| infix(BinOp::Lt, a, b)),
        "<=" => (3, |a, b| infix(BinOp::Le, a, b)),
        ">" => (3, |a, b| infix(BinOp::Gt, a, b)),
        ">=" => (3, |a, b| infix(BinOp::Ge, a, b)),
        "|" => (4, |a, b| bitwise(BitOp::Or, a, b)),
        "^" => (5, |a, b| bitwise(BitOp::Xor, a, b)),
        "&" => (6, |a, b| bitwise(BitOp::And, a, b)),
        "<<" => (7, |a, b| bitwise(BitOp::ShiftLeft, a, b)),
        ">>>" => (7, |a, b| bitwise(BitOp::ShiftRight, a, b)),
        "+" => (8, |a, b| exact(BinOp::Add, a, b)),
        "-" => (8, |a, b| exact(BinOp::Sub, a, b)),
        "*" => (9, |a, b| exact(BinOp::Mul, a, b)),
        "/" => (9, |a, b| exact(BinOp::Div, a, b)),
        "+%" => (8, |a, b| infix(BinOp::Add, a, b)),
        "-%" => (8, |a, b| infix(BinOp::Sub, a, b)),
        "*%" => (9, |a, b| infix(BinOp::Mul, a, b)),
        "/%" => (9, |a, b| infix(BinOp::Div, a, b)),
        _ => return None,
    })
}

impl Parser {
    fn expected<T>(&self, what: &str) -> Parsed<T> {
        let found = if self.0.text.is_empty() { "the end".to_owned() } else { format!("`{}`", self.0.text) };
        Err(vec![Diagnostic::new(format!("expected {what}, found {found}")).at(self.0.span(), "")])
    }

    fn expect(&mut self, text: &str) -> Parsed<()> {
        if self.0.eat(text) { Ok(()) } else { self.expected(&format!("`{text}`")) }
    }

    fn name(&mut self) -> Parsed<Name> {
        if self.0.kind == Kind::Word { Ok(self.0.advance().into()) } else { self.expected("a name") }
    }

    fn term_between(&mut self, open: &str, close: &str) -> Parsed<Term> {
        self.expect(open)?;
        let term = self.term()?;
        self.expect(close).map(|()| term)
    }

    /// One or more, with commas between.
    fn several<T>(&mut self, element: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut elements = vec![element(self)?];
        while self.0.eat(",") {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    fn in_brackets<T>(&mut self, element: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        self.expect("(")?;
        let elements = if self.0.text == ")" { Vec::new() } else { self.several(element)? };
        self.expect(")").map(|()| elements)
    }

    fn named(&mut self, separator: &str) -> Parsed<Vec<Named>> {
        self.in_brackets(|parser| {
            let name = parser.name()?;
            parser.expect(separator)?;
            Ok(named(name, parser.term()?))
        })
    }

    fn heading(&mut self) -> Parsed<Heading> {
        let (doc, span, is_interface) = (self.0.doc(), self.0.span(), self.0.eat("interface"));
        if !is_interface {
            self.expect("template")?;
        }
        let name = self.name()?;
        let purpose = match is_interface {
            true => interface(self.in_brackets(Self::parameter)?),
            false if self.0.eat("implements") => implements(self.name()?),
            false => standalone(self.in_brackets(Self::parameter)?),
        };
        self.expect(";")?;
        let mut requirements = Vec::new();
        while self.0.text == "requires" {
            requirements.push(requirement(self.0.span(), self.term_between("requires", ";")?));
        }
        Ok(heading(name, doc, span, purpose, requirements))
    }

    fn parameter(&mut self) -> Parsed<Parameter> {
        let name = self.name()?;
        self.expect(":")?;
        let kind = match self.0.text {
            "type" => ParameterKind::Type,
            "flag" => ParameterKind::Flag,
            "number" => ParameterKind::Number,
            _ => return self.expected("`type`, `flag` or `number`"),
        };
        self.0.advance();
        Ok(parameter(name, kind))
    }

    fn definition(&mut self, condition: Term, all: &mut Vec<Definition>) -> Parsed<()> {
        let (doc, span, keyword) = (self.0.doc(), self.0.span(), self.0.text);
        let meaning: fn(&mut Self) -> Parsed<Meaning> = match keyword {
            "when" => return self.conditional_definitions(condition, all),
            "state" => |parser| parser.term_between(":", ";").map(state_field),
            "cell" => |parser| parser.term_between(":", ";").map(cell_field),
            "const" => |parser| parser.term_between("=", ";").map(constant),
            "let" => |parser| parser.term_between("=", ";").map(static_),
            "uses" => |parser| parser.nested(Nesting::Uses),
            "part" => |parser| parser.nested(Nesting::Part),
            "column" => |parser| parser.nested(Nesting::Column),
            "fn" => |parser| parser.routine(RoutineKind::Fn),
            "query" => |parser| parser.routine(RoutineKind::Query),
            "op" => |parser| parser.routine(RoutineKind::Op),
            "macro" => |parser| parser.routine(RoutineKind::Macro),
            "iterator" => |parser| parser.routine(RoutineKind::Iterator),
            _ => return self.expected("a definition"),
        };
        self.0.advance();
        all.push(definition(self.name()?, doc, span, condition, meaning(self)?));
        Ok(())
    }

    fn conditional_definitions(&mut self, outer: Term, all: &mut Vec<Definition>) -> Parsed<()> {
        let test = self.term_between("when", "{")?;
        while !self.0.eat("}") {
            self.definition(infix(BinOp::And, outer, test), all)?;
        }
        if self.0.eat("else") {
            let otherwise = infix(BinOp::And, outer, opposite(test));
            if self.0.text == "when" {
                return self.conditional_definitions(otherwise, all);
            }
            self.expect("{")?;
            while !self.0.eat("}") {
                self.definition(otherwise, all)?;
            }
        }
        Ok(())
    }

    fn nested(&mut self, nesting: Nesting) -> Parsed<Meaning> {
        self.expect(":")?;
        let meaning = nested(nesting, self.name()?, self.named("=")?);
        self.expect(";").map(|()| meaning)
    }

    fn variable(&mut self) -> Parsed<Variable> {
        Ok(variable(self.name()?, self.0.eat(":").then(|| self.term()).transpose()?))
    }

    fn routine(&mut self, kind: RoutineKind) -> Parsed<Meaning> {
        let variables = self.in_brackets(Self::variable)?;
        let results = if self.0.eat("->") { self.several(Self::term)? } else { Vec::new() };
        let body = match self.0.text {
            "=" => formula(self.term_between("=", ";")?),
            "{" => procedure(self.block()?),
            _ => self.expect(";").map(|()| required())?,
        };
        Ok(routine(kind, variables, results, body))
    }

    fn block(&mut self) -> Parsed<Step> {
        self.expect("{")?;
        let body = self.rest_of_block()?;
        self.expect("}").map(|()| body)
    }

    fn rest_of_block(&mut self) -> Parsed<Step> {
        let mut all = Vec::new();
        while self.0.text != "}" {
            all.push(located(self.0.span(), self.step()?));
        }
        Ok(steps(all))
    }

    fn step(&mut self) -> Parsed<Step> {
        let keyword = self.0.text;
        if matches!(keyword, "let" | "var" | "if" | "while" | "for" | "break" | "return" | "yield") {
            self.0.advance();
        }
        let step = match keyword {
            "let" | "var" => {
                let is_assignable = keyword == "var";
                return Ok(local(
                    self.name()?,
                    is_assignable,
                    self.term_between("=", ";")?,
                    self.rest_of_block()?,
                ));
            }
            "if" => {
                let (test, yes) = (self.term()?, self.block()?);
                let no = match self.0.eat("else") {
                    true if self.0.text == "if" => located(self.0.span(), self.step()?),
                    true => self.block()?,
                    false => steps([]),
                };
                return Ok(fork(test, yes, no));
            }
            "while" => return Ok(repeat(self.term()?, self.block()?)),
            "for" => {
                let names = self.several(Self::name)?;
                self.expect("in")?;
                let source = self.term()?;
                return Ok(match names[..] {
                    [name] if self.0.eat("..") => count(name, source, self.term()?, self.block()?),
                    _ => visit(names.into_iter().map(|name| variable(name, None)), source, self.block()?),
                });
            }
            "break" => leave(),
            "return" => give((self.0.text != ";").then(|| self.term()).transpose()?),
            "yield" => emit(self.several(Self::term)?),
            _ => {
                let first = self.term()?;
                match self.0.text.strip_suffix('=').map(operator) {
                    None => run(first),
                    Some(combine) => {
                        self.0.advance();
                        let value = self.term()?;
                        store(first, combine.map_or(value, |(_, combine)| combine(first, value)))
                    }
                }
            }
        };
        self.expect(";").map(|()| step)
    }

    fn term(&mut self) -> Parsed<Term> {
        let test = self.operation(1)?;
        if self.0.text == "?" {
            Ok(choice(test, self.term_between("?", ":")?, self.term()?))
        } else {
            Ok(test)
        }
    }

    fn operation(&mut self, loosest: u8) -> Parsed<Term> {
        let mut left = self.operand()?;
        while let Some((level, combine)) = operator(self.0.text).filter(|(level, _)| *level >= loosest) {
            self.0.advance();
            left = combine(left, self.operation(level + 1)?);
        }
        Ok(left)
    }

    fn operand(&mut self) -> Parsed<Term> {
        if self.0.eat("!") {
            return self.operand().map(opposite);
        } else if self.0.eat("-") {
            return self.operand().map(negative);
        } else if self.0.eat("~") {
            return Ok(bitwise(BitOp::Xor, self.operand()?, int_literal(-1)));
        }
        let mut term = match self.0.kind {
            Kind::Word if self.0.text == "record" => {
                self.expect("record").and_then(|()| self.named(":")).map(record)?
            }
            Kind::Word => word(self.name()?),
            Kind::Number => self.literal()?,
            _ if self.0.text == "(" => match self.in_brackets(Self::term)?[..] {
                [only] => only,
                ref parts => tuple(parts.iter().copied()),
            },
            _ => return self.expected("a value or a type"),
        };
        loop {
            term = match self.0.text {
                "(" => apply(term, self.in_brackets(Self::term)?),
                "[" => subscript(term, self.term_between("[", "]")?),
                "." => {
                    self.0.advance();
                    match self.0.text.parse() {
                        Ok(position) if self.0.eat(self.0.text) => dot_part(term, position),
                        _ => dot(term, self.name()?),
                    }
                }
                _ => return Ok(term),
            };
        }
    }

    /// One in hex gives the bits, and so may be negative.
    fn literal(&mut self) -> Parsed<Term> {
        let long = self.0.text.strip_suffix('L');
        let literal = match (long.unwrap_or(self.0.text).strip_prefix("0x"), long) {
            (Some(hex), Some(_)) => u64::from_str_radix(hex, 16).map(|bits| long_literal(bits.cast_signed())),
            (Some(hex), None) => u32::from_str_radix(hex, 16).map(|bits| int_literal(bits.cast_signed())),
            (None, Some(digits)) => digits.parse().map(long_literal),
            (None, None) => self.0.text.parse().map(int_literal),
        };
        literal
            .or_else(|_| self.expected("an Int, or a Long that ends in `L`"))
            .inspect(|_| _ = self.0.advance())
    }
}
