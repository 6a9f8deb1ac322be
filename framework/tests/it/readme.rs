//! The README's language and pass.

use passmill_framework::text::print_pretty;
use passmill_framework::{Branch, Lang, List, Session, pass};

use self::plain::*;

mod sugar {
    passmill_framework::language! { Sugar {
        Item { Print(Expr) as "print {0}" }
        Expr { Num(i32) as "{0}", Add(Expr, Expr) as "{0} + {1}" left 1, Neg(Expr) as "-{0}" right 2 }
    } }
}

mod plain {
    passmill_framework::language! { Plain extends super::sugar {
        Expr { - Neg, + Sub(Expr, Expr) as "{0} - {1}" left 1 }
    } }
}

pass! {
    /// Writes `-e` as `0 - e`.
    fn remove_neg: sugar -> plain {
        Neg(e) => sub(num(0), e),
    }
}

#[test]
fn a_negation_becomes_a_subtraction() {
    let program = List::from([sugar::print(sugar::add(sugar::num(1), sugar::neg(sugar::num(2))))]);
    let output = Session::default().run(&remove_neg().into(), program).unwrap();
    assert!(print_pretty(Plain::LANGUAGE, output.raw(), None).contains("print 1 + (0 - 2)"));
}
