//! Runs a program of any of the languages, so that a wrong answer can be blamed on one pass.

mod machine;
mod statements;
mod trees;

use std::collections::HashMap;

use passmill_framework::flow::Graph;
use passmill_framework::{Branch, Language, List, Name, Raw, Sort};
use passmill_workbench::{Fuel, Stop};

use crate::languages::{ARGUMENTS, Cond, Op};

type Result<T> = std::result::Result<T, Stop>;

const MOST_NESTED_CALLS: usize = 200_000;

/// What the program prints.
pub fn interpret(language: &'static Language, program: Raw, fuel: &mut Fuel) -> Result<String> {
    let meter = Meter { fuel, depth: 0 };
    let value = match language.name {
        "Source" | "Checked" | "Kernel" => trees::run(List::from_raw(program), meter),
        "Anf" => trees::run(trees::nested(List::from_raw(program)), meter),
        "Flat" => statements::run(List::from_raw(program), meter),
        "X86Vars" | "X86Homes" | "X86Frames" => machine::run(List::from_raw(program), meter),
        "X86" => machine::check_operands(List::from_raw(program))
            .and_then(|()| machine::run(List::from_raw(program), meter)),
        _ => Err(Stop::OtherLanguage),
    };
    Ok(format!("{}\n", value?))
}

/// Each call and each turn of a loop burns fuel, so a program needs as much in one language as in another.
struct Meter<'a> {
    fuel: &'a mut Fuel,
    depth: usize,
}

impl Meter<'_> {
    /// Starts a call. One is taken from `depth` when it returns.
    fn enter(&mut self) -> Result<()> {
        self.depth += 1;
        if self.depth > MOST_NESTED_CALLS { Err(Stop::OutOfFuel) } else { self.fuel.burn() }
    }

    /// The step after `at`, or that of the label.
    fn step<S: Sort>(&mut self, at: usize, label: Option<Name>, graph: &Graph<S>) -> Result<usize> {
        let next = label.map_or(Ok(at + 1), |label| defined(graph.step_of(label), label))?;
        if next <= at { self.fuel.burn().and(Ok(next)) } else { Ok(next) }
    }
}

/// A callee's variables.
fn bind(params: List<Name>, arguments: Vec<i64>) -> Result<HashMap<Name, i64>> {
    require(params.len() == arguments.len(), "a call has the wrong number of arguments")?;
    require(params.len() <= ARGUMENTS.len(), "a call has too many arguments")?;
    Ok(params.iter().zip(arguments).collect())
}

fn defined<T>(found: Option<T>, what: impl std::fmt::Debug) -> Result<T> {
    found.ok_or_else(|| Stop::Fault(format!("`{what:?}` is undefined")))
}

fn require(holds: bool, otherwise: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Stop::Fault(otherwise.to_owned())) }
}

fn apply(op: Op, a: i64, b: i64) -> i64 {
    match op {
        Op::Add => a.wrapping_add(b),
        Op::Sub => a.wrapping_sub(b),
        Op::Mul => a.wrapping_mul(b),
    }
}

fn holds(cond: Cond, a: i64, b: i64) -> bool {
    match cond {
        Cond::Lt => a < b,
        Cond::Le => a <= b,
        Cond::Gt => a > b,
        Cond::Ge => a >= b,
        Cond::Eq => a == b,
        Cond::Ne => a != b,
    }
}
