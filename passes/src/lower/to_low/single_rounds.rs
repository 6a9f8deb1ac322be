//! Takes loops that always end in their first round, as a search for the first element does, and leaves tests.
//!
//! ```text
//! for i in 0..n { found = xs[i]; break }   =>   if 0 < n { found = xs[0] }
//! ```

use passmill_framework::{Name, pass, substitute};
use passmill_ir::BinOp::Lt;
use passmill_ir::build::*;
use passmill_ir::low::{self, *};

use crate::analysis::control::{leaves, without_breaks};

pass! {
    /// Turns a loop that never goes round into a test.
    pub fn unroll_single_rounds: low {
        While(test, body) if leaves(body) => Some(provided(test, without_breaks(body)?)),
        ForRange(name, from, to, body) if leaves(body) => {
            Some(provided(from.op(Lt, to), starting(name, from, without_breaks(body)?)))
        }
        ForEach(name, source, body) if leaves(body) => {
            let body = without_breaks(body)?;
            Some(naming("items", source, |xs| provided(int(0).op(Lt, length(xs)), bind(name, element(xs, int(0)), body))))
        }
    }
}

fn starting(name: Name, first: Expr, body: Stmt) -> Stmt {
    if let Int(_) = first.view() { substitute(body, name, first) } else { bind(name, first, body) }
}
