//! Runs a problem's call in one world, on the interpreter.

use std::cell::Cell;
use std::hash::BuildHasher;

use passmill_framework::{Name, exists, free_names};
use passmill_ir::any;
use passmill_ir::typed::{self, *};
use rustc_hash::FxBuildHasher;

use super::domain::{Domain, Shape, World};
use super::footprint::Footprint;
use super::problem::{Body, Problem};
use super::syntax::conjuncts;
use passmill_interpreter::{Cause, Fault, Machine, Outcome, Program, Routine, Rules, Value};

/// The loop turns and calls that one trial may take.
const FUEL: u64 = 100_000;

#[derive(Clone, PartialEq)]
pub enum Failure {
    Fault(Box<Fault>),
    Breaks(Expr),
}

#[derive(Clone, PartialEq)]
pub enum Verdict {
    /// How many invariants and assumptions are false at the start, and the position of the first.
    Unmet {
        count: usize,
        first: usize,
    },
    Holds,
    Fails(Failure),
}

pub struct Trial<'a> {
    problem: &'a Problem,
    machine: Machine<'a>,
    conditions: Vec<Condition>,
    body: Routine,
    at_risk: Vec<Routine>,
    externs: &'a ExternStubs<'a>,
    /// The fuel used so far.
    pub effort: u64,
}

struct Condition {
    holds: Routine,
    assumed: bool,
    /// The inputs that it reads.
    inputs: Vec<usize>,
}

/// Answers for externs in a target's language, whose real answers nobody here knows.
pub struct ExternStubs<'a> {
    domain: &'a Domain,
    /// With a number, each extern gives that one of its type's values; without, a value for each argument.
    constant: Cell<Option<usize>>,
    called: Cell<bool>,
}

impl ExternStubs<'_> {
    pub fn new(domain: &Domain) -> ExternStubs<'_> {
        ExternStubs { domain, constant: Cell::new(None), called: Cell::new(false) }
    }

    pub fn answer(&self, name: Name, arguments: &[Value], ty: any::Type) -> Value {
        self.called.set(true);
        let (shape, _, form) = self.domain.shapes.get_full(&of(ty)).expect("externs' types have shapes");
        match (self.constant.get(), form) {
            (Some(n), Shape::Scalar(values)) => values[n % values.len()].clone(),
            (Some(n), _) => self.domain.nth(shape, n),
            (None, _) => {
                self.domain.nth(shape, FxBuildHasher.hash_one((name.as_str(), arguments)) as usize % 10_007)
            }
        }
    }

    fn constants(&self) -> usize {
        let count = |shape: &Shape| if let Shape::Scalar(values) = shape { values.len() } else { 2 };
        self.domain.shapes.values().map(count).max().unwrap_or(0)
    }
}

impl Trial<'_> {
    /// Prepares the problem's code, for as long as `trials` runs.
    pub fn with<R>(problem: &Problem, domain: &Domain, trials: impl FnOnce(&mut Trial<'_>) -> R) -> R {
        let items =
            problem.state.iter().map(|(name, ty)| state(*name, *ty)).chain(problem.queries.values().copied());
        let program = Program::new(items.collect(), Rules::Checked);
        let names: Vec<Name> = problem.parameters.keys().copied().collect();
        let condition = |holds: Expr, assumed| {
            let state = Footprint::read_by(holds, &problem.queries).state;
            let state = state.iter().filter_map(|name| problem.state.get_index_of(name));
            let parameters =
                free_names(holds).into_iter().filter_map(|name| problem.parameters.get_index_of(&name));
            let inputs = state.chain(parameters.map(|at| problem.state.len() + at)).collect();
            Condition { holds: program.expression(&names, holds), assumed, inputs }
        };
        let conditions =
            [(&problem.given, false), (&problem.assumptions, true)].into_iter().flat_map(|(all, assumed)| {
                all.iter().flat_map(|holds| conjuncts(*holds)).map(move |holds| condition(holds, assumed))
            });
        let externs = ExternStubs::new(domain);
        let answer = |name, arguments: &[Value], ty| externs.answer(name, arguments, ty);
        let mut machine = Machine::new(&program);
        machine.externs = Some(&answer);
        trials(&mut Trial {
            problem,
            machine,
            conditions: conditions.collect(),
            body: match problem.body {
                Body::Value(value) => program.expression(&names, value),
                Body::Effect(body) => program.statement(&names, body),
            },
            at_risk: problem.at_risk.iter().map(|holds| program.expression(&[], *holds)).collect(),
            externs: &externs,
            effort: 0,
        })
    }

    /// The inputs that could make a condition true.
    pub fn inputs_of(&self, condition: usize) -> &[usize] {
        &self.conditions[condition].inputs
    }

    /// The state and the heap, as the last trial left them.
    pub fn outcome(&self) -> (&[Value], &[Value]) {
        (&self.machine.state, &self.machine.heap)
    }

    /// A failure counts only if it happens under every stand-in for the externs.
    pub fn judge(&mut self, world: &World) -> Verdict {
        let mended = self.externs.domain.with_plain_nones(world);
        let world = mended.as_ref().unwrap_or(world);
        self.externs.called.set(false);
        let verdict = self.run(world);
        if !(self.externs.called.get() && matches!(verdict, Verdict::Fails(_))) {
            return verdict;
        }
        let certain = (0..self.externs.constants()).all(|n| {
            self.externs.constant.set(Some(n));
            matches!(self.run(world), Verdict::Fails(_))
        });
        self.externs.constant.set(None);
        if certain { self.run(world) } else { Verdict::Holds }
    }

    fn run(&mut self, world: &World) -> Verdict {
        let (state, arguments) = world.inputs.split_at(self.problem.state.len());
        self.machine.state.clone_from_slice(state);
        self.machine.heap.clone_from(&world.heap);
        self.machine.fuel = FUEL;
        let verdict = self.call(arguments).unwrap_or_else(|fault| match self.is_own(&fault) {
            true => Verdict::Fails(Failure::Fault(fault)),
            false => Verdict::Holds,
        });
        self.effort += FUEL - self.machine.fuel + world.size() as u64 / 16;
        verdict
    }

    fn call(&mut self, arguments: &[Value]) -> Outcome<Verdict> {
        let (mut count, mut first) = (0, None);
        for (at, condition) in self.conditions.iter().enumerate() {
            match self.machine.run(&condition.holds, arguments) {
                Ok(holds) if holds.is_true() => {}
                Err(fault) if condition.assumed && count == 0 => return Err(fault),
                _ => (count, first) = (count + 1, first.or(Some(at))),
            }
        }
        if let Some(first) = first {
            return Ok(Verdict::Unmet { count, first });
        }
        self.machine.run(&self.body, arguments)?;
        // An invariant that faults here does so because another is false, or is refused by itself.
        let broken = |holds: &Routine| self.machine.run(holds, &[]).is_ok_and(|holds| !holds.is_true());
        let broken = self.at_risk.iter().position(broken);
        Ok(broken.map_or(Verdict::Holds, |at| Verdict::Fails(Failure::Breaks(self.problem.at_risk[at]))))
    }

    fn is_own(&self, fault: &Fault) -> bool {
        matches!(fault.cause, Cause::TheOfMany | Cause::BestOfNone | Cause::Assumption { .. })
            && exists!(self.problem.own_code, typed { At(span, _) => Some(span) == fault.span })
    }
}
