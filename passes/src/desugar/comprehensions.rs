//! Takes `typed`. Leaves each comprehension with its kind, which then survives the loss of a source.
//!
//! ```text
//! [x | x <- bag, p]
//! Collect(Bag, For(x, bag, When(p, One(x))))
//! ```

use passmill_framework::pass;
use passmill_ir::desugaring::collected;
use passmill_ir::{type_of, typed};

use crate::desugar::build::rows::kind_of;

pass! {
    /// Gives each comprehension its kind of collection.
    pub fn collect_comprehensions: typed -> collected {
        Comprehension(rows) => collect(kind_of(type_of(this)), rows),
    }
}
