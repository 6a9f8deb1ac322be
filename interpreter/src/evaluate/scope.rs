//! What is known while a routine is turned into closures.

use passmill_framework::Name;
use passmill_ir::any::*;

pub(super) use super::machine::Code;
pub(super) use super::value::Values;
use super::{Machine, Outcome, Program, Value};

pub(super) fn code<T>(run: impl Fn(&mut Machine) -> Outcome<T> + 'static) -> Code<T> {
    Box::new(run)
}

/// The variables in scope, in the order in which the machine stacks them.
pub(super) struct Scope<'a> {
    pub program: &'a Program,
    names: Vec<Name>,
}

impl<'a> Scope<'a> {
    pub fn new(program: &'a Program, parameters: &[Name]) -> Scope<'a> {
        Scope { program, names: parameters.to_vec() }
    }

    /// Prepares code that will run inside [`Machine::with`].
    pub fn with<R>(&mut self, name: Name, inside: impl FnOnce(&mut Self) -> R) -> R {
        self.names.push(name);
        let result = inside(self);
        self.names.pop();
        result
    }

    pub fn slot(&self, name: Name) -> usize {
        declared(self.names.iter().rposition(|bound| *bound == name), name)
    }

    pub fn state_slot(&self, name: Name) -> usize {
        declared(self.program.state.variables.get(&name).copied(), name)
    }

    /// Finds a container's field in the state.
    pub fn field_slot(&mut self, container: Expr, field: Name) -> Code<usize> {
        let (start, offset) =
            (self.expression(container), declared(self.program.state.offsets.get(&field).copied(), field));
        code(move |m| Ok(start(m)?.int() as usize + offset))
    }

    pub fn expressions(&mut self, values: impl IntoIterator<Item = Expr>) -> Code<Values> {
        let values: Vec<Code> = values.into_iter().map(|value| self.expression(value)).collect();
        code(move |m| {
            let mut results = Values::new();
            for value in &values {
                results.push(value(m)?);
            }
            Ok(results)
        })
    }

    /// An operation on one operand.
    pub fn unary(&mut self, a: Expr, run: impl Fn(Value) -> Outcome<Value> + 'static) -> Code {
        let a = self.expression(a);
        code(move |m| run(a(m)?))
    }

    /// An operation on two.
    pub fn binary(
        &mut self,
        a: Expr,
        b: Expr,
        run: impl Fn(Value, Value) -> Outcome<Value> + 'static,
    ) -> Code {
        let (a, b) = (self.expression(a), self.expression(b));
        code(move |m| run(a(m)?, b(m)?))
    }
}

pub(super) fn declared(position: Option<usize>, name: Name) -> usize {
    position.unwrap_or_else(|| panic!("ill-scoped IR: `{name}` is not declared"))
}

pub(super) fn field_position(record: Expr, name: Name) -> usize {
    declared(passmill_ir::field_position(record, name), name)
}
