//! The printer.

use pretty::{Arena, DocAllocator, DocBuilder};

use super::shorthand::Shorthand;
use super::{MAGIC, VERSION};
use crate::store::grow;
use crate::{Branch, Form, Kind, Lang, Language, List, Name, Raw, Sort};

const WIDTH: usize = 100;
/// Deeper levels are not indented further, or the text of a deep tree would be quadratic.
const MOST_INDENTS: usize = 30;

type Doc<'a> = DocBuilder<'a, Arena<'a>>;

/// A node or list as an S-expression, with nothing left out.
pub fn print<B: Branch>(node: B) -> String {
    let arena = Arena::new();
    let mut printer = Printer { arena: &arena, language: <B::Lang as Lang>::LANGUAGE, short: None };
    printer.field(&B::KIND, node.encode(), 0).pretty(WIDTH).to_string()
}

/// A program as [`parse_program`](super::parse_program) reads it.
pub fn print_program<Item: Sort>(program: List<Item>) -> String {
    print_any(<Item::Lang as Lang>::LANGUAGE, program.raw(), None)
}

/// Likewise, for a language that is chosen at run time. With `only`, just the items of that name.
pub fn print_any(language: &Language, program: Raw, only: Option<&str>) -> String {
    let wanted = |item: &Raw| only.is_none() || language.item_name(*item).map(Name::as_str) == only;
    let (definitions, items) = print_items(language, program, language.items(program).filter(wanted));
    let mut text = format!("{MAGIC} {VERSION} {}\n{definitions}", language.name);
    text.extend(items.iter().flat_map(|item| ["\n", item, "\n"]));
    text
}

/// The lines that define the abbreviations in some items of a program, and the text of each item.
pub fn print_items(
    language: &Language,
    program: Raw,
    items: impl IntoIterator<Item = Raw>,
) -> (String, Vec<String>) {
    let mut short = Shorthand::new(language, program);
    let print = |item| Printer { arena: &Arena::new(), language, short: Some(&mut short) }.item(item);
    let items = items.into_iter().map(print).collect();
    (short.definitions, items)
}

struct Printer<'a> {
    arena: &'a Arena<'a>,
    language: &'a Language,
    short: Option<&'a mut Shorthand>,
}

impl<'a> Printer<'a> {
    fn item(&mut self, item: Raw) -> String {
        let mut doc = self.in_full(item, 0);
        let annotated = self.short.as_mut().map(|short| short.end_item()).unwrap_or_default();
        let variables: Vec<String> =
            annotated.into_iter().map(|variable| self.on_one_line(variable)).collect();
        if !variables.is_empty() {
            let list = self.arena.intersperse(variables, self.arena.softline()).align().brackets();
            doc = doc.append(self.arena.hardline()).append("  where ").append(list);
        }
        doc.pretty(WIDTH).to_string()
    }

    fn field(&mut self, kind: &Kind, word: u32, depth: usize) -> Doc<'a> {
        let arena = self.arena;
        match kind {
            Kind::Terminal(terminal) => arena.text((terminal.print)(word)),
            Kind::Sort(sort) => grow(|| self.node(sort, Raw::from_word(word), depth)),
            Kind::Tuple(parts) => {
                let tuple = Raw::from_word(word).node();
                let parts = parts
                    .iter()
                    .enumerate()
                    .map(|(at, (_, kind))| self.field(kind, tuple.word(at), depth + 1));
                arena.intersperse(parts, arena.line()).nest((depth < MOST_INDENTS).into()).parens().group()
            }
            Kind::List(element) | Kind::Optional(element) => {
                let list = Raw::from_word(word).node();
                let elements = (0..list.len()).map(|at| self.field(element, list.word(at), depth));
                arena
                    .intersperse(elements, arena.line())
                    .nest((depth < MOST_INDENTS).into())
                    .brackets()
                    .group()
            }
        }
    }

    fn node(&mut self, sort: &str, raw: Raw, depth: usize) -> Doc<'a> {
        let form = self.form(raw);
        let bare_name = self.short.as_mut().and_then(|short| short.bare_name(sort, raw, form));
        match bare_name.or_else(|| self.annotation(raw, form)) {
            Some(text) => self.arena.text(text),
            None => self.in_full(raw, depth),
        }
    }

    fn annotation(&mut self, raw: Raw, form: &Form) -> Option<String> {
        let short = self.short.as_mut().filter(|short| short.annotation_sorts.contains(&form.sort))?;
        if let Some(known) = short.annotations.get(&raw) {
            return Some(known.clone());
        }
        let outer = std::mem::replace(&mut short.is_in_annotation, true);
        let text = self.on_one_line(raw);
        let short = self.short.as_mut()?;
        short.is_in_annotation = outer;
        let written = short.abbreviate(raw, form, text);
        short.annotations.insert(raw, written.clone());
        Some(written)
    }

    /// This text may stand in no field, so a form whose name is in two sorts says its sort.
    fn on_one_line(&mut self, raw: Raw) -> String {
        let (form, mut text) = (self.form(raw), self.in_full(raw, 0).pretty(usize::MAX).to_string());
        if self.short.as_ref().is_some_and(|short| short.is_ambiguous(form)) {
            text.insert_str(usize::from(!form.fields.is_empty()), &format!("{}::", form.sort));
        }
        text
    }

    /// Leading fields share the form's line if they fit; a form's alternatives or body get their own.
    fn in_full(&mut self, raw: Raw, depth: usize) -> Doc<'a> {
        let (arena, node, form) = (self.arena, raw.node(), self.form(raw));
        let Some(last) = form.fields.last() else { return arena.text(form.name) };
        let mut doc = arena.text(form.name);
        for (at, kind) in form.fields.iter().enumerate() {
            let is_last = at + 1 == form.fields.len();
            let is_scoped = form.scoped >> at & 1 == 1;
            // A chain of one binder, as in `let a in let b in ..`, does not drift to the right.
            let is_chained = is_last && is_scoped && Raw::from_word(node.word(at)).node().tag() == form.tag;
            let field = self.field(kind, node.word(at), depth + usize::from(!is_chained));
            let is_alternative = form.scoped == 0 && kind.sort().is_some() && kind.sort() == last.sort();
            let field = match kind {
                Kind::Terminal(_) => arena.space().append(field),
                _ if is_last || is_alternative => arena.line().append(field),
                _ => arena.line().append(field).group(),
            };
            doc = doc.append(field.nest(if is_chained || depth >= MOST_INDENTS { 0 } else { 2 }));
        }
        doc.parens().group()
    }

    fn form(&self, raw: Raw) -> &'static Form {
        self.language.form(&raw.node()).unwrap_or_else(|| self.language.refuse(raw.node().tag()))
    }
}
