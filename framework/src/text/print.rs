//! The printer.

use pretty::DocAllocator;

use super::s_expression::{self, Arena, Doc, WIDTH};
use super::shorthand::Shorthand;
use super::tokens::{MAGIC, VERSION};
use crate::store::grow;
use crate::{Branch, Form, Kind, Lang, Language, List, Name, Raw, Role, Sort};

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
            Kind::Tuple(_) | Kind::List(_) | Kind::Optional(_) => {
                let (holder, inner) =
                    (Raw::from_word(word).node(), depth + usize::from(matches!(kind, Kind::Tuple(_))));
                let part = |at| self.field(kind.part(Role::Plain, at).1, holder.word(at), inner);
                s_expression::sequence(arena, kind, depth, (0..holder.len()).map(part))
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

    fn in_full(&mut self, raw: Raw, depth: usize) -> Doc<'a> {
        let (node, form) = (raw.node(), self.form(raw));
        s_expression::node(self.arena, (raw, form), depth, |at, depth| {
            self.field(&form.fields[at], node.word(at), depth)
        })
    }

    fn form(&self, raw: Raw) -> &'static Form {
        self.language.form(&raw.node()).unwrap_or_else(|| self.language.refuse(raw.node().tag()))
    }
}
