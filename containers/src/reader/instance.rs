//! Some `.low` files, with a meaning for each name that they leave open.

use std::cell::RefCell;
use std::rc::Rc;

use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::loops::{self, *};
use passmill_ir::{Access, Effect, container_name, type_of};
use rustc_hash::FxHashMap;

use super::source::Definition;
use super::{Reader, Source, builtins};

/// What a piece of `.low` text stands for.
#[derive(Clone)]
pub enum Value {
    Expr(Expr),
    Type(Type),
    Stmt(Stmt),
    /// A function, or a macro with parameters.
    Defined(&'static Definition),
    /// A macro that is written in Rust.
    Host(Rc<Expand>),
}

type Expand = dyn Fn(&[Value]) -> Value;

impl Value {
    pub fn host<R: Into<Value>>(expand: impl Fn(&[Value]) -> R + 'static) -> Value {
        Value::Host(Rc::new(move |arguments| expand(arguments).into()))
    }

    pub fn unit() -> Value {
        make_tuple([]).into()
    }

    pub fn is_unit(&self) -> bool {
        matches!(self, Value::Expr(expr) if matches!(expr.view(), MakeTuple(parts) if parts.is_empty()))
    }

    pub fn expr(&self) -> Expr {
        let Value::Expr(expr) = self else { panic!("a container has no expression where it needs one") };
        *expr
    }

    pub fn ty(&self) -> Type {
        match self {
            Value::Type(ty) => *ty,
            _ if self.is_unit() => tuple_type([]),
            _ => panic!("a container has no type where it needs one"),
        }
    }

    pub fn stmt(&self) -> Stmt {
        if let Value::Stmt(stmt) = self { *stmt } else { perform(self.expr()) }
    }
}

macro_rules! values_from {
    ($($from:ty => $make:expr),*) => {
        $(impl From<$from> for Value { fn from(value: $from) -> Value { $make(value) } })*
    };
}
values_from!(Expr => Value::Expr, Type => Value::Type, Stmt => Value::Stmt,
    bool => |value| Value::Expr(loops::bool(value)), i32 => |value| Value::Expr(int(value)));

/// One container of one table. Its fields and functions are named `prefix_name`.
pub struct Instance {
    sources: Vec<&'static Source>,
    prefix: String,
    serial: u32,
    /// The container whose members these are, if they are not the class's.
    receiver: Option<Expr>,
    /// The names that were given, and then those that have been looked up.
    meanings: RefCell<FxHashMap<&'static str, Value>>,
    /// For each function that has been called, its name in the program and its result's type.
    callees: RefCell<FxHashMap<&'static str, (Name, Type)>>,
}

impl Instance {
    /// No other instance in the program may have the same serial number.
    pub fn new(sources: Vec<&'static Source>, prefix: &str, serial: u32, receiver: Option<Expr>) -> Instance {
        Instance {
            sources,
            prefix: if prefix.is_empty() { String::new() } else { format!("{prefix}_") },
            receiver,
            serial,
            meanings: RefCell::new(FxHashMap::with_capacity_and_hasher(56, Default::default())),
            callees: RefCell::default(),
        }
    }

    /// Gives a meaning to a name that the files leave open.
    pub fn give(&self, name: &'static str, value: impl Into<Value>) {
        self.meanings.borrow_mut().insert(name, value.into());
    }

    /// Calls a function, or expands a macro.
    pub fn call(&self, name: &'static str, arguments: &[Value]) -> Value {
        self.apply(&self.get(name), arguments)
    }

    /// The cells that this configuration has, with their types.
    pub fn cells(&self) -> impl Iterator<Item = (&'static str, Type)> {
        let cells = self.definitions().filter(|definition| definition.keyword == "cell");
        cells
            .unique_by(|cell| cell.name)
            .map(|cell| (cell.name, self.declared_type(cell)))
            .filter(|(_, ty)| *ty != tuple_type([]))
    }

    /// The name in the program of something that the files define.
    pub fn name(&self, name: &str) -> Name {
        Name::numbered(&[&self.prefix, name].concat(), self.serial)
    }

    /// The field or function of that name, if it is this instance's, with its position in the files.
    pub fn item(&self, name: Name) -> Option<(usize, Item)> {
        let short = name.as_str().strip_prefix(&self.prefix).filter(|_| name.serial() == self.serial)?;
        let (position, definition) = self.definitions().enumerate().find(|(_, found)| found.name == short)?;
        let effect = match definition.keyword {
            "fn" => Effect::Pure,
            "query" => Effect::Reads,
            "op" => Effect::Writes,
            "state" => {
                return Some((
                    position,
                    self.declaration(name, &definition.doc, self.declared_type(definition)),
                ));
            }
            _ => return None,
        };
        let mut reader = Reader::new(self, definition);
        let (params, result) = reader.signature();
        let params = params.into_iter().filter_map(|(name, ty)| Some(param(reader.declare(name, ty)?, ty)));
        let own =
            self.receiver.filter(|_| effect != Effect::Pure).map(|own| param("self".into(), type_of(own)));
        let params: Vec<Param> = own.into_iter().chain(params).collect();
        let (doc, output) = (definition.doc.as_str().into(), result.map_or(no_output(), returns));
        Some((position, function(name, doc, Access::Private, effect, params, output, reader.block())))
    }

    /// What a name means, outside any function.
    pub fn get(&self, name: &'static str) -> Value {
        if let Some(known) = self.meanings.borrow().get(name) {
            return known.clone();
        }
        let _origin = passmill_framework::origin::apart();
        let value = match self.sources.iter().find_map(|source| source.definitions().get(name)) {
            Some(field) if field.keyword == "state" => {
                self.field(self.name(name), self.declared_type(field)).into()
            }
            Some(constant) if constant.tokens[0] == "=" => Reader::new(self, constant).macro_body(),
            Some(definition) => Value::Defined(definition),
            None => {
                builtins::get(name).unwrap_or_else(|| panic!("a container uses `{name}`, which it lacks"))
            }
        };
        self.give(name, value.clone());
        value
    }

    pub(super) fn apply(&self, callee: &Value, arguments: &[Value]) -> Value {
        let definition = match callee {
            Value::Defined(definition) => *definition,
            Value::Host(expand) => return expand(arguments),
            ty => return builtins::converted(arguments[0].expr(), ty.ty()).into(),
        };
        let mut reader = Reader::new(self, definition);
        if definition.keyword == "macro" {
            reader.expect("(");
            let names = reader.list(Reader::next);
            reader.scope.extend(itertools::zip_eq(names, arguments.iter().cloned()));
            return reader.macro_body();
        }
        let arguments = arguments.iter().filter(|argument| !argument.is_unit()).map(Value::expr);
        let known = self.callees.borrow().get(definition.name).copied();
        let (name, result) = known.unwrap_or_else(|| {
            let callee = (self.name(definition.name), reader.signature().1.unwrap_or(tuple_type([])));
            self.callees.borrow_mut().insert(definition.name, callee);
            callee
        });
        invoke(
            name,
            self.receiver.filter(|_| definition.keyword != "fn").into_iter().chain(arguments),
            result,
        )
        .into()
    }

    pub fn field(&self, name: Name, ty: Type) -> Expr {
        self.receiver.map_or_else(|| state_var(name, ty), |own| loops::field_of(own, name, ty))
    }

    pub fn declaration(&self, name: Name, doc: &str, ty: Type) -> Item {
        match self.receiver.and_then(|own| container_name(type_of(own))) {
            Some(container) => container_field(name, container, doc.into(), ty),
            None => state(name, ty),
        }
    }

    fn definitions(&self) -> impl Iterator<Item = &'static Definition> {
        self.sources.iter().flat_map(|source| source.definitions().values())
    }

    fn declared_type(&self, field: &'static Definition) -> Type {
        let mut reader = Reader::new(self, field);
        reader.expect(":");
        reader.value().ty()
    }
}

impl Reader<'_> {
    fn signature(&mut self) -> (Vec<(&'static str, Type)>, Option<Type>) {
        (self.typed_names(), self.eat("->").then(|| self.value().ty()))
    }

    fn macro_body(&mut self) -> Value {
        if self.eat("=") { self.value() } else { self.block().into() }
    }
}
