//! In place of the optimizer: drops the invariants, and builds no table.

use passmill_framework::pass;
use passmill_ir::{indexed, kernel};

pass! {
    /// Keeps the state as it is declared.
    pub fn keep_state: kernel -> indexed {
        Invariant(..) | IsMap(..) => [],
    }
}
