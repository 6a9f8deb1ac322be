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
mod spell;
mod suggest;
mod trial;

use passmill_framework::{Pass, Pipeline};
use passmill_ir::typed::Item;

use problem::Problem;

pub fn passes() -> Pipeline<Item, Item> {
    let description = "Searches for a call that breaks an invariant, an assumption, a `the` or a `min`.";
    let check = |item, context| match Problem::new(item, context)
        .filter(|problem| !evident::is_evident(problem))
        .and_then(|problem| search::refute(&problem))
    {
        Some(refusal) => Err(vec![refusal]),
        None => Ok([item]),
    };
    Pass::jobs("find-counterexamples", description, problem::jobs, check).optional().into()
}
