//! The state variable by which an object notices a [`Misuse`](crate::Misuse).

use passmill_framework::Name;

use crate::BitOp;
use crate::build::Operand;
use crate::low::*;

/// Its name. No name of a spec has a space.
pub fn version_name() -> Name {
    Name::numbered("state version", 1)
}

/// A version that is not negative, and that follows this one.
pub fn next_version(seen: Expr) -> Expr {
    bits(BitOp::And, seen.plus(1), int(i32::MAX))
}
