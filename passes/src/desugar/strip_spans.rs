//! Takes a checked spec. Leaves no source spans, so that smart constructors see what they join.
//!
//! ```text
//! At(p, Binary(Add, At(q, x), At(r, 0)))
//! x
//! ```

use passmill_framework::pass;
use passmill_ir::desugaring::{collected, spanless};

pass! {
    /// Drops the source spans.
    pub fn strip_spans: collected -> spanless {
        At(_, expr) => expr,
        StmtAt(_, stmt) => stmt,
    }
}
