//! `a and b` becomes `if a then b else false`.

use passmill_framework::pass;
use passmill_ir::BinOp;

use crate::languages::curried::{self, *};

pass! {
    /// Writes `and` and `or` as choices.
    pub fn remove_logic: curried {
        Prim(BinOp::And, a, b) => if_(a, b, truth(false)),
        Prim(BinOp::Or, a, b) => if_(a, truth(true), b),
    }
}
