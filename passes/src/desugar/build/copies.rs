//! A value that is needed more than once.

use passmill_framework::fresh;
use passmill_ir::build::{Operand, letting};

/// The nodes of a value that is written out at each use. The limit stops nested uses from doubling for ever.
const MOST_COPIED: usize = 600;

/// Gives `uses` a collection. The planner can index one only where it is written out, so a name is the last resort.
pub fn reusing<E: Operand>(collection: E, uses: impl FnOnce(E) -> E) -> E {
    match collection.raw().is_larger_than(MOST_COPIED) {
        true => letting(fresh("rows"), collection, uses),
        false => uses(collection),
    }
}
