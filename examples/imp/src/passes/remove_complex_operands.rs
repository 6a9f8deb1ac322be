//! Takes nested operands: `(+ (f x) 1)`. Leaves only atoms there: `(let ([t (f x)]) (+ t 1))`.

use passmill_framework::{fresh, pass};

use crate::languages::{anf, kernel};

pass! {
    /// Names each operand that is not an atom.
    pub fn remove_complex_operands: kernel -> anf, giving [(Name, Expr)] {
        Expr(e) as Atom => {
            let t = fresh("t");
            (var(t), [(t, e)])
        }
        Expr((e, named)) => named.into_iter().rfold(e, |body, (t, value)| let_(t, value, body)),
    }
}
