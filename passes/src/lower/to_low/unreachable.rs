//! Takes statements that can never run, which some targets refuse, and leaves none.
//!
//! ```text
//! return x; break   =>   return x
//! ```

use passmill_framework::{exists, pass};
use passmill_ir::low::{self, *};

pass! {
    /// Removes what follows a statement that never ends normally, and assignments that change nothing.
    pub fn drop_unreachable: low {
        Block(stmts) => {
            let last = stmts.iter().position(leaves)?;
            (last + 1 < stmts.len()).then(|| block(stmts.iter().take(last + 1)))
        }
        While(Bool(false), _) => block([]),
        Assign(place, place) => block([]),
    }
}

/// Whether the statement never ends normally.
pub fn leaves(stmt: Stmt) -> bool {
    match stmt.view() {
        Return(_) | Break | Fail(_) | Refuse(_) => true,
        Block(stmts) => stmts.iter().next_back().is_some_and(leaves),
        Bind(.., scope) | Declare(.., scope) => leaves(scope),
        If(_, yes, no) => leaves(yes) && leaves(no),
        While(test, body) => test == bool(true) && !breaks(body),
        _ => false,
    }
}

/// Whether the statement may break from the loop around it.
pub fn breaks(stmt: Stmt) -> bool {
    exists!(stmt, low { stop While(..) | ForEach(..) | ForRange(..), Break => true })
}
