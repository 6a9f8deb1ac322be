//! A language, a smaller one, and the pass between them.

use passmill_framework::pass;

mod sugar {
    passmill_framework::language! { Sugar {
        Expr { Num(i32), Neg(Expr), Sub(Expr, Expr), Mul(Expr, Expr), If(Expr, Expr, Expr) }
    } }
}

mod plain {
    passmill_framework::language! { Plain extends super::sugar { Expr { - Neg } } }
}

pass! {
    /// Says `-e` as `0 - e`. Without the case for `Neg`, this would not compile.
    fn remove_neg: sugar -> plain {
        Neg(Num(n)) => num(n.wrapping_neg()),
        Neg(e) => sub(num(0), e),
    }
}

fn main() {
    use sugar::{mul, neg, num};
    let after = remove_neg().apply([neg(mul(neg(num(2)), num(3)))].into()).unwrap();
    assert_eq!(format!("{after:?}"), "[(Sub (Num 0) (Mul (Num -2) (Num 3)))]");
}
