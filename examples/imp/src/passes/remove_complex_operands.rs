//! Takes nested operands: `(+ (f x) 1)`. Leaves only atoms there: `(let ([t (f x)]) (+ t 1))`.

use std::collections::HashSet;

use passmill_framework::{cases, collect, fresh, pass, rewrite};

use crate::languages::{anf, kernel, kernel::Expr};

/// In `(+ x (begin (set! x 1) x))`, the first `x` must be read before the assignment.
/// This puts it in a `begin`, which is no atom, so that it is copied in time.
fn protect_reads(body: Expr) -> Expr {
    let assigned: HashSet<_> = collect!(body, kernel { Set(x, _) => kernel::var(x) }).into_iter().collect();
    let is_atom = |e: Expr| cases!(e, kernel { Int(_) | Var(_) => true, _ => false });
    let protect = |e: Expr| if assigned.contains(&e) { kernel::begin([], e) } else { e };
    rewrite!(body, kernel {
        Arith(op, a, b) if !is_atom(b) => kernel::arith(op, protect(a), b),
        Compare(cond, a, b) if !is_atom(b) => kernel::compare(cond, protect(a), b),
        Call(f, operands) if !operands.iter().all(is_atom) => kernel::call(f, operands.iter().map(protect)),
    })
}

pass! {
    /// Names each operand that is not an atom.
    pub fn remove_complex_operands: kernel -> anf, giving [(Name, Expr)] {
        before Define(f, params, body) => define(f, params, walk.go(protect_reads(body))),
        Expr(e) as Atom => {
            let t = fresh("t");
            (var(t), [(t, e)])
        }
        Expr((e, named)) => named.into_iter().rfold(e, |body, (t, value)| let_(t, value, body)),
    }
}
