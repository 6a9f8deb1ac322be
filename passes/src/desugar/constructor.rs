//! Takes a spec with state. Leaves it with the constructor that takes each variable.
//!
//! ```text
//! state n : Int
//! state n : Int     constructor op init(n : Int)  StateVar(n) = Var(n);
//! ```

use passmill_framework::{List, Name, Pass};
use passmill_ir::Access;
use passmill_ir::desugaring::inlined::*;

pub fn add_constructor() -> Pass<Item, Item> {
    Pass::jobs(
        "add-constructor",
        "Adds the constructor that takes state.",
        last_state_with_all,
        |item, states| Ok([item].into_iter().chain((!states.is_empty()).then(|| constructor(states)))),
    )
}

/// Only the job of the last variable sees the others.
fn last_state_with_all(program: List<Item>) -> Vec<(Item, List<Item>)> {
    let states: List<Item> = program.iter().filter(|item| matches!(item.view(), State(..))).collect();
    let (last, none) = (states.iter().next_back(), List::from([]));
    program.iter().map(|item| (item, if Some(item) == last { states } else { none })).collect()
}

fn constructor(states: List<Item>) -> Item {
    let variables = states
        .iter()
        .filter_map(|item| if let State(name, ty) = item.view() { Some((name, ty)) } else { None });
    let params = variables.clone().map(|(name, ty)| param(name, ty));
    let body = block(variables.map(|(name, ty)| assign(state_var(name, ty), var(name, ty))));
    op(Name::numbered("init", 1), "".into(), Access::Constructor, params, [], body)
}
