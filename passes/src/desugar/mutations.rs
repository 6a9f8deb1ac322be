//! Takes the methods of collections. Leaves changes of one element, and no Set given one that it has.
//!
//! ```text
//! set.add_all(xs);
//! ForEach(x, xs, If(not (x in set), Insert(set, x)))
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::desugaring::inlined::{self, *};
use passmill_ir::desugaring::{mapless, stepped};
use passmill_ir::{Kind, Mutation, element_type, type_of};

use super::places::pinned;
use super::rows::kind_of;

pass! {
    /// Changes collections one element at a time.
    pub fn step_mutations: mapless -> stepped {
        Mutate(mutation, place, argument) => stepped::of(step(mutation, inlined::of(place), argument.map(inlined::of))),
    }
}

fn step(mutation: Mutation, place: Expr, argument: Option<Expr>) -> Stmt {
    match (mutation, argument) {
        (Mutation::AddAll, Some(elements)) => step_each(Mutation::Add, place, elements),
        (Mutation::RemoveAll, Some(elements)) => step_each(Mutation::Remove, place, elements),
        (Mutation::Remove, Some(element)) => delete(place, element),
        (Mutation::AddFront, Some(element)) => insert_front(place, element),
        (_, Some(element)) if kind_of(type_of(place)) == Kind::Set => {
            if_(not(member(element, place)), insert(place, element), block([]))
        }
        (_, Some(element)) => insert(place, element),
        (Mutation::RemoveFront, None) => delete_front(place),
        (_, None) => delete_back(place),
    }
}

fn step_each(mutation: Mutation, place: Expr, elements: Expr) -> Stmt {
    let name = fresh("x");
    let element = var(name, element_type(type_of(elements)));
    pinned(place, &|place| for_each(name, elements, step(mutation, place, Some(element))))
}
