//! What a program declares, and the name of each thing in the target.

use std::sync::{Arc, Mutex};

use indexmap::{IndexMap, IndexSet};
use passmill_framework::emit::{Memo, Names};
use passmill_framework::{List, Name, collect, origin, summarized};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Cursor, parts_first};
use rustc_hash::{FxHashMap, FxHashSet};

use super::outline::Outline;
use super::{Declarations, Definition, Role, Target, lazy};

impl Declarations {
    /// Those that the memo keeps, if only the bodies of functions have changed.
    pub(super) fn of(target: &dyn Target, items: List<Item>, memo: &mut Memo) -> Declarations {
        let context = (Arc::clone(&summarized(items, Outline::of, Outline::of_all)), target.facts());
        let Some(mut known) = memo.take::<Declarations>(context.clone()) else {
            return Declarations::new(target, items, context);
        };
        for (_, new) in known.items.iter().zip(items).filter(|(old, new)| old != new) {
            if let Some(function) =
                Definition::of(new).filter(|function| function.access != Access::Constructor)
            {
                known.functions.insert(function.name, function);
            }
        }
        Declarations { items, ..known }
    }

    fn new(target: &dyn Target, items: List<Item>, context: (Arc<Outline>, String)) -> Declarations {
        let Outline { declarations, natives, constants } = &*Arc::clone(&context.0);
        let syntax = target.syntax();
        let mut program = Declarations {
            items,
            class: String::new(),
            doc: "",
            header: "",
            footer: "",
            main: None,
            receiver: target.receiver(),
            runtime: syntax.runtime,
            renamed: FxHashMap::default(),
            context,
            section: Mutex::default(),
            globals: Names::new(syntax.reserved.split_ascii_whitespace(), syntax.is_reserved),
            externs: FxHashMap::default(),
            names: FxHashMap::default(),
            cases: FxHashMap::default(),
            constants: IndexMap::new(),
            scopes: FxHashMap::default(),
            definers: FxHashMap::default(),
            state_positions: FxHashMap::default(),
            field_items: FxHashMap::default(),
            cursors: FxHashMap::default(),
            types_and_cases: FxHashSet::default(),
            aliases: Vec::new(),
            vals: IndexMap::new(),
            public: public_types(declarations),
            functions: FxHashMap::default(),
        };
        let wanted = program.gather(target);
        program.choose_names(target, &wanted, natives);
        program.name_constants(target, constants);
        program.name_members(target, natives);
        program
    }

    /// Fills the tables, and lists the global names that are wanted.
    fn gather(&mut self, target: &dyn Target) -> Vec<(Role, Name)> {
        let mut wanted = Vec::new();
        for (at, item) in self.items.iter().enumerate() {
            match item.view() {
                Class(name, doc, header, footer) => {
                    (self.doc, self.header, self.footer) = (doc.as_str(), header.as_str(), footer.as_str());
                    wanted.push((Role::Class, name));
                }
                Alias(name, ty) => {
                    if let RecordType(_) | TupleType(_) | EnumType(_) = ty.view() {
                        self.definers.entry(ty).or_insert(name);
                    }
                    self.aliases.push((name, ty));
                    wanted.push((Role::Type, name));
                }
                HandleDef(name, val) => {
                    self.vals.insert(name, val);
                    wanted.push((Role::Type, name));
                }
                Extern(name, params, _, spellings) => {
                    self.externs.extend(target.extern_text(spellings).map(|text| (name, (params, text))));
                }
                State(name, _) => {
                    self.add_field(None, name, at);
                    wanted.push((Role::State, name));
                }
                Function(name, _, access, ..) if access != Access::Constructor => {
                    let function = Definition::of(item).expect("a function");
                    self.main =
                        self.main.or((access == Access::Driver && name.as_str() == "main").then_some(name));
                    self.functions.insert(name, function);
                    wanted.extend(function.container.is_none().then_some((function.role(), name)));
                }
                Container(name, _) => {
                    wanted.push((Role::Type, name));
                    Cursor::named(name).into_iter().for_each(|cursor| self.add_cursor(cursor));
                    wanted.extend(lazy::wanted_name(target, name).map(|_| (Role::Method, name)));
                }
                ContainerField(name, container, ..) => self.add_field(Some(container), name, at),
                Function(..) | Remark(..) => {}
            }
        }
        wanted.sort_by_key(|(_, name)| name.serial() != 0);
        wanted
    }

    fn add_field(&mut self, owner: Option<Name>, name: Name, at: usize) {
        let fields = self.field_items.entry(owner).or_default();
        self.state_positions.insert(name, fields.len());
        fields.push(at);
    }

    /// The target's name for a declared thing.
    pub fn name(&self, role: Role, name: Name) -> &str {
        self.names.get(&(role, name)).unwrap_or_else(|| panic!("no {role:?} is named `{name}`"))
    }

    /// Whether a method or a helper has that name in the target.
    pub fn has_method(&self, text: &str) -> bool {
        self.functions.values().any(|own| own.container.is_none() && self.function_name(own.name) == text)
            || self.cursors().any(|lazy| lazy.name == text)
    }

    /// Whether a type or an enum's case has that name in the target.
    pub fn has_type_or_case(&self, text: &str) -> bool {
        self.types_and_cases.contains(text)
    }

    /// The function of that name. A spelling may not depend on its body.
    pub fn function(&self, name: Name) -> Definition {
        *self.functions.get(&name).unwrap_or_else(|| panic!("no function is named `{name}`"))
    }

    /// The target's name for a function.
    pub fn function_name(&self, name: Name) -> &str {
        self.name(self.function(name).role(), name)
    }

    /// The name of a record, tuple, enum, handle or container type, or of the class.
    pub fn type_name(&self, ty: Type) -> &str {
        match ty.view() {
            ObjectType => &self.class,
            HandleType(name) | ContainerType(name) => self.name(Role::Type, name),
            _ => {
                self.name(Role::Type, *self.definers.get(&ty).unwrap_or_else(|| panic!("{ty:?} has no name")))
            }
        }
    }

    /// Whether this alias is the one that defines its type, rather than another name for it.
    pub fn defines(&self, alias: Name, ty: Type) -> bool {
        self.definers.get(&ty) == Some(&alias)
    }

    /// Each container and its doc comment, after those that it holds.
    pub fn containers(&self) -> impl Iterator<Item = (Name, &'static str)> + use<> {
        let container = |item: Item| match item.view() {
            Container(name, doc) => Some((name, doc.as_str())),
            _ => None,
        };
        writing_types(self.items, self.items.iter().filter_map(container))
    }

    /// Each `NamedConstant`, after its name in the target.
    pub fn constants(&self) -> impl Iterator<Item = (&str, Expr)> {
        self.constants.iter().map(|(constant, name)| (name.as_str(), *constant))
    }

    /// Each alias, and its type.
    pub fn aliases(&self) -> impl Iterator<Item = (Name, Type)> {
        writing_types(self.items, self.aliases.iter().copied())
    }

    /// The record, tuple and enum types, each after its parts.
    pub fn defined_types(&self) -> impl Iterator<Item = Type> {
        self.aliases().filter(|&(name, ty)| self.defines(name, ty)).map(|(_, ty)| ty)
    }

    /// The types that a client or an extern can meet, each after its parts.
    pub fn public_types(&self) -> impl Iterator<Item = Type> {
        self.public.iter().copied()
    }

    /// Whether it is one of those, rather than internal.
    pub fn is_public(&self, ty: Type) -> bool {
        self.public.contains(&ty)
    }

    /// The target's name for a case of an enum.
    pub fn case_name(&self, ty: Type, case: Name) -> &str {
        &self.cases[&(ty, case)]
    }

    /// The target's name for the field at a position of a tuple.
    pub fn part_name(&self, at: usize) -> &str {
        self.name(Role::Field, part(at))
    }

    /// The record or tuple from which an expression takes a field, and the field's name in the target.
    pub fn field_read(&self, expr: Expr) -> Option<(Expr, &str)> {
        match expr.view() {
            GetField(whole, name) => Some((whole, self.name(Role::Field, name))),
            GetPart(whole, at) => Some((whole, self.part_name(at as usize))),
            _ => None,
        }
    }

    /// The fields of a record or tuple type, by their names in the target.
    pub fn fields(&self, ty: Type) -> Vec<(&str, Type)> {
        parts(ty).into_iter().map(|(name, ty)| (self.name(Role::Field, name), ty)).collect()
    }

    /// How many state variables, or fields of its container, are declared before this one.
    pub fn state_position(&self, name: Name) -> usize {
        self.state_positions[&name]
    }

    /// The handle types, by their names in the target, each with the type of its `val`.
    pub fn handles(&self) -> impl Iterator<Item = (&str, Type)> {
        let vals = writing_types(self.items, self.vals.iter().map(|(name, val)| (*name, *val)));
        vals.map(|(name, val)| (self.name(Role::Type, name), val))
    }

    /// The type of a handle's `val`.
    pub fn val_type(&self, handle: Name) -> Type {
        self.vals[&handle]
    }
}

/// In a trace, the lines that a loop over these types writes for each come from its declaration.
fn writing_types<T>(
    items: List<Item>,
    types: impl Iterator<Item = (Name, T)>,
) -> impl Iterator<Item = (Name, T)> {
    let mut scope = None;
    types.inspect(move |&(name, _)| {
        if origin::is_tracing() {
            let declares = |item: &Item| matches!(item.view(), Alias(own, _) | HandleDef(own, _) | Container(own, _) if own == name);
            drop(scope.take());
            scope = items.iter().find(declares).map(origin::writing);
        }
    })
}

fn public_types(declarations: &[Item]) -> IndexSet<Type> {
    let seen = declarations.iter().copied().filter(|item| match item.view() {
        Alias(name, _) => name.serial() == 0,
        Function(_, _, access, ..) => matches!(access, Access::Public | Access::Constructor),
        other => matches!(other, HandleDef(..) | Extern(..)),
    });
    parts_first(seen.flat_map(|item| collect!(item, low { stop Type(ty) => ty })), |_| true).collect()
}

fn part(at: usize) -> Name {
    Name::new(&format!("_{at}"))
}

pub(super) fn parts(ty: Type) -> Vec<(Name, Type)> {
    match ty.view() {
        RecordType(fields) => {
            fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (name, ty)).collect()
        }
        TupleType(types) => types.iter().enumerate().map(|(at, ty)| (part(at), ty)).collect(),
        _ => Vec::new(),
    }
}
