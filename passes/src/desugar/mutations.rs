//! Takes the methods of collections. Leaves changes of one element, and no Set given one that it has.
//!
//! ```text
//! set.add_all(xs);
//! ForEach(x, xs, If(not (x in set), Insert(set, x)))
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::build::binding;
use passmill_ir::desugaring::inlined::{self, *};
use passmill_ir::desugaring::{mapless, stepped};
use passmill_ir::{Kind, Mutation, element_type, type_of};

use crate::desugar::build::lvalues::pinned;
use crate::desugar::build::rows::{is_costly, kind_of};

pass! {
    /// Changes collections one element at a time.
    pub fn step_mutations: mapless -> stepped {
        Mutate(mutation, lvalue, argument) => stepped::of(step(mutation, inlined::of(lvalue), argument.map(inlined::of))),
    }
}

fn step(mutation: Mutation, lvalue: Expr, argument: Option<Expr>) -> Stmt {
    match (mutation, argument) {
        (Mutation::AddAll, Some(elements)) => step_each(Mutation::Add, lvalue, elements),
        (Mutation::RemoveAll, Some(elements)) => step_each(Mutation::Remove, lvalue, elements),
        (Mutation::Remove, Some(element)) => delete(lvalue, element),
        (Mutation::AddFront, Some(element)) => insert_front(lvalue, element),
        (_, Some(element)) if kind_of(type_of(lvalue)) == Kind::Set => {
            let add = |element| if_(not(member(element, lvalue)), insert(lvalue, element), block([]));
            if is_costly(element) { binding(fresh("element"), element, add) } else { add(element) }
        }
        (_, Some(element)) => insert(lvalue, element),
        (Mutation::RemoveFront, None) => delete_front(lvalue),
        (_, None) => delete_back(lvalue),
    }
}

fn step_each(mutation: Mutation, lvalue: Expr, elements: Expr) -> Stmt {
    let name = fresh("x");
    let element = var(name, element_type(type_of(elements)));
    pinned(lvalue, &|lvalue| for_each(name, elements, step(mutation, lvalue, Some(element))))
}
