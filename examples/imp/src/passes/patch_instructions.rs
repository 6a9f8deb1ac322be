//! Takes instructions with any operands. Leaves only those that x86-64 can encode, by way of `r11` and `rax`.

use crate::languages::{Op, Reg::*, x86, x86_frames};

passmill_framework::pass! {
    /// Rewrites what has no encoding, and drops what does nothing.
    pub fn patch_instructions: x86_frames -> x86 {
        let needs_register = |a: x86::Arg, b: x86::Arg| match a.view() {
            x86::Imm(n) => i32::try_from(n).is_err(),
            a => matches!((a, b.view()), (x86::Slot(_), x86::Slot(_))),
        };
        Mov(a, a) => [],
        Arith(Op::Add | Op::Sub, Imm(0), _) => [],
        Mov(a, b @ Slot(_)) if needs_register(a, b) => [mov(a, R11), mov(R11, b)],
        Arith(Op::Mul, a, b @ Slot(_)) => [mov(a, R11), arith(Op::Mul, b, R11), mov(R11, b)],
        Arith(op, a, b) if needs_register(a, b) => [mov(a, R11), arith(op, R11, b)],
        Cmp(a, b @ Imm(_)) => [mov(a, R11), mov(b, Rax), cmp(R11, Rax)],
        Cmp(a, b) if needs_register(a, b) => [mov(a, R11), cmp(R11, b)],
    }
}
