//! A program, ready to run.

use std::cell::OnceCell;

use indexmap::IndexMap;
use passmill_framework::{Lang as _, Language, List, Name, Text};
use passmill_ir::any::*;
use passmill_ir::{Access, Capabilities, low};
use rustc_hash::FxBuildHasher;

use super::Value;
use super::layout::Layout;
use super::scope::{Code, Scope, code};

type Named<T> = IndexMap<Name, T, FxBuildHasher>;

/// What counts as a fault.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rules {
    /// Every expression has a value.
    Total,
    /// What a spec is refused for is a fault, with its span: `the` of many, `min` of none, and a call
    /// that breaks an assumption.
    Checked,
    /// What `low` promises a target is enforced, and Floats compare as the hardware does.
    Target {
        /// As in [`Capabilities`]: whether reading through null is a fault.
        null: bool,
    },
}

impl Rules {
    /// The rules for a pass's output in that language, on the way to such a target.
    pub fn of(language: &Language, Capabilities { null, .. }: Capabilities) -> Rules {
        if language == low::Lang::LANGUAGE { Rules::Target { null } } else { Rules::Total }
    }

    pub(super) fn is_target(self) -> bool {
        matches!(self, Rules::Target { .. })
    }
}

/// The items of any typed language, by name.
pub struct Program {
    pub(super) rules: Rules,
    pub(super) state: Layout,
    pub(super) tables: Named<List<Column>>,
    pub(super) methods: Named<Method>,
    pub(super) constructor: Option<usize>,
    pub(super) invariants: Vec<(Name, Expr)>,
}

/// An expression or statement with parameters, which [`Machine::run`](super::Machine::run) runs.
pub struct Routine(pub(super) Code);

pub(super) struct Method {
    item: Item,
    compiled: OnceCell<Compiled>,
}

pub(super) struct Compiled {
    pub assumptions: Vec<(Text, Routine)>,
    pub body: Routine,
}

impl Program {
    pub fn new(items: List<Item>, rules: Rules) -> Program {
        let (state, (tables, methods)) = (Layout::of(items), Default::default());
        let mut program =
            Program { rules, state, tables, methods, constructor: None, invariants: Vec::new() };
        for item in items {
            match item.view() {
                Table(name, .., columns) => _ = program.tables.insert(name, columns),
                Invariant(name, holds) => program.invariants.push((name, holds)),
                Query(name, _, access, ..) | Op(name, _, access, ..) | Function(name, _, access, ..) => {
                    let (at, _) =
                        program.methods.insert_full(name, Method { item, compiled: OnceCell::new() });
                    program.constructor =
                        program.constructor.or((access == Access::Constructor).then_some(at));
                }
                _ => {}
            }
        }
        program
    }

    /// Prepares an expression whose free variables are `parameters`.
    pub fn expression(&self, parameters: &[Name], value: Expr) -> Routine {
        Routine(Scope::new(self, parameters).expression(value))
    }

    /// Prepares a statement whose free variables are `parameters`.
    pub fn statement(&self, parameters: &[Name], body: Stmt) -> Routine {
        let body = if self.rules.is_target() { super::aliases::write_in_place(body) } else { body };
        let body = Scope::new(self, parameters).statement(body);
        Routine(code(move |m| Ok(body(m)?.returned())))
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
