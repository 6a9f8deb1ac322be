//! What the interpreters of all the languages share.

use std::collections::HashMap;

use passmill_framework::flow::Graph;
use passmill_framework::{List, Name, Sort};
use passmill_workbench::{Fuel, Stop};

use crate::languages::{ARGUMENTS, Cond, Op};

pub type Result<T> = std::result::Result<T, Stop>;

const MOST_NESTED_CALLS: usize = 200_000;

/// Each call and each turn of a loop burns fuel, so a program needs as much in one language as in another.
pub struct Meter<'a> {
    pub fuel: &'a mut Fuel,
    pub depth: usize,
}

impl Meter<'_> {
    /// Starts a call. One is taken from `depth` when it returns.
    pub fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MOST_NESTED_CALLS { Err(Stop::OutOfFuel) } else { self.fuel.burn() }
    }

    /// The step after `at`, or that of the label.
    pub fn step<S: Sort>(&mut self, at: usize, label: Option<Name>, graph: &Graph<S>) -> Result<usize> {
        let next = label.map_or(Ok(at + 1), |label| defined(graph.step_of(label), label))?;
        if next <= at { self.fuel.burn().and(Ok(next)) } else { Ok(next) }
    }
}

/// A callee's variables.
pub fn bind(params: List<Name>, arguments: Vec<i64>) -> Result<HashMap<Name, i64>> {
    require(params.len() == arguments.len(), "a call has the wrong number of arguments")?;
    require(params.len() <= ARGUMENTS.len(), "a call has too many arguments")?;
    Ok(params.iter().zip(arguments).collect())
}

pub fn defined<T>(found: Option<T>, what: impl std::fmt::Debug) -> Result<T> {
    found.ok_or_else(|| Stop::Fault(format!("`{what:?}` is undefined")))
}

pub fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Stop::Fault(otherwise.to_owned())) }
}

pub fn apply(op: Op, a: i64, b: i64) -> i64 {
    match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
    }
}

pub fn holds(cond: Cond, a: i64, b: i64) -> bool {
    match cond {
        Cond::Lt => a < b,
        Cond::Le => a <= b,
        Cond::Gt => a > b,
        Cond::Ge => a >= b,
        Cond::Eq => a == b,
        Cond::Ne => a != b,
    }
}
