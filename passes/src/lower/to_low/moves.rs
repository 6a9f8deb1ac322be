//! Takes copies of variables that are not used again, and leaves moves. Without owners, a move is just a read.
//!
//! ```text
//! let items = ..; xs = copy(items)   =>   var items = ..; xs = take(items)
//! ```

use passmill_framework::pass;
use passmill_ir::build::with_body;
use passmill_ir::{Capabilities, low, type_of};

use crate::analysis::aliasing::is_shared;
use crate::lower::last_uses::with_moves;

pass! {
    /// Moves a value that would be copied and then dropped.
    pub fn move_last_uses(target: Capabilities): low {
        before Function { body, .. } => with_body(this, walk.go(with_moves(body, [], target))),
        Take(lvalue) if !(target.ownership && is_shared(type_of(lvalue), target)) => lvalue,
        Return(Some(Take(variable @ Var(..)))) => return_(Some(variable)),
    }
}
