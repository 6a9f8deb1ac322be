//! The parser. It builds just what is written, without smart constructors.

use rustc_hash::FxHashMap;

use super::tokens::{MAGIC, ParseError, Token, VERSION, tokenize};
use crate::store::grow;
use crate::{Branch, Field, Form, Kind, Lang, Language, List, Name, Raw, Sort};

/// Abbreviations of abbreviations could make a small text stand for more nodes than any pass could visit.
const MOST_NODES_IN_SHORTHAND: usize = 1_000_000;

type Result<T> = std::result::Result<T, ParseError>;

/// Reads what [`print_program`](super::print_program) writes.
pub fn parse_program<Item: Sort>(text: &str) -> Result<List<Item>> {
    parse_any(&[<Item::Lang as Lang>::LANGUAGE], text).map(|(_, program)| List::from_raw(program))
}

/// Likewise, in whichever of the languages the text names.
pub fn parse_any(languages: &[&'static Language], text: &str) -> Result<(&'static Language, Raw)> {
    let tokens = tokenize(text)?;
    let language = header(languages, &tokens)?;
    let mut forms = FxHashMap::<_, Vec<_>>::default();
    language.own_forms().for_each(|form| forms.entry(form.name).or_default().push(form));
    let mut parser = Parser {
        language,
        forms,
        tokens,
        at: 3,
        abbreviations: FxHashMap::default(),
        variables: FxHashMap::default(),
        nodes: 0,
    };
    let mut items = Vec::new();
    while !parser.peek().is_empty() {
        if parser.peek().starts_with('%') {
            parser.abbreviation()?
        } else {
            items.push(parser.item()?.word())
        }
    }
    Ok((language, Raw::list(&Kind::Sort(language.item_sort()), &items)))
}

fn header(languages: &[&'static Language], tokens: &[Token]) -> Result<&'static Language> {
    let names = || languages.iter().map(|language| language.name).collect::<Vec<_>>().join(", ");
    let (token, message) = match tokens {
        [magic, version, name, _, ..] if magic.text == MAGIC => {
            match languages.iter().find(|language| language.name == name.text) {
                _ if version.text != VERSION.to_string() => {
                    (version, format!("this reads version {VERSION} of the format, not `{}`", version.text))
                }
                Some(language) => return Ok(language),
                None => (name, format!("expected the name of a language: {}", names())),
            }
        }
        _ => (&tokens[0], format!("expected `{MAGIC} {VERSION}` and then a language: {}", names())),
    };
    Err(ParseError::new(token.span.clone(), message))
}

/// A node that a word stands for, and its size as a tree.
type Shorthand = (Raw, usize);

struct Parser<'a> {
    language: &'static Language,
    /// By name, which several sorts may have.
    forms: FxHashMap<&'static str, Vec<&'static Form>>,
    tokens: Vec<Token<'a>>,
    at: usize,
    abbreviations: FxHashMap<&'a str, Shorthand>,
    variables: FxHashMap<Name, Shorthand>,
    /// How many nodes have been read, counting each word as what it stands for.
    nodes: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> &'a str {
        self.tokens[self.at].text
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = self.peek() == text;
        self.at += usize::from(found);
        found
    }

    fn error(&self, message: impl Into<String>) -> ParseError {
        ParseError::new(self.tokens[self.at].span.clone(), message)
    }

    fn expect(&mut self, text: &str) -> Result<()> {
        if self.eat(text) { Ok(()) } else { Err(self.error(format!("expected `{text}`"))) }
    }

    fn abbreviation(&mut self) -> Result<()> {
        let name = self.peek();
        if self.abbreviations.contains_key(name) {
            return Err(self.error(format!("`{name}` is defined twice")));
        }
        self.at += 1;
        self.expect("=")?;
        let meaning = self.shorthand()?;
        self.abbreviations.insert(name, meaning);
        Ok(())
    }

    fn shorthand(&mut self) -> Result<Shorthand> {
        let (span, before) = (self.tokens[self.at].span.clone(), self.nodes);
        let node = self.node(None)?;
        match self.nodes - before {
            size if size <= MOST_NODES_IN_SHORTHAND => Ok((node, size)),
            _ => Err(ParseError::new(span, format!("this stands for over {MOST_NODES_IN_SHORTHAND} nodes"))),
        }
    }

    /// The `where` follows its item, but is read first.
    fn item(&mut self) -> Result<Raw> {
        let start = self.at;
        self.at = self.tokens[start].next;
        if self.eat("where") {
            self.expect("[")?;
            while !self.eat("]") {
                let written = self.at;
                let (variable, size) = self.shorthand()?;
                let Some(name) = self.language.item_name(variable) else {
                    self.at = written;
                    return Err(self.error("expected a variable"));
                };
                self.variables.insert(name, (variable, size));
            }
        }
        let end = std::mem::replace(&mut self.at, start);
        let item = self.node_of(self.language.item_sort())?;
        self.variables.clear();
        self.at = end;
        Ok(item)
    }

    fn field(&mut self, kind: &Kind) -> Result<u32> {
        match kind {
            Kind::Sort(sort) => grow(|| self.node_of(sort)).map(Raw::word),
            Kind::Terminal(terminal) => {
                let is_word = !["(", ")", "[", "]", ""].contains(&self.peek());
                let word = is_word.then(|| (terminal.parse)(self.peek())).flatten();
                let word =
                    word.ok_or_else(|| self.error(format!("expected a value of type `{}`", terminal.name)))?;
                self.at += 1;
                Ok(word)
            }
            Kind::Tuple(parts) => {
                self.expect("(")?;
                let words = parts.iter().map(|(_, part)| self.field(part)).collect::<Result<Vec<u32>>>()?;
                self.expect(")")?;
                Ok(Raw::tuple(parts, &words).word())
            }
            Kind::List(element) | Kind::Optional(element) => {
                let most = if matches!(kind, Kind::List(_)) { usize::MAX } else { 1 };
                let mut words = Vec::new();
                self.expect("[")?;
                while self.peek() != "]" && words.len() < most {
                    words.push(self.field(element)?);
                }
                self.expect("]")?;
                Ok(Raw::list(element, &words).word())
            }
        }
    }

    fn node_of(&mut self, sort: &str) -> Result<Raw> {
        let (start, word) = (self.at, self.peek());
        if ["[", ")", "]"].contains(&word) {
            return Err(self.error(format!("expected a form of `{sort}`")));
        }
        if let Some(form) = self.language.plain_variable(sort)
            && word != "("
            && self.form(word, Some(sort)).is_none()
            && let Ok(name) = word.parse::<Name>()
            && !word.starts_with('%')
            && !self.variables.contains_key(&name)
        {
            self.at += 1;
            return Ok(Raw::of_form(form, &[name.encode()]));
        }
        let node = self.node(Some(sort))?;
        match self.language.form(&node.node()) {
            Some(Form { name, sort: found, .. }) if !self.language.is_within(found, sort) => {
                self.at = start;
                Err(self.error(format!("expected a form of `{sort}`, but `{name}` is one of `{found}`")))
            }
            _ => Ok(node),
        }
    }

    /// The form written `Call` or `Stmt::Call`. Of several, it is the one that a field of `sort` can hold.
    fn form(&self, word: &str, sort: Option<&str>) -> Option<&'static Form> {
        let named = |name: &str| self.forms.get(name).into_iter().flatten().copied();
        let fits = |form: &&Form| sort.is_some_and(|sort| self.language.is_within(form.sort, sort));
        match word.split_once("::") {
            Some((sort, name)) => named(name).find(|form| form.sort == sort),
            None => named(word).find(fits).or_else(|| named(word).next()),
        }
    }

    fn node(&mut self, sort: Option<&str>) -> Result<Raw> {
        let bracketed = self.eat("(");
        let word = self.peek();
        let Some(form) = self.form(word, sort) else {
            if word.is_empty() {
                return Err(self.error("the text ends too soon"));
            } else if bracketed {
                return Err(self.error(format!("`{}` has no form `{word}`", self.language.name)));
            }
            let variable = || self.variables.get(&word.parse().ok()?);
            let Some(&(node, size)) = self.abbreviations.get(word).or_else(variable) else {
                return Err(
                    self.error(format!("`{word}` is no form, abbreviation, or variable in a `where`"))
                );
            };
            self.at += 1;
            self.nodes += size;
            return Ok(node);
        };
        let wrong_count = |parser: &Self| parser.error(format!("expected `{}`", form.declaration()));
        if !bracketed && !form.fields.is_empty() {
            return Err(self.error(format!("`{word}` has fields, so it needs brackets")));
        }
        self.at += 1;
        let words = form.fields.iter().map(|kind| match self.peek() {
            ")" => Err(wrong_count(self)),
            _ => self.field(kind),
        });
        let words = words.collect::<Result<Vec<u32>>>()?;
        if bracketed && !self.eat(")") {
            return Err(wrong_count(self));
        }
        self.nodes += 1;
        Ok(Raw::of_form(form, &words))
    }
}
