//! Takes edits at any position of a collection, and leaves only those at its back or at a state List's front, never
//! on nothing.
//!
//! ```text
//! bag.remove(x)   =>   for i in 0..len bag { if bag[i] == x { bag[i] = bag[last]; bag.remove_back(); exit } }
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::BinOp::*;
use passmill_ir::lowering::appending::{self, *};
use passmill_ir::lowering::bounded;
use passmill_ir::{Kind, type_of};

use passmill_ir::build::*;

pass! {
    /// Removes and inserts elements by moving the others.
    pub fn expand_edits: bounded -> appending {
        Delete(xs, x) => naming("unwanted", x, |x| {
            let label = fresh("removed");
            labelled(label, counting(fresh("i"), int(0), length(xs), |i| {
                provided(element(xs, i).op(Eq, x), block([delete_at(xs, i), exit(label)]))
            }))
        }),
        DeleteFront(xs @ StateVar(..)) => provided(length(xs).op(Ne, int(0)), delete_front(xs)),
        DeleteFront(xs) => provided(length(xs).op(Ne, int(0)), delete_at(xs, int(0))),
        DeleteBack(xs) => provided(length(xs).op(Ne, int(0)), delete_back(xs)),
        InsertFront(xs, x) if !matches!(xs.view(), StateVar(..)) => binding(fresh("first"), x, |x| {
            let shift = counting(fresh("i"), int(1), length(xs), |i| {
                binding(fresh("to"), length(xs).op(Sub, i), |to| move_element(xs, to.plus(-1), to))
            });
            block([insert(xs, zero(type_of(x))), shift, assign(element(xs, int(0)), x)])
        }),
    }
}

fn move_element(xs: Expr, from: Expr, to: Expr) -> Stmt {
    assign(element(xs, to), take(element(xs, from)))
}

fn delete_at(xs: Expr, at: Expr) -> Stmt {
    let close_gap = match type_of(xs).view() {
        CollectionType(Kind::List, _) => {
            counting(fresh("j"), at.plus(1), length(xs), |j| move_element(xs, j, j.plus(-1)))
        }
        _ => move_element(xs, length(xs).plus(-1), at),
    };
    block([close_gap, delete_back(xs)])
}
