//! Takes instructions with any operands. Leaves only those that x86-64 can encode, by way of `rax` and `r11`.

use crate::languages::{Op, Reg::*, x86};

passmill_framework::pass! {
    /// Rewrites what has no encoding, and drops what does nothing.
    pub fn patch_instructions: x86, until_fixed {
        let is_wide = |n: i64| i32::try_from(n).is_err();
        Mov(a, a) => [],
        Arith(Op::Add | Op::Sub, Imm(0), _) => [],
        Mov(a @ Imm(n), b @ Slot(_)) if is_wide(n) => [mov(a, R11), mov(R11, b)],
        Arith(op, a @ Imm(n), b) if is_wide(n) => [mov(a, R11), arith(op, R11, b)],
        Cmp(a @ Imm(n), b) if is_wide(n) => [mov(a, R11), cmp(R11, b)],
        Mov(a @ Slot(_), b @ Slot(_)) => [mov(a, Rax), mov(Rax, b)],
        Arith(op @ Op::Mul, a, b @ Slot(_)) | Arith(op, a @ Slot(_), b @ Slot(_)) => {
            [mov(b, Rax), arith(op, a, Rax), mov(Rax, b)]
        }
        Cmp(a, b @ Imm(_)) | Cmp(a @ Slot(_), b @ Slot(_)) => [mov(b, Rax), cmp(a, Rax)],
    }
}
