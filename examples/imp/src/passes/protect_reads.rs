//! Takes operands that run left to right, as in `(+ x (begin (set! x 1) x))`.
//! Leaves such an early `x` in a `begin`. That is no atom, so the next pass copies it in time.

use std::collections::HashSet;

use passmill_framework::{cases, collect, pass};

use crate::languages::kernel::{self, Expr};

pass! {
    /// Marks each operand that a later one might assign.
    pub fn protect_reads: kernel {
        let assigned: HashSet<_> = collect!(item, kernel { Set(x, _) => var(x) }).into_iter().collect();
        let is_atom = |e: Expr| cases!(e, kernel { Int(_) | Var(_) => true, _ => false });
        let protect = |e: Expr| if assigned.contains(&e) { begin([], e) } else { e };
        Arith(op, a, b) if !is_atom(b) => arith(op, protect(a), b),
        Compare(cond, a, b) if !is_atom(b) => compare(cond, protect(a), b),
        Call(f, arguments) if !arguments.iter().all(is_atom) => call(f, arguments.iter().map(protect)),
    }
}
