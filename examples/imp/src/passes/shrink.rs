//! Takes a well-typed program. Leaves one with integers alone, where only `if` skips an operand.

use crate::languages::{Op, checked, kernel};

passmill_framework::pass! {
    /// Writes Booleans as 0 and 1, and logic as `if`.
    pub fn shrink: checked -> kernel {
        Bool(b) => int(b.into()),
        Neg(e) => arith(Op::Sub, int(0), e),
        Not(e) => if_(e, int(0), int(1)),
        And(a, b) => if_(a, b, int(0)),
        Or(a, b) => if_(a, int(1), b),
    }
}
