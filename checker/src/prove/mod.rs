//! The checks as questions for an SMT solver. This writes SMT-LIB and reads the reply; the caller runs Z3.
//!
//! Collections in the state and arguments are bounded. Numbers are not: they are the language's own
//! wrapping integers and floating-point numbers.

mod choices;
mod collections;
mod evaluate;
mod execute;
mod functions;
mod model;
mod nulls;
mod script;
mod symbolic;
mod unknowns;

use passmill_framework::{Diagnostic, List, Name, exists};
use passmill_ir::typed::{self, Invariant, Item};

use super::domain::Domain;
use super::problem::{Body, Problem, jobs};
use super::report::report;
use evaluate::{Chooser, Evaluator};
use model::Model;
use passmill_interpreter::{Cause, Machine, Program, Rules};
use script::{Script, TRUE};
use unknowns::Unknowns;

/// What must be shown of one method or invariant.
pub struct Obligation {
    problem: Problem,
    stores_null: bool,
}

pub enum Answer {
    Proved,
    /// A counterexample that the interpreter confirmed.
    Refuted(Diagnostic),
    /// The solver's counterexample needs an extern to give some particular answer.
    DependsOnExtern,
    /// It needs a tie, an order or a sum of Floats to come out in another way than in the interpreter.
    DependsOnChoice,
    /// Nothing within the bound meets the invariants and assumptions.
    Vacuous,
    /// The solver gave up.
    Unknown,
}

/// What the solver printed, which is no answer.
pub struct Nonsense(pub String);

#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    AnyCall,
    Counterexample(Chooser),
}

enum Reply {
    None,
    Unknown,
    /// The error to show, if the interpreter agrees; and whether the solver had choices to make.
    Found(Option<Diagnostic>, bool),
}

/// The obligations of a spec. Methods in which nothing can go wrong have none.
pub fn obligations(program: List<Item>) -> Vec<Obligation> {
    let stores_null = nulls::can_store_null(program);
    let problems = jobs(program).into_iter().filter_map(|(item, context)| Problem::new(item, context));
    problems.map(|problem| Obligation { problem, stores_null }).collect()
}

/// Whether an invariant is false before the first op, for a client that gives no state.
pub fn default_breaks_invariant(program: List<Item>) -> bool {
    let program = Program::new(program, Rules::Checked);
    Machine::new(&program).check_invariants().is_err_and(|fault| matches!(fault.cause, Cause::Invariant(_)))
}

impl Obligation {
    /// The method, unless this is about an invariant.
    pub fn method(&self) -> Option<Name> {
        (!matches!(self.problem.subject.view(), Invariant(..))).then_some(self.problem.name)
    }

    /// Whether a proof leaves out the null handles that a client could pass.
    pub fn excludes_null(&self) -> bool {
        self.problem.inputs().any(|(_, ty)| exists!(ty, typed { HandleType(_) => true }))
    }

    /// Whether a proof holds only for calls in which each `while` ends within one more round than the size.
    pub fn bounds_loops(&self) -> bool {
        exists!(self.problem.own_code, typed { While(..) => true })
    }

    /// What the solver is told nothing about, in the spec's words, if there is any such thing here.
    pub fn opaque_part(&self) -> Option<&'static str> {
        let code = self.problem.code();
        let on_strings = exists!(code, typed { Builtin(primitive, _) => !primitive.is_conversion() });
        exists!(code, typed { Reach(..) => true })
            .then_some("`reach`")
            .or(on_strings.then_some("a function of Strings"))
    }

    /// The answer for collections of up to `size` elements. `solver` gives what Z3 prints for a script.
    pub fn answer<E: From<Nonsense>>(
        &self,
        size: usize,
        solver: &impl Fn(&str) -> Result<String, E>,
    ) -> Result<Answer, E> {
        let ask = |wanted| self.ask(wanted, size, solver);
        Ok(match ask(Wanted::Counterexample(Chooser::Solver))? {
            Reply::Unknown => Answer::Unknown,
            Reply::None => match ask(Wanted::AnyCall)? {
                Reply::Found(..) => Answer::Proved,
                Reply::None => Answer::Vacuous,
                Reply::Unknown => Answer::Unknown,
            },
            Reply::Found(Some(refusal), _) => Answer::Refuted(refusal),
            Reply::Found(None, false) => Answer::DependsOnExtern,
            Reply::Found(None, true) => match ask(Wanted::Counterexample(Chooser::Interpreter))? {
                Reply::Found(refusal, _) => refusal.map_or(Answer::DependsOnExtern, Answer::Refuted),
                Reply::None | Reply::Unknown => Answer::DependsOnChoice,
            },
        })
    }

    fn ask<E: From<Nonsense>>(
        &self,
        wanted: Wanted,
        size: usize,
        solver: &impl Fn(&str) -> Result<String, E>,
    ) -> Result<Reply, E> {
        let (problem, script) = (&self.problem, Script::default());
        let Evaluator { unknowns, choices, .. } = self.pose(wanted, size, &script);
        let Some(text) = script.finish(unknowns.asked.iter().copied()) else { return Ok(Reply::Unknown) };
        let reply = solver(&text)?;
        let (verdict, values) = reply.split_once('\n').unwrap_or((&reply, ""));
        Ok(match verdict.trim() {
            "unsat" => Reply::None,
            "unknown" | "timeout" => Reply::Unknown,
            "sat" if wanted == Wanted::AnyCall => Reply::Found(None, choices > 0),
            "sat" if let Some(model) = Model::read(values, &unknowns) => {
                let domain = Domain::with_handles(problem, model.handles());
                Reply::Found(report(problem, &domain, model.world(problem, &domain)), choices > 0)
            }
            _ => return Err(Nonsense(reply).into()),
        })
    }

    /// Asserts that what is wanted exists.
    fn pose<'a>(&'a self, wanted: Wanted, size: usize, script: &'a Script) -> Evaluator<'a> {
        let problem = &self.problem;
        let chooser = if let Wanted::Counterexample(chooser) = wanted { chooser } else { Chooser::Solver };
        let unknowns = Unknowns::new(problem, script, size, self.stores_null);
        let mut evaluator = Evaluator::new(problem, script, unknowns, chooser);
        evaluator.rounds = size + 1;
        for holds in &problem.given {
            script.assert(evaluator.truth(*holds));
        }
        let mut called = TRUE;
        for holds in &problem.assumptions {
            called = script.and([called, evaluator.value(*holds, called).term()]);
        }
        if wanted == Wanted::AnyCall {
            script.assert(called);
            // Only a call that ends within the rounds is one that the proof covers.
            if let Body::Effect(body) = problem.body
                && self.bounds_loops()
            {
                evaluator.execute(body, called);
                script.assert(script.not(script.or(evaluator.unfinished.drain(..))));
            }
            return evaluator;
        }
        match problem.body {
            Body::Value(value) => _ = evaluator.value(value, called),
            Body::Effect(body) => _ = evaluator.execute(body, called),
        }
        for holds in &problem.at_risk {
            let holds = evaluator.truth(*holds);
            evaluator.require(holds, called);
        }
        script.assert(script.or(evaluator.faults.drain(..)));
        script.assert(script.not(script.or(evaluator.unfinished.drain(..))));
        evaluator
    }
}
