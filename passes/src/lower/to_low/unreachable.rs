//! Takes statements that can never run, which some targets refuse, and leaves none.
//!
//! ```text
//! return x; break   =>   return x
//! ```

use passmill_framework::pass;
use passmill_ir::low::{self, *};

use crate::analysis::control::leaves;

pass! {
    /// Removes what follows a statement that never ends normally, and assignments that change nothing.
    pub fn drop_unreachable: low {
        Block(stmts) => {
            let last = stmts.iter().position(leaves)?;
            (last + 1 < stmts.len()).then(|| block(stmts.iter().take(last + 1)))
        }
        While(Bool(false), _) => block([]),
        Assign(lvalue, lvalue) => block([]),
    }
}
