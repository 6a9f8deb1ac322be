//! Refuses a spec if an op can break an invariant, `the` can meet two elements, `min` or its kin can
//! meet none, or a call can break the callee's assumptions. It changes nothing.
//!
//! Each public method and invariant is one `Problem`. Unless it is `evident`, the pass searches for a counterexample, and
//! [`prove`] puts the same question to a solver. Either way the interpreter has the last word, so a
//! refusal always shows a call that does go wrong.

mod domain;
mod evident;
mod footprint;
mod goals;
mod mutate;
mod problem;
pub mod prove;
mod repair;
mod report;
mod search;
mod shrink;
mod suggest;
mod syntax;
mod trial;

use passmill_framework::{Diagnostic, Pass, Pipeline};
use passmill_ir::typed::Item;

use domain::Domain;
use problem::Problem;
use search::{Found, search};

pub fn passes() -> Pipeline<Item, Item> {
    let description = "Searches for a call that breaks an invariant, an assumption, a `the` or a `min`.";
    let check = |item, context| {
        Problem::new(item, context).and_then(refute).map_or(Ok([item]), |error| Err(vec![error]))
    };
    Pass::jobs("find-counterexamples", description, problem::jobs, check).optional().into()
}

fn refute(problem: Problem) -> Option<Diagnostic> {
    let Found::Counterexample(world) = (!evident::is_evident(&problem)).then(|| search(&problem))? else {
        return None;
    };
    report::report(&problem, &Domain::new(&problem), world)
}
