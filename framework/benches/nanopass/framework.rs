//! The passes, in passmill.

use passmill_framework::{Name, Store, fold, rewrite};

use self::sugar::Expr;
use crate::tree::{Layer, NAMES, generate, mix};
use crate::{Sample, sample};

mod sugar {
    use passmill_framework::{Name, language};
    language! { Sugar {
        Expr {
            Num(i32), Var(use Name), Neg(Expr), Let(bind Name, Expr, in Expr),
            Add(Expr, Expr), Sub(Expr, Expr), If(Expr, Expr, Expr),
        }
    } }
}

mod core {
    passmill_framework::language! { Core extends super::sugar { Expr { - Neg } } }
}

pub fn round(size: u32, runs: u32) -> [Sample; 4] {
    let names: Vec<Name> = (0..NAMES).map(|number| Name::numbered("x", number)).collect();
    let tree = generate(size, |layer| match layer {
        Layer::Num(n) => sugar::num(n),
        Layer::Var(x) => sugar::var(names[x as usize]),
        Layer::Neg(e) => sugar::neg(e),
        Layer::Let(x, value, body) => sugar::let_(names[x as usize], value, body),
        Layer::Add(a, b) => sugar::add(a, b),
        Layer::Sub(a, b) => sugar::sub(a, b),
        Layer::If(condition, a, b) => sugar::if_(condition, a, b),
    });

    let identity = |e: Expr| rewrite!(e, sugar {});
    let remove_neg = |e: Expr| rewrite!(e, sugar -> core { Neg(e) => core::sub(core::num(0), e) });
    let count_free = |e: Expr| fold!(e, 0, |n, m| *n += u32::from(m), sugar { Var(x) => !env.binds(x) });
    let increment = |e: Expr| rewrite!(e, sugar { Num(n) => sugar::num(n + 1) });

    [
        sample(runs, || owned(|| identity(tree)), |(_store, result)| digest(result)),
        sample(runs, || owned(|| remove_neg(tree)), |(_store, result)| digest(sugar::of(result))),
        sample(runs, || count_free(tree), |count| count),
        sample(runs, || owned(|| increment(tree)), |(_store, result)| digest(result)),
    ]
}

/// A result with the store of its nodes, so that it is freed between runs, as the other contestants' are.
fn owned<R>(pass: impl FnOnce() -> R) -> (Store, R) {
    let mut store = Store::default();
    let result = store.enter(pass);
    (store, result)
}

fn digest(tree: Expr) -> u32 {
    match tree.view() {
        sugar::Num(n) => mix(&[1, n as u32]),
        sugar::Var(x) => mix(&[2, x.serial()]),
        sugar::Neg(e) => mix(&[3, digest(e)]),
        sugar::Let(x, value, body) => mix(&[4, x.serial(), digest(value), digest(body)]),
        sugar::Add(a, b) => mix(&[5, digest(a), digest(b)]),
        sugar::Sub(a, b) => mix(&[6, digest(a), digest(b)]),
        sugar::If(condition, a, b) => mix(&[7, digest(condition), digest(a), digest(b)]),
    }
}
