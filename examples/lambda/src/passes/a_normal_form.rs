//! `f (g x)` becomes `let y = g x in f y`: every operand is a variable or a literal.

use passmill_framework::{Name, fresh, freshen, pass};

use crate::languages::all::type_of;
use crate::languages::typed::{self, *};

pass! {
    /// Names every intermediate value.
    pub fn a_normal_form: typed {
        // A `let` moves outwards here, so no two may share a name.
        Def(name, value) => def(name, body(freshen(value))),
    }
}

fn body(expr: Expr) -> Expr {
    let mut steps = Vec::new();
    let last = step(expr, &mut steps);
    steps.into_iter().rfold(last, |rest, (name, value)| let_(name, value, rest))
}

/// The expression as one operation, after the steps that it adds.
fn step(expr: Expr, steps: &mut Vec<(Name, Expr)>) -> Expr {
    match expr.view() {
        Num(_) | Truth(_) | Local(..) | Instance(..) => expr,
        Prim(op, a, b) => prim(op, atom(a, steps), atom(b, steps)),
        Call(callee, value) => call(atom(callee, steps), atom(value, steps)),
        Tuple(parts) => tuple(parts.iter().map(|part| atom(part, steps))),
        Part(whole, at, count) => part(atom(whole, steps), at, count),
        If(test, yes, no) => if_(atom(test, steps), body(yes), body(no)),
        Function(name, ty, inside) => function(name, ty, body(inside)),
        Let(name, value, rest) => {
            let value = step(value, steps);
            steps.push((name, value));
            step(rest, steps)
        }
    }
}

fn atom(expr: Expr, steps: &mut Vec<(Name, Expr)>) -> Expr {
    let value = step(expr, steps);
    if let Num(_) | Truth(_) | Local(..) = value.view() {
        return value;
    }
    let name = fresh("value");
    steps.push((name, value));
    local(name, type_of(value))
}
