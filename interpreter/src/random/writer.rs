//! A spec as it is being written, and the names that an expression can use.

use fastrand::Rng;
use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::typed::*;
use passmill_ir::{Kind, held_type};

/// An expression that needs no brackets around it, with its type.
#[derive(Clone)]
pub(super) struct Term {
    pub text: String,
    pub ty: Type,
}

impl Term {
    pub fn new(text: impl Into<String>, ty: Type) -> Term {
        Term { text: text.into(), ty }
    }
}

impl std::fmt::Display for Term {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str(&self.text)
    }
}

/// A state variable that is a Bag, Set or List.
#[derive(Clone)]
pub(super) struct Stored {
    pub name: String,
    pub kind: Kind,
    pub row: Type,
    /// Whether an invariant says that the rows' `id`s differ.
    pub keyed: bool,
}

/// An op that assumes nothing, so that any other may call it.
#[derive(Clone)]
pub(super) struct Callable {
    pub name: String,
    pub parameters: Vec<Type>,
    pub result: Option<Type>,
}

#[derive(Default)]
pub(super) struct Writer {
    pub rng: Rng,
    /// The chance, in percent, of straying from the shapes that the optimizer knows.
    pub wildness: u32,
    /// Whether comprehensions have one source and only the conditions that one index answers.
    pub is_plain: bool,
    pub items: Vec<String>,
    pub aliases: IndexMap<Type, String>,
    pub vals: IndexMap<Name, Type>,
    pub state: Vec<Term>,
    pub stored: Vec<Stored>,
    pub callable: Vec<Callable>,
    /// The parts of each variable that is written as a pattern, such as `(x1, x2)`.
    patterns: IndexMap<String, Vec<Term>>,
    /// These five belong to the method that is being written.
    pub parameters: Vec<Term>,
    pub assumptions: Vec<String>,
    pub locals: Vec<Term>,
    pub result: Option<Type>,
    pub is_in_loop: bool,
    names: u32,
}

impl Writer {
    pub fn new(seed: u64) -> Writer {
        let mut writer = Writer { rng: Rng::with_seed(seed), ..Writer::default() };
        writer.wildness = writer.pick(&[0, 0, 8, 20, 50]);
        writer
    }

    pub fn finish(mut self) -> String {
        if self.chance(10) {
            self.rng.shuffle(&mut self.items);
        }
        format!("Random:\n{}", self.items.iter().map(|item| format!("    {item}\n")).join(""))
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn strays(&mut self) -> bool {
        self.chance(self.wildness)
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.usize(..choices.len())].clone()
    }

    pub fn any_stored(&mut self) -> Stored {
        self.rng.choice(&self.stored).expect("a spec has a collection").clone()
    }

    /// A name that nothing else in the spec has.
    pub fn name(&mut self, stem: &str) -> String {
        self.names += 1;
        format!("{stem}{}", self.names)
    }

    pub fn spell(&self, ty: Type) -> String {
        self.aliases.get(&ty).cloned().unwrap_or_else(|| self.spell_out(ty))
    }

    pub fn spell_out(&self, ty: Type) -> String {
        passmill_ir::spell_form(passmill_ir::any::of(ty), &|part| self.spell(of(part)))
    }

    pub fn signature(&self, name: &str, parameters: &[Term]) -> String {
        format!(
            "{name}({})",
            parameters.iter().map(|given| format!("{given} : {}", self.spell(given.ty))).join(", ")
        )
    }

    /// Adds a method, with the parameters and assumptions that its body asked for.
    pub fn method(&mut self, keyword: &str, stem: &str, body: String) {
        let (name, mut parameters) = (self.name(stem), std::mem::take(&mut self.parameters));
        self.rng.shuffle(&mut parameters);
        let assumptions =
            self.assumptions.drain(..).map(|holds| format!("\n        assume {holds};")).join("");
        let (signature, result) = (self.signature(&name, &parameters), self.result.take());
        let gives = result.map(|ty| format!(" : {}", self.spell(ty))).unwrap_or_default();
        self.items.push(format!("{keyword} {signature}{gives}{assumptions}\n        {body}"));
        if keyword.ends_with("op") && assumptions.is_empty() {
            self.callable.push(Callable {
                name,
                parameters: parameters.iter().map(|given| given.ty).collect(),
                result,
            });
        }
    }

    /// A parameter of the method: a new one, or now and then one that it has.
    pub fn parameter(&mut self, ty: Type) -> Term {
        let reused =
            self.rng.choice(self.parameters.iter().filter(|old| old.ty == ty).collect_vec()).cloned();
        let percent = if self.parameters.len() < 4 { 20 } else { 100 };
        reused.filter(|_| self.chance(percent)).unwrap_or_else(|| {
            let new = Term::new(self.name("p"), ty);
            self.parameters.push(new.clone());
            new
        })
    }

    /// A variable to bind. Now and then it hides another of its type.
    pub fn local(&mut self, ty: Type) -> Term {
        let others = self.locals.iter().chain(&self.parameters).filter(|other| other.ty == ty).collect_vec();
        let hidden = self.rng.choice(others).cloned();
        hidden.filter(|_| self.chance(12)).unwrap_or_else(|| self.pattern(ty))
    }

    /// A new name, or for a tuple perhaps one for each part. The same text is an expression for the whole.
    pub fn pattern(&mut self, ty: Type) -> Term {
        match ty.view() {
            TupleType(parts) if self.chance(50) => {
                let parts = parts.iter().map(|part| self.pattern(part)).collect_vec();
                let text = format!("({})", parts.iter().join(", "));
                self.patterns.insert(text.clone(), parts);
                Term::new(text, ty)
            }
            _ => Term::new(self.name("x"), ty),
        }
    }

    /// The names that a variable or pattern binds.
    pub fn names_in(&self, variable: &Term) -> Vec<Term> {
        match self.patterns.get(&variable.text) {
            Some(parts) => parts.iter().flat_map(|part| self.names_in(part)).collect(),
            None => vec![variable.clone()],
        }
    }

    /// Writes something with one more variable in scope.
    pub fn with_local<R>(&mut self, ty: Type, inside: impl FnOnce(&mut Writer, &Term) -> R) -> R {
        let local = self.local(ty);
        self.locals.push(local.clone());
        let result = inside(self, &local);
        self.locals.pop();
        result
    }

    /// A term and its parts, through at most three handles.
    pub fn paths(&self, whole: &Term) -> Vec<Term> {
        let mut found = vec![whole.clone()];
        let mut next = 0;
        while let Some(Term { text, ty }) = found.get(next).cloned() {
            next += 1;
            match ty.view() {
                _ if let Some(parts) = self.patterns.get(&text) => found.extend(parts.iter().cloned()),
                HandleType(name) if text.matches(".val").count() < 3 => {
                    found.push(Term::new(format!("{text}.val"), self.vals[&name]));
                }
                _ => found
                    .extend(fields(ty).into_iter().map(|(name, ty)| Term::new(format!("{text}.{name}"), ty))),
            }
        }
        found
    }

    /// One of the paths from some terms whose type is wanted.
    pub fn path(&mut self, wholes: &[Term], wanted: impl Fn(Type) -> bool) -> Option<Term> {
        let found =
            wholes.iter().flat_map(|whole| self.paths(whole)).filter(|path| wanted(path.ty)).collect_vec();
        // The earlier of two, which leans to the shorter paths.
        let at = self.rng.choice(0..found.len())?.min(self.rng.usize(..found.len() * 2));
        Some(found[at].clone())
    }

    /// A path from anything in scope, the innermost variables first.
    pub fn visible(&mut self, wanted: impl Fn(Type) -> bool) -> Option<Term> {
        let wholes =
            self.locals.iter().rev().chain(&self.parameters).chain(&self.state).cloned().collect_vec();
        self.path(&wholes, wanted)
    }

    /// The `id` of a row, if it has one.
    pub fn id(&self, row: &Term) -> Option<Term> {
        self.paths(row)
            .into_iter()
            .find(|path| matches!(path.text.strip_prefix(&row.text), Some(".id" | ".val.id")))
    }
}

/// The parts of a record or tuple, by what follows the dot.
pub(super) fn fields(ty: Type) -> Vec<(String, Type)> {
    match ty.view() {
        RecordType(fields) if held_type(ty).is_none() => {
            fields.iter().map(FieldType::view).map(|FieldType(name, ty)| (name.to_string(), ty)).collect()
        }
        TupleType(parts) => parts.iter().enumerate().map(|(at, ty)| (at.to_string(), ty)).collect(),
        _ => Vec::new(),
    }
}

pub(super) fn is_number(ty: Type) -> bool {
    matches!(ty.view(), IntType | LongType | FloatType | DoubleType)
}

pub(super) fn is_integer(ty: Type) -> bool {
    matches!(ty.view(), IntType | LongType)
}

pub(super) fn is_ordered(ty: Type) -> bool {
    match ty.view() {
        HandleType(_) | MapType(..) | NativeType(_) | BoolType => false,
        _ if let Some(held) = held_type(ty) => is_ordered(held),
        CollectionType(kind, element) => kind == Kind::List && is_ordered(element),
        _ => fields(ty).into_iter().all(|(_, part)| is_ordered(part)),
    }
}

pub(super) fn kind_of(ty: Type) -> Option<Kind> {
    if let CollectionType(kind, _) = ty.view() { Some(kind) } else { None }
}
