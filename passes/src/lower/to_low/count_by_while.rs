//! Takes loops over ranges, and leaves `While`, which an interpreter runs with no call for each round.
//!
//! ```text
//! for i in 0..n { .. }   =>   var i = 0; while i < n { ..; i += 1 }
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::BinOp;
use passmill_ir::low::{self, *};

use crate::lower::build::*;

pass! {
    /// Writes each loop over a range as a `while`.
    pub fn count_by_while: low {
        ForRange(name, from, to, body) => binding(fresh("limit"), to, |limit| {
            declaring(name, from, |at| {
                while_(at.op(BinOp::Lt, limit), block([body, assign(at, unwrapped(BinOp::Add, at, int(1)))]))
            })
        }),
    }
}
