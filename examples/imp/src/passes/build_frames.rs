//! Takes functions that assume a frame. Leaves each saving the registers that it must, making room for its
//! slots, and undoing both on every way out.

use passmill_framework::{exists, pass};

use crate::languages::{CALLEE_SAVED, Op, Reg::Rsp, x86_frames, x86_homes};

pass! {
    /// Adds each function's prologue and epilogues.
    pub fn build_frames: x86_homes -> x86_frames {
        let x86_homes::Framed(_, slots, code) = item.view();
        let is_used = |&register: &_| exists!(code, x86_homes { Reg(used) => used == register });
        let saved = Vec::from_iter(CALLEE_SAVED.into_iter().filter(is_used));
        // With the return address, the words are even in number: a call needs a multiple of 16 bytes.
        let size = imm(8 * (i64::from(slots) + (i64::from(slots) + saved.len() as i64 + 1) % 2));
        let prologue = || saved.iter().copied().map(push).chain([arith(Op::Sub, size, Rsp)]);
        let epilogue = || [arith(Op::Add, size, Rsp)].into_iter().chain(saved.iter().rev().copied().map(pop));
        Ret | TailCall(..) => epilogue().chain([x86_frames::of(this)]),
        Framed(f, _, body) => x86_frames::code(f, prologue().chain(body)),
    }
}
