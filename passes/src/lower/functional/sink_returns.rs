//! Takes early returns, and leaves them at the end of their function where that needs no flag.
//!
//! ```text
//! if p { return a } f(); return b   =>   if p { return a } else { f(); return b }
//! ```

use passmill_framework::pass;
use passmill_ir::build::with_body;
use passmill_ir::low;

use crate::analysis::control::with_returns_last;

pass! {
    /// Moves what follows a return into the other branch.
    pub fn sink_returns: low {
        before Function { body, .. } => with_body(this, with_returns_last(body).unwrap_or(body)),
    }
}
