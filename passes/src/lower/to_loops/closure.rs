//! `reach`, as a breadth-first search. The result is its own queue, and a hash table over it says what has been met.

use passmill_framework::{Name, fresh};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::hashing::with_growing_set;
use passmill_ir::lowering::streaming::*;
use passmill_ir::{Kind, element_type, type_of};

/// The Set of `starts`, and of all that `next` gives for a `name` among them.
pub fn closure(name: Name, starts: Expr, next: Expr) -> Expr {
    let ty = collection_type(Kind::Set, element_type(type_of(starts)));
    computing(fresh("reached"), zero(ty), |reached| {
        with_growing_set(reached, |add| {
            let search = declaring(fresh("visited"), int(0), |visited: Expr| {
                let visit = bind(name, element(reached, visited), visiting(fresh("next"), next, add));
                while_(visited.op(Lt, length(reached)), block([visit, increase(visited, 1)]))
            });
            block([visiting(fresh("start"), starts, add), search])
        })
    })
}
