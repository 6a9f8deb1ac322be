//! What specializing keeps track of.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use passmill_framework::{List, Name, Span, Text, collect, fold};
use passmill_ir::loops::{self, *};
use passmill_ir::{Capabilities, Effect, container_of, type_of};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::stock::Stock;
use crate::library::Catalog;
use crate::template::syntax::{Body, RoutineKind, Term, Variable};
use crate::template::{Outcome, Template, fault};

static A_TYPE: LazyLock<Name> = LazyLock::new(|| Name::new("a type"));

/// A term may be a type, which then passes as a variable of that type with a name that no other has.
pub fn type_value(ty: Type) -> Expr {
    var(*A_TYPE, ty)
}

/// `()` is both a value and its type.
pub fn as_type(value: Expr) -> Option<Type> {
    match value.view() {
        Var(name, ty) if name == *A_TYPE => Some(ty),
        _ => is_unit(value).then(|| tuple_type([])),
    }
}

pub fn unit() -> Expr {
    make_tuple([])
}

pub fn is_unit(value: Expr) -> bool {
    matches!(value.view(), MakeTuple(parts) if parts.is_empty())
}

pub fn is_unit_type(ty: Type) -> bool {
    matches!(ty.view(), TupleType(parts) if parts.is_empty())
}

/// A template's name, and its arguments.
type Application = (Name, Vec<Expr>);

/// Makes the containers of one program.
pub struct Specializer {
    pub catalog: Rc<Catalog>,
    pub target: Capabilities,
    /// While a template is checked, this stands for its arguments and the target.
    pub oracle: Option<Oracle>,
    /// What the spec calls its types.
    pub aliases: FxHashMap<Type, Name>,
    /// The methods of tables that were asked for, since this was last taken.
    pub methods_called: RefCell<Vec<Name>>,
    pub(super) first_serial: u32,
    pub(super) serials: Cell<u32>,
    pub(super) instances: RefCell<Vec<Rc<Instance>>>,
    /// Each that is a container of its own.
    pub(super) shared: RefCell<IndexMap<Application, Rc<Instance>, FxBuildHasher>>,
    /// Each after those that it holds.
    pub(super) containers: RefCell<Vec<(Type, Text)>>,
    /// The members that have been mentioned, and are yet to be made.
    pub(super) declared: RefCell<FxHashMap<Name, Declared>>,
    pub stock: Arc<Stock>,
    pub(super) locals: RefCell<Locals>,
    pub(super) depth: Cell<u32>,
}

/// Answers what a template asks about its arguments: as it was told to, or else with no.
#[derive(Default)]
pub struct Oracle {
    pub answers: RefCell<Vec<(Expr, bool)>>,
}

impl Oracle {
    pub fn ask(&self, question: Expr) -> bool {
        let mut answers = self.answers.borrow_mut();
        let known = answers.iter().find(|(asked, _)| *asked == question).map(|(_, answer)| *answer);
        known.unwrap_or_else(|| {
            answers.push((question, false));
            false
        })
    }
}

/// The variables of the function that is being made.
#[derive(Default)]
pub(super) struct Locals {
    last_serial: u32,
    pub assignable: Vec<Name>,
}

/// A field or a function that the program may come to need.
#[derive(Clone)]
pub(super) struct Declared {
    pub owner: Type,
    /// Where it goes among its container's.
    pub rank: (u32, usize),
    pub source: Source,
}

#[derive(Clone)]
pub(super) enum Source {
    Made(Item),
    Pending(Rc<Instance>, Rc<Routine>),
}

/// A template with arguments.
pub struct Instance {
    pub template: Rc<Template>,
    /// The container whose members its own are.
    pub owner: Type,
    pub slots: Option<Rc<Slots>>,
    /// Its members' names have this prefix and this serial.
    pub(super) prefix: String,
    pub(super) serial: u32,
    pub(super) arguments: Vec<(Name, Expr)>,
    /// The position of the instance that gives the other arguments, by their names.
    pub(super) parent: Option<usize>,
    pub(super) position: usize,
    pub(super) members: RefCell<FxHashMap<Name, Member>>,
}

/// Where some instances keep their cells.
pub struct Slots {
    /// Whether they are an array of records, and not plain fields. A template that is checked may have either.
    pub is_keyed: Option<bool>,
    pub(super) array: Name,
    pub(super) record: OnceCell<Type>,
    pub(super) cells: RefCell<Vec<(Name, Type)>>,
    /// The first cell of each column, which is zero just when they all are.
    pub(super) witnesses: RefCell<Vec<(Name, Type)>>,
    /// The positions of the columns that are trimmed when the table shrinks.
    pub(super) trimmed: RefCell<Vec<usize>>,
}

/// What a name means in an instance.
#[derive(Clone)]
pub enum Member {
    Known(Expr),
    Field(Name, Type),
    CellField(Name, Type),
    /// With the field that holds it, if it is a container of its own.
    Nested(Rc<Instance>, Option<Name>),
    Callable(Rc<Routine>),
    Target,
    /// Nothing, unless it is built in.
    Undefined,
}

pub struct Routine {
    pub written: Name,
    /// Its name in the program, if it is a function.
    pub name: Name,
    pub doc: Text,
    pub span: Span,
    pub kind: RoutineKind,
    pub variables: List<Variable>,
    pub results: List<Term>,
    pub body: Body,
    pub(super) signature: OnceCell<Signature>,
}

pub struct Signature {
    pub parameters: Vec<(Name, Option<Type>)>,
    pub results: Vec<Type>,
}

/// What a call comes to.
#[derive(Clone, Copy)]
pub enum Code {
    Value(Expr),
    /// A call that writes, which must be all of a statement or of what it binds or returns.
    Action(Expr),
    Statement(Stmt),
}

/// Where a call stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Stance {
    /// Within a term, where it may not write.
    Within,
    Alone,
    /// Alone, as all of a method that only passes it on. A function that is one term is then expanded.
    Forwarded,
}

pub type Visitor<'a> = &'a dyn Fn(&[Expr]) -> Outcome<Stmt>;

/// The scope in which a definition is specialized.
pub struct Frame<'a> {
    pub cx: &'a Specializer,
    pub instance: Rc<Instance>,
    /// The container that has its fields.
    pub receiver: Expr,
    pub effect: Effect,
    pub span: Cell<Span>,
    pub(super) scope: RefCell<Vec<(Name, Expr)>>,
    /// In a function, what it returns.
    pub(super) result: Option<Type>,
    /// In an iterator, what it yields and who takes that.
    pub(super) visitor: Option<(&'a [Type], Visitor<'a>)>,
    pub(super) can_break: Cell<bool>,
}

impl Specializer {
    /// For a program, whose own names it avoids.
    pub fn new(catalog: Rc<Catalog>, target: Capabilities, program: List<Item>) -> Specializer {
        let (mut highest, mut aliases) = (0, FxHashMap::default());
        for item in program {
            match item.view() {
                State(name, _) | Table(name, ..) | Container(name, _) | ContainerField(name, ..) => {
                    highest = name.serial().max(highest)
                }
                Function(name, ..) if container_of(item).is_some() => highest = name.serial().max(highest),
                Alias(name, ty) => _ = aliases.entry(ty).or_insert(name),
                _ => {}
            }
        }
        Specializer {
            catalog,
            target,
            oracle: None,
            aliases,
            methods_called: RefCell::default(),
            // So that most edits renumber nothing.
            first_serial: (highest + 1).next_multiple_of(16),
            serials: Cell::new(0),
            instances: RefCell::default(),
            shared: RefCell::default(),
            containers: RefCell::default(),
            declared: RefCell::default(),
            stock: Arc::default(),
            locals: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn new_serial(&self) -> u32 {
        self.first_serial + self.serials.replace(self.serials.get() + 1)
    }

    /// A name for a variable. Unlike a fresh one, it depends on no other function.
    pub fn new_local(&self, hint: &str) -> Name {
        let mut locals = self.locals.borrow_mut();
        locals.last_serial += 1;
        Name::numbered(hint, locals.last_serial)
    }

    /// Makes a function, or with `existing` code adds to one.
    pub fn in_function<R>(&self, existing: Option<Stmt>, make: impl FnOnce() -> R) -> R {
        let of = |body: Stmt| Locals {
            last_serial: fold!(body, 0, |most: &mut u32, own: u32| *most = own.max(*most), loops { Var(name, _) => name.serial() }),
            assignable: collect!(body, loops { Declare(name, ..) => name }),
        };
        let outer = self.locals.replace(existing.map(of).unwrap_or_default());
        let made = make();
        self.locals.replace(outer);
        made
    }

    /// Gives `scope` a value that is computed once, and that does not change.
    pub fn steadied(
        &self,
        hint: &str,
        value: Expr,
        scope: impl FnOnce(Expr) -> Outcome<Stmt>,
    ) -> Outcome<Stmt> {
        let is_steady = match value.view() {
            Var(name, _) => !self.locals.borrow().assignable.contains(&name),
            other => matches!(other, Bool(_) | Int(_) | Long(_) | NamedConstant(..)) || is_unit(value),
        };
        if is_steady {
            return scope(value);
        }
        let name = self.new_local(hint);
        Ok(bind(name, value, scope(var(name, type_of(value)))?))
    }

    pub fn frame(&self, instance: &Rc<Instance>, receiver: Expr, effect: Effect) -> Frame<'_> {
        Frame {
            cx: self,
            instance: Rc::clone(instance),
            receiver,
            effect,
            span: Cell::new(instance.template.span),
            scope: RefCell::default(),
            result: None,
            visitor: None,
            can_break: Cell::new(false),
        }
    }

    /// The scope of what is known before the program runs.
    pub fn static_frame(&self, instance: &Rc<Instance>, span: Span) -> Frame<'_> {
        let frame = self.frame(instance, unit(), Effect::Pure);
        frame.span.set(span);
        frame
    }
}

impl Frame<'_> {
    pub fn fail<T>(&self, message: impl Into<String>) -> Outcome<T> {
        fault(self.span.get(), message)
    }

    /// Does work that may lead back here.
    pub(super) fn deeper<T>(&self, name: Name, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        const DEEPEST: u32 = 24;
        let depth = self.cx.depth.replace(self.cx.depth.get() + 1);
        let done = if depth < DEEPEST { work() } else { self.fail(format!("`{name}` is defined by itself")) };
        self.cx.depth.set(depth);
        done
    }
}
