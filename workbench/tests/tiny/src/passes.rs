use passmill_framework::{Diagnostic, Pipeline, pass, rewrite};

use crate::languages::source::Op;
use crate::languages::{plain, source};

pub fn pipeline(fault: &str) -> Pipeline<source::Item, plain::Item> {
    let planted = [
        loosen(),
        swap_operands(),
        capture(),
        reverse_arguments(),
        unroll(),
        forget_set(),
        unbind(),
        give_up(),
        refuse(),
    ];
    let planted = planted.into_iter().filter(|pass| pass.name() == fault);
    planted.fold(check().then(remove_neg()), Pipeline::then).then(fold())
}

pass! {
    /// Refuses a rule that the interpreter does not know.
    fn check: source {
        If(At(one, _), At(other, _), _) =>
            Err(Diagnostic::new("two places").at(one, "this one").at(other, "and that").help("drop one")),
        Neg(Neg(_)) => Err(Diagnostic::new("it is negated twice")),
    }
}

pass! {
    /// Writes `-e` as `0 - e`.
    fn remove_neg: source -> plain {
        At(_, inner) => inner,
        Neg(operand) => prim(Op::Sub, num(0), operand),
    }
}

pass! {
    /// Adds constants.
    fn fold: plain { Prim(Op::Add, Num(a), Num(b)) => num(a.wrapping_add(b)) }
}

pass! {
    /// Is wrong only for equal operands.
    fn loosen: plain { Prim(Op::Less, a, Num(n @ 0..100)) => prim(Op::Less, a, num(n + 1)) }
}

pass! {
    /// Is wrong only if an operand assigns what the other reads.
    fn swap_operands: plain { Prim(Op::Add, a, b) => prim(Op::Add, b, a) }
}

pass! {
    /// Is wrong only if a variable is shadowed.
    fn capture: plain {
        Prim(op, Let(x, value, body), other) => let_(x, value, prim(op, body, other)),
    }
}

pass! {
    /// Is wrong only for a function of several parameters.
    fn reverse_arguments: plain { Call(name, arguments) => call(name, arguments.iter().rev()) }
}

pass! {
    /// Is wrong only if a loop goes round twice.
    fn unroll: plain { While(test, body) => if_(test, then(body, num(0)), num(0)) }
}

pass! {
    /// Makes a loop endless.
    fn forget_set: plain { While(test, body) => while_(test, rewrite!(body, plain { Set(_, value) => value })) }
}

pass! {
    /// Loses a binder.
    fn unbind: plain { Let(_, value, body) => then(value, body) }
}

pass! {
    /// Gives up.
    fn give_up: plain { If(..) => None::<plain::Expr>.or_else(|| panic!("no case for this")) }
}

pass! {
    /// Refuses what the check let through.
    fn refuse: plain { If(..) => Err(Diagnostic::new("no branches")) }
}
