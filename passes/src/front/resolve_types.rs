//! Takes types as they are written. Leaves `Named` only for handles and `Map`, each known to be right.
//!
//! ```text
//! type Id = Long   state ids : Set<Id>
//! type Id = Long   state ids : Set<Long>
//! ```

use std::cell::RefCell;

use passmill_framework::{Diagnostic, Diagnostics, List, Map, Name, Pass, Span, collect, rewrite};
use passmill_ir::surface::{self, *};
use passmill_ir::{Kind, held_type, optional_type};
use rustc_hash::FxHashMap;

use super::limits::{NESTING, excess_of_type, with_stack};
use super::span_of;
use passmill_framework::near_miss::suggest;

/// Each built-in type, and how it is written.
pub const BUILT_IN: [(&str, &str); 11] = [
    ("Int", "Int"),
    ("Long", "Long"),
    ("Float", "Float"),
    ("Double", "Double"),
    ("Bool", "Bool"),
    ("String", "String"),
    ("Bound", "Bound"),
    ("Bag", "Bag<T>"),
    ("Set", "Set<T>"),
    ("List", "List<T>"),
    ("Map", "Map<K, V>"),
];

pub fn resolve_types() -> Pass<Item, Item> {
    Pass::with_context("resolve-types", "Writes out type aliases.", declarations, |item, declarations| {
        resolve_item(item, declarations).map(|item| [item])
    })
}

/// The items whose types are right.
pub fn resolve_what_can_be(program: List<Item>) -> List<Item> {
    let declarations = declarations(program);
    program.iter().filter_map(|item| resolve_item(item, declarations.clone()).ok()).collect()
}

fn declarations(program: List<Item>) -> Map<Name, Item> {
    Map::from_iter(collect!(program, surface { stop Alias(name, _) | HandleDef(name, _) => (name, this) }))
}

fn resolve_item(item: Item, declarations: Map<Name, Item>) -> Result<Item, Diagnostics> {
    let resolver = RefCell::new(Resolver {
        item,
        declarations,
        aliases: FxHashMap::default(),
        errors: Vec::new(),
        depth: 0,
    });
    let resolved = rewrite!(item, surface { before Type(ty) => resolver.borrow_mut().whole(ty) });
    let errors = resolver.into_inner().errors;
    if errors.is_empty() { Ok(resolved) } else { Err(errors) }
}

struct Resolver {
    item: Item,
    declarations: Map<Name, Item>,
    /// What each alias stands for; `None` while that is being worked out.
    aliases: FxHashMap<Name, Option<Type>>,
    errors: Diagnostics,
    depth: usize,
}

impl Resolver {
    fn whole(&mut self, ty: Type) -> Type {
        let resolved = self.resolve(ty);
        if let Some(excess) = excess_of_type(resolved) {
            let error = Diagnostic::new(format!("this type {excess}"));
            self.errors.push(error.at(span_of(self.item), "").help("put some of it behind a `handletype`"));
        }
        resolved
    }

    fn resolve(&mut self, ty: Type) -> Type {
        if self.depth == NESTING {
            let error = Diagnostic::new(format!("this type nests over {NESTING} levels deep"));
            let error = error.at(span_of(self.item), "");
            return if self.errors.contains(&error) { int_type() } else { self.refuse(error) };
        }
        self.depth += 1;
        let resolved = with_stack(|| match ty.view() {
            Named(span, name, arguments) => {
                let arguments: Vec<_> = arguments.iter().map(|argument| self.resolve(argument)).collect();
                self.named(span, name, &arguments)
            }
            TupleType(parts) => tuple_type(parts.iter().map(|part| self.resolve(part))),
            RecordType(fields) => record_type(
                fields
                    .iter()
                    .map(FieldType::view)
                    .map(|FieldType(name, ty)| field_type(name, self.resolve(ty))),
            ),
            _ => ty,
        });
        self.depth -= 1;
        resolved
    }

    fn named(&mut self, span: Span, name: Name, arguments: &[Type]) -> Type {
        let declared = self.declarations.get(&name).copied();
        match (declared.map(Item::view), name.as_str(), arguments) {
            (Some(Alias(_, meaning)), _, []) => self.alias(span, name, meaning),
            (Some(_), _, []) | (_, "Map", [_, _]) => named(span, name, arguments.iter().copied()),
            (_, "Int" | "Bound", []) => int_type(),
            (_, "Long", []) => long_type(),
            (_, "Float", []) => float_type(),
            (_, "Double", []) => double_type(),
            (_, "?", &[held]) if held_type(held).is_some() => self.refuse(
                Diagnostic::new("an optional cannot hold an optional")
                    .at(span, "")
                    .help("leave out this `?`"),
            ),
            // That is a handle.
            (_, "?", &[held]) if matches!(held.view(), Named(_, _, arguments) if arguments.is_empty()) => {
                held
            }
            (_, "?", &[held]) => optional_type(held),
            (_, "Bool", []) => bool_type(),
            (_, "String", []) => string_type(),
            (_, "Bag", &[element]) => collection_type(Kind::Bag, element),
            (_, "Set", &[element]) => collection_type(Kind::Set, element),
            (_, "List", &[element]) => collection_type(Kind::List, element),
            _ => self.refuse(self.unknown(span, name.as_str(), declared.is_some())),
        }
    }

    fn alias(&mut self, span: Span, name: Name, meaning: Type) -> Type {
        match self.aliases.get(&name) {
            Some(Some(known)) => return *known,
            Some(None) => return int_type(),
            None => {}
        }
        if matches!(self.item.view(), Alias(own, _) if own == name) {
            let error = Diagnostic::new(format!("the type `{name}` contains itself"))
                .at(span_of(self.item), "")
                .at(span, "here")
                .help(format!("declare it as `handletype {name}`: a handle may refer to its own type"));
            self.aliases.insert(name, None);
            return self.refuse(error);
        }
        self.aliases.insert(name, None);
        let resolved = self.resolve(meaning);
        self.aliases.insert(name, Some(resolved));
        resolved
    }

    fn unknown(&self, span: Span, name: &str, is_declared: bool) -> Diagnostic {
        let built_in = BUILT_IN.iter().find(|(known, _)| *known == name).map(|(_, example)| *example);
        match built_in.or(is_declared.then_some(name)) {
            Some(example) => Diagnostic::new(format!("`{name}` has the wrong number of type arguments"))
                .at(span, "")
                .help(format!("write `{example}`")),
            None => {
                let error = Diagnostic::new(format!("there is no type `{name}`")).at(span, "");
                let declared = self.declarations.keys().map(|known| known.as_str());
                let error = error.help(format!(
                    "declare it, or use one of {}",
                    BUILT_IN.map(|(_, example)| example).join(", ")
                ));
                match name {
                    "Option" | "Optional" | "Maybe" => error.help("an optional is written `T?`"),
                    _ => suggest(error, name, declared.chain(BUILT_IN.map(|(name, _)| name))),
                }
            }
        }
    }

    /// Keeps an error that is this item's own: the alias in which it lies reports any other.
    fn refuse(&mut self, error: Diagnostic) -> Type {
        if error.labels[0].span.item == span_of(self.item).item {
            self.errors.push(error);
        }
        int_type()
    }
}
