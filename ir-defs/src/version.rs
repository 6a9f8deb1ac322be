//! The state variable by which an object notices a [`Misuse`](crate::Misuse).

use passmill_framework::Name;

use crate::BitOp;
use crate::build::Operand;
use crate::low::*;

/// Its name. No name of a spec has a space.
pub fn version_name() -> Name {
    Name::numbered("state version", 1)
}

/// A positive version that follows this one. The sum cannot wrap, so no target has to narrow it.
pub fn next_version(seen: Expr) -> Expr {
    bits(BitOp::And, seen, int(0x3fff_ffff)).plus(1)
}
