//! Compiles a program's methods to closures.

use std::cell::OnceCell;

use passmill_framework::{List, Name, Sort};
use passmill_ir::Access;
use passmill_ir::any::*;
use passmill_ir::build::{Operand, Statement};

use super::layout::Layout;
use super::machine::{Compiled, Method};
use super::scope::{Scope, code};
use super::{Program, Routine, Rules, Value};

impl Program {
    /// Takes a program of any typed language.
    pub fn new(items: List<impl Sort<Shape = forms::ItemShape>>, rules: Rules) -> Program {
        let items = of(items);
        let (state, (tables, methods)) = (Layout::of(items), Default::default());
        let mut program =
            Program { rules, state, tables, methods, constructor: None, invariants: Vec::new() };
        for item in items {
            match item.view() {
                Table(name, .., columns) => _ = program.tables.insert(name, columns),
                Invariant(name, holds) => program.invariants.push((name, holds)),
                Query(name, _, access, ..) | Op(name, _, access, ..) | Function(name, _, access, ..) => {
                    let is_private_query = matches!(item.view(), Query(_, _, Access::Private, ..));
                    let method = Method { item, compiled: OnceCell::new() };
                    let (at, _) = program.methods.insert_full((name, is_private_query), method);
                    program.constructor =
                        program.constructor.or((access == Access::Constructor).then_some(at));
                }
                _ => {}
            }
        }
        program
    }

    /// Prepares an expression whose free variables are `parameters`.
    pub fn expression(&self, parameters: &[Name], value: impl Operand) -> Routine {
        Routine(Scope::new(self, parameters).expression(of(value)))
    }

    /// Prepares a statement whose free variables are `parameters`.
    pub fn statement(&self, parameters: &[Name], body: impl Statement) -> Routine {
        let body = of(body);
        let body = if self.rules.is_target() { super::aliases::write_in_place(body) } else { body };
        let body = Scope::new(self, parameters).statement(body);
        Routine(code(move |m| Ok(body(m)?.returned())))
    }

    /// The position of the method that a call in the program names.
    pub(super) fn callee(&self, name: Name) -> Option<usize> {
        self.methods.get_index_of(&(name, true)).or_else(|| self.methods.get_index_of(&(name, false)))
    }

    pub(super) fn compiled(&self, method: usize) -> &Compiled {
        let Method { item, compiled } = &self.methods[method];
        compiled.get_or_init(|| {
            let (parameters, assumptions) = match item.view() {
                Query(.., parameters, assumptions, _) | Op(.., parameters, assumptions, _) => {
                    (parameters, assumptions.to_vec())
                }
                Function(.., parameters, _, _) => (parameters, Vec::new()),
                _ => unreachable!("only methods are kept"),
            };
            let names: Vec<Name> = parameters.iter().map(Param::view).map(|Param(name, _)| name).collect();
            let assumptions = assumptions.into_iter().map(Assumption::view);
            Compiled {
                assumptions: assumptions
                    .map(|Assume(text, holds)| (text, self.expression(&names, holds)))
                    .collect(),
                body: self.body(&names, *item),
            }
        })
    }

    fn body(&self, parameters: &[Name], method: Item) -> Routine {
        match method.view() {
            Query(.., value) => self.expression(parameters, value),
            Function(.., output, body) if let Yields(_) = output.view() => {
                let Routine(body) = self.statement(parameters, body);
                Routine(code(move |m| {
                    let outer = std::mem::take(&mut m.yielded);
                    body(m)?;
                    Ok(Value::collection(passmill_ir::Kind::List, std::mem::replace(&mut m.yielded, outer)))
                }))
            }
            Op(.., body) | Function(.., body) => self.statement(parameters, body),
            _ => unreachable!("only methods are kept"),
        }
    }
}
