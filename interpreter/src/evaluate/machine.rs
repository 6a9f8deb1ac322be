//! A compiled program, and one instance of its class with the handles that it can reach.

use std::cell::OnceCell;

use indexmap::IndexMap;
use passmill_framework::{List, Name, Text};
use passmill_ir::any::{Column, Expr, Item, Query, Type};
use rustc_hash::FxBuildHasher;

use super::fault::undefined;
use super::layout::Layout;
use super::table::Table;
use super::{Cause, Outcome, Rules, Value};

/// Stands in for opaque externs: it has the name, the arguments and the result's type.
type Externs<'a> = &'a dyn Fn(Name, &[Value], Type) -> Value;

/// A prepared expression, or with another `T`, a statement.
pub(super) type Code<T = Value> = Box<dyn Fn(&mut Machine) -> Outcome<T>>;

type Named<T> = IndexMap<Name, T, FxBuildHasher>;

/// The items of any typed language, by name.
pub struct Program {
    pub(super) rules: Rules,
    pub(super) state: Layout,
    pub(super) tables: Named<List<Column>>,
    /// By name, and by whether each is a private query, which may have an op's name.
    pub(super) methods: IndexMap<(Name, bool), Method, FxBuildHasher>,
    pub(super) constructor: Option<usize>,
    pub(super) invariants: Vec<(Name, Expr)>,
}

/// An expression or statement with parameters, which [`Machine::run`] runs.
pub struct Routine(pub(super) Code);

pub(super) struct Method {
    pub item: Item,
    pub compiled: OnceCell<Compiled>,
}

pub(super) struct Compiled {
    pub assumptions: Vec<(Text, Routine)>,
    pub body: Routine,
}

/// A running [`Program`].
pub struct Machine<'a> {
    /// The state variables, in the order of their items.
    pub state: Vec<Value>,
    /// The `val` of each handle. The first is null's, and is never read.
    pub heap: Vec<Value>,
    /// How many more calls and turns of a loop may run.
    pub fuel: u64,
    pub externs: Option<Externs<'a>>,
    /// What `ReadLong` has yet to give.
    pub input: std::vec::IntoIter<i64>,
    /// What `Print` wrote.
    pub output: String,
    pub(super) program: &'a Program,
    pub(super) tables: Vec<Table>,
    /// The handles that have been through `Hold`.
    pub(super) held: rustc_hash::FxHashSet<Value>,
    pub(super) yielded: Vec<Value>,
    /// The variables of every call in progress. Those of the innermost start at `frame`.
    stack: Vec<Value>,
    frame: usize,
}

impl<'a> Machine<'a> {
    /// An instance in the default state.
    pub fn new(program: &'a Program) -> Machine<'a> {
        let mut machine = Machine {
            state: Vec::new(),
            heap: vec![Value::Nothing],
            fuel: u64::MAX,
            externs: None,
            input: Default::default(),
            output: String::new(),
            program,
            tables: Vec::new(),
            held: Default::default(),
            yielded: Vec::new(),
            stack: Vec::new(),
            frame: 0,
        };
        machine.clear();
        machine
    }

    /// Goes back to the default state, and keeps the handles.
    pub fn clear(&mut self) {
        self.state = self.program.state.types.iter().map(|ty| Value::zero(*ty)).collect();
        self.tables = self.program.tables.values().map(|columns| Table::new(*columns)).collect();
    }

    /// Starts again from a value for each state variable of the spec.
    pub fn construct(&mut self, state: &[Value]) -> Outcome<()> {
        self.clear();
        match self.program.constructor {
            Some(constructor) => _ = self.invoke(constructor, state, false)?,
            None => self.state = state.to_vec(),
        }
        Ok(())
    }

    pub fn check_invariants(&mut self) -> Outcome<()> {
        for (name, holds) in &self.program.invariants {
            if !self.run(&self.program.expression(&[], *holds), &[])?.is_true() {
                return Err(Cause::Invariant(*name).into());
            }
        }
        Ok(())
    }

    pub fn new_handle(&mut self, val: Value) -> Value {
        self.heap.push(val);
        Value::Handle(self.heap.len() as u32 - 1)
    }

    /// Calls a method, if its assumptions hold. What a function yields comes back as a List.
    pub fn call(&mut self, method: Name, arguments: &[Value]) -> Outcome<Value> {
        self.invoke(self.method(method)?, arguments, true)
    }

    /// Calls a method of a program without tables. If it faults or breaks an invariant, it is undone.
    pub fn attempt(&mut self, method: Name, arguments: &[Value]) -> Option<Value> {
        let before = (self.state.clone(), self.heap.clone());
        let answer = self.call(method, arguments).ok();
        let is_query =
            self.method(method).is_ok_and(|at| matches!(self.program.methods[at].item.view(), Query(..)));
        let answer = answer.filter(|_| is_query || self.check_invariants().is_ok());
        if answer.is_none() {
            (self.state, self.heap) = before;
        }
        answer
    }

    /// Checks a method's assumptions, without calling it.
    pub fn check_assumptions(&mut self, method: Name, arguments: &[Value]) -> Outcome<()> {
        self.assume(self.method(method)?, arguments)
    }

    pub fn run(&mut self, routine: &Routine, arguments: &[Value]) -> Outcome<Value> {
        let outer = std::mem::replace(&mut self.frame, self.stack.len());
        self.stack.extend_from_slice(arguments);
        let result = (routine.0)(self);
        self.stack.truncate(self.frame);
        self.frame = outer;
        result
    }

    fn method(&self, name: Name) -> Outcome<usize> {
        let public = self.program.methods.get_index_of(&(name, false));
        public.or_else(|| self.program.callee(name)).map_or_else(|| undefined(format!("lacks `{name}`")), Ok)
    }

    fn assume(&mut self, method: usize, arguments: &[Value]) -> Outcome<()> {
        for (position, (text, holds)) in self.program.compiled(method).assumptions.iter().enumerate() {
            if !self.run(holds, arguments)?.is_true() {
                let (method, _) = self.program.methods.keys()[method];
                return Err(Cause::Assumption { method, position, text: *text }.into());
            }
        }
        Ok(())
    }

    pub(super) fn invoke(&mut self, method: usize, arguments: &[Value], by_client: bool) -> Outcome<Value> {
        self.tick()?;
        if by_client || self.program.rules == Rules::Checked {
            self.assume(method, arguments)?;
        }
        // Loops may have become recursion.
        let body = &self.program.compiled(method).body;
        stacker::maybe_grow(256 << 10, 8 << 20, || self.run(body, arguments))
    }

    #[inline]
    pub(super) fn tick(&mut self) -> Outcome<()> {
        self.fuel = self.fuel.checked_sub(1).ok_or(Cause::OutOfFuel)?;
        Ok(())
    }

    #[inline]
    pub(super) fn local(&mut self, slot: usize) -> &mut Value {
        &mut self.stack[self.frame + slot]
    }

    /// Runs `inside` with one more variable.
    #[inline]
    pub(super) fn with<R>(&mut self, value: Value, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.stack.push(value);
        let result = inside(self);
        self.stack.pop();
        result
    }
}
