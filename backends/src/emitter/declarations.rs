//! What a program declares, and the name of each thing in the target.

use heck::ToUpperCamelCase;
use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::emit::{Memo, Names, words};
use passmill_framework::{List, Name, Text, collect, exists, remembered};
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Effect};
use rustc_hash::FxHashMap;

use super::Target;

/// What a name names, so that a target can style it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The class.
    Class,
    /// A public method.
    Method,
    /// A private method.
    Helper,
    /// A function that needs no object: a private one that is pure, or the driver's.
    Function,
    /// A type.
    Type,
    /// A case of an enum.
    Case,
    /// A field of a record or tuple.
    Field,
    /// A state variable.
    State,
    /// A parameter or variable.
    Local,
}

/// The fields of a `Function` item.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Definition {
    pub name: Name,
    pub doc: Text,
    pub access: Access,
    pub effect: Effect,
    pub params: List<Param>,
    pub output: Output,
    pub body: Stmt,
}

impl Definition {
    /// The item, if it is a function.
    pub fn of(item: Item) -> Option<Definition> {
        let Function(name, doc, access, effect, params, output, body) = item.view() else { return None };
        Some(Definition { name, doc, access, effect, params, output, body })
    }

    /// `Method`, `Helper` or `Function`; for the constructor, `Class`.
    pub fn role(self) -> Role {
        match (self.access, self.effect) {
            (Access::Constructor, _) => Role::Class,
            (Access::Public, _) => Role::Method,
            (Access::Driver, _) | (Access::Private, Effect::Pure) => Role::Function,
            (Access::Private, _) => Role::Helper,
        }
    }

    /// A container's usual paths are straight-line code, and those that reorganize it are loops.
    pub fn inlining(self) -> Inlining {
        match exists!(self.body, low { While(..) | ForRange(..) | ForEach(..) | Label(..) => true }) {
            _ if self.access != Access::Private => Inlining::Default,
            false => Inlining::Always,
            true if self.effect == Effect::Writes => Inlining::Never,
            true => Inlining::Default,
        }
    }
}

/// What a target's compiler should be told about inlining a function.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Inlining {
    /// Inline it.
    Always,
    /// Keep it out of its callers.
    Never,
    /// Nothing.
    Default,
}

/// A program's declarations. Fields have a namespace of their own, and all else shares one, where the
/// API's names have first choice.
pub struct Declarations {
    /// The program.
    pub items: List<Item>,
    /// The class's name in the target.
    pub class: String,
    /// Its doc comment.
    pub doc: &'static str,
    /// The code to go before it.
    pub header: &'static str,
    /// The code to go after it.
    pub footer: &'static str,
    /// The driver's entry point, if there is a driver.
    pub main: Option<Name>,
    /// All that the names depend on: the items without their bodies, the Native types, and
    /// the target's own facts.
    pub(super) summary: List<Item>,
    pub(super) globals: Names,
    pub(super) externs: FxHashMap<Name, (List<Param>, &'static str)>,
    names: FxHashMap<(Role, Name), String>,
    cases: FxHashMap<(Type, Name), String>,
    /// The first alias of each record, tuple and enum type.
    definers: FxHashMap<Type, Name>,
    state_positions: FxHashMap<Name, usize>,
    vals: FxHashMap<Name, Type>,
    public: IndexSet<Type>,
    functions: FxHashMap<Name, Definition>,
}

impl Declarations {
    /// Those that the memo keeps, if only the bodies of functions have changed.
    pub(super) fn of(target: &dyn Target, items: List<Item>, memo: &mut Memo) -> Declarations {
        let outline = |item: Item| {
            let without_body = |f: Definition| {
                function(f.name, "".into(), f.access, f.effect, f.params, f.output, block([]))
            };
            let natives = collect!(item, low { NativeType(text) => text }).into_iter().unique().collect_vec();
            (Definition::of(item).map_or(item, without_body), natives)
        };
        let outlines = items.iter().map(|item| remembered(item, outline)).collect_vec();
        let natives = outlines.iter().flat_map(|outline| outline.1.iter().copied()).unique().collect_vec();
        let facts = natives.iter().copied().chain([Text::new(&target.facts())]);
        let summary = outlines
            .iter()
            .map(|outline| outline.0)
            .chain(facts.map(|text| remark("".into(), text)))
            .collect();
        let Some(mut known) = memo.take::<Declarations>(summary) else {
            return Declarations::new(target, items, summary, &natives);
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

    fn new(target: &dyn Target, items: List<Item>, summary: List<Item>, natives: &[Text]) -> Declarations {
        let syntax = target.syntax();
        let mut program = Declarations {
            items,
            class: String::new(),
            doc: "",
            header: "",
            footer: "",
            main: None,
            summary,
            globals: Names::new(syntax.reserved.split_ascii_whitespace(), syntax.is_reserved),
            externs: FxHashMap::default(),
            names: FxHashMap::default(),
            cases: FxHashMap::default(),
            definers: FxHashMap::default(),
            state_positions: FxHashMap::default(),
            vals: FxHashMap::default(),
            public: public_types(summary),
            functions: FxHashMap::default(),
        };
        let mut fields = program.globals.clone();
        program.globals.reserve(syntax.runtime.names());
        let wanted = program.gather(target);
        let claim = |program: &mut Declarations, roles: &[Role]| {
            for &(role, name) in wanted.iter().filter(|(role, _)| roles.contains(role)) {
                program.names.insert((role, name), program.globals.claim(&styled(target, role, name)));
            }
        };
        claim(&mut program, &[Role::Class]);
        claim(&mut program, &[Role::Method]);
        // Foreign text must still see what it names.
        program.globals.reserve(natives.iter().flat_map(|text| words(text.as_str())));
        claim(&mut program, &[Role::Type]);
        for ty in program.defined_types() {
            let EnumType(cases) = ty.view() else { continue };
            for case in cases {
                program.cases.insert((ty, case), program.globals.claim(&styled(target, Role::Case, case)));
            }
        }
        program
            .globals
            .reserve(program.externs.values().flat_map(|(params, text)| foreign_words(*params, text)));
        claim(&mut program, &[Role::State, Role::Helper, Role::Function]);

        for key @ (role, _) in &wanted {
            match role {
                Role::Class => program.class = fields.claim(&program.names[key]),
                Role::Type => drop(fields.claim(&program.names[key])),
                _ => {}
            }
        }
        for (name, _) in program.defined_types().into_iter().flat_map(parts) {
            let claim = || fields.claim(&styled(target, Role::Field, name));
            program.names.entry((Role::Field, name)).or_insert_with(claim);
        }
        program
    }

    /// Fills the tables, and lists the global names that are wanted.
    fn gather(&mut self, target: &dyn Target) -> Vec<(Role, Name)> {
        let mut wanted = Vec::new();
        for item in self.items {
            match item.view() {
                Class(name, doc, header, footer) => {
                    (self.doc, self.header, self.footer) = (doc.as_str(), header.as_str(), footer.as_str());
                    wanted.push((Role::Class, name));
                }
                Alias(name, ty) => {
                    if let RecordType(_) | TupleType(_) | EnumType(_) = ty.view() {
                        self.definers.entry(ty).or_insert(name);
                    }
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
                    self.state_positions.insert(name, self.state_positions.len());
                    wanted.push((Role::State, name));
                }
                Function(name, _, access, ..) if access != Access::Constructor => {
                    let function = Definition::of(item).expect("a function");
                    self.main =
                        self.main.or((access == Access::Driver && name.as_str() == "main").then_some(name));
                    self.functions.insert(name, function);
                    wanted.push((function.role(), name));
                }
                Function(..) | Remark(..) => {}
            }
        }
        wanted.sort_by_key(|(_, name)| name.serial() != 0);
        wanted
    }

    /// The target's name for a declared thing.
    pub fn name(&self, role: Role, name: Name) -> &str {
        self.names.get(&(role, name)).unwrap_or_else(|| panic!("no {role:?} is named `{name}`"))
    }

    /// The function of that name. A spelling may not depend on its body.
    pub fn function(&self, name: Name) -> Definition {
        *self.functions.get(&name).unwrap_or_else(|| panic!("no function is named `{name}`"))
    }

    /// The target's name for a function.
    pub fn function_name(&self, name: Name) -> &str {
        self.name(self.function(name).role(), name)
    }

    /// The name of a record, tuple, enum or handle type, or of the class.
    pub fn type_name(&self, ty: Type) -> &str {
        match ty.view() {
            ObjectType => &self.class,
            HandleType(name) => self.name(Role::Type, name),
            _ => {
                self.name(Role::Type, *self.definers.get(&ty).unwrap_or_else(|| panic!("{ty:?} has no name")))
            }
        }
    }

    /// Whether this alias is the one that defines its type, rather than another name for it.
    pub fn defines(&self, alias: Name, ty: Type) -> bool {
        self.definers.get(&ty) == Some(&alias)
    }

    /// The record, tuple and enum types, each after its parts.
    pub fn defined_types(&self) -> Vec<Type> {
        let defined = |item: Item| match item.view() {
            Alias(name, ty) if self.defines(name, ty) => Some(ty),
            _ => None,
        };
        self.items.iter().filter_map(defined).collect()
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

    /// The fields of a record or tuple type, by their names in the target.
    pub fn fields(&self, ty: Type) -> Vec<(&str, Type)> {
        parts(ty).into_iter().map(|(name, ty)| (self.name(Role::Field, name), ty)).collect()
    }

    /// How many state variables are declared before this one.
    pub fn state_position(&self, name: Name) -> usize {
        self.state_positions[&name]
    }

    /// The handle types, by their names in the target, each with the type of its `val`.
    pub fn handles(&self) -> impl Iterator<Item = (&str, Type)> {
        self.items.iter().filter_map(|item| match item.view() {
            HandleDef(name, val) => Some((self.name(Role::Type, name), val)),
            _ => None,
        })
    }

    /// The type of a handle's `val`.
    pub fn val_type(&self, handle: Name) -> Type {
        self.vals[&handle]
    }
}

fn public_types(summary: List<Item>) -> IndexSet<Type> {
    fn note(ty: Type, met: &mut IndexSet<Type>) {
        if !met.contains(&ty) {
            collect!(ty, low { stop Type(part) if part != ty => part })
                .into_iter()
                .for_each(|part| note(part, met));
            met.insert(ty);
        }
    }
    let seen = summary.iter().filter(|item| match item.view() {
        Alias(name, _) => name.serial() == 0,
        Function(_, _, access, ..) => matches!(access, Access::Public | Access::Constructor),
        other => matches!(other, HandleDef(..) | Extern(..)),
    });
    let mut met = IndexSet::new();
    seen.flat_map(|item| collect!(item, low { stop Type(ty) => ty })).for_each(|ty| note(ty, &mut met));
    met
}

/// A name in the target's style.
pub(super) fn styled(target: &dyn Target, role: Role, name: Name) -> String {
    match role {
        Role::Type if name.serial() != 0 => target.name(role, &name.as_str().to_upper_camel_case()),
        _ => target.name(role, name.as_str()),
    }
}

fn part(at: usize) -> Name {
    Name::new(&format!("_{at}"))
}

fn parts(ty: Type) -> Vec<(Name, Type)> {
    match ty.view() {
        RecordType(fields) => {
            fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (name, ty)).collect()
        }
        TupleType(types) => types.iter().enumerate().map(|(at, ty)| (part(at), ty)).collect(),
        _ => Vec::new(),
    }
}

/// The words of an extern's text, but for those that only name its parameters.
fn foreign_words(params: List<Param>, text: &'static str) -> impl Iterator<Item = &'static str> {
    let is_param =
        move |word: &str| params.iter().map(Param::view).any(|Param(name, _)| name.as_str() == word);
    text.split('{')
        .map(move |piece| {
            piece.split_once('}').filter(|(word, _)| is_param(word)).map_or(piece, |(_, rest)| rest)
        })
        .flat_map(words)
}
