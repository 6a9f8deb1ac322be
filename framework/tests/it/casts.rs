//! A node is never taken for one of a language that lacks its forms.

use std::panic::catch_unwind;

use passmill_framework::{Branch, List, Pass, cast, panic_message, rewrite, try_cast};

mod base {
    passmill_framework::language! { Base {
        Expr { Num(i32), Neg(Expr) => double_negation, Add(Expr, Expr) => drop_zero, Twice(Expr) => as_sum }
    } }

    fn double_negation(operand: Expr) -> Option<Expr> {
        if let Neg(inner) = operand.view() { Some(inner) } else { None }
    }

    fn drop_zero(a: Expr, b: Expr) -> Option<Expr> {
        matches!(b.view(), Num(0)).then_some(a)
    }

    fn as_sum(operand: Expr) -> Option<Expr> {
        Some(add(operand, operand))
    }
}

mod products {
    passmill_framework::language! { More extends super::base { Expr { + Mul(Expr, Expr) } } }
}

mod quotients {
    passmill_framework::language! { More extends super::base { Expr { + Div(Expr, Expr) } } }
}

mod sumless {
    passmill_framework::language! { Sumless extends super::base { Expr { - Add } } }
}

fn product() -> products::Expr {
    products::mul(products::num(2), products::num(3))
}

#[test]
fn a_sibling_takes_only_the_forms_that_both_have() {
    assert_eq!(quotients::of(products::neg(products::num(1))), quotients::neg(quotients::num(1)));
    assert_eq!(try_cast::<quotients::Lang, _>(products::neg(product())), None);
    assert_eq!(try_cast::<base::Lang, _>(List::from([product()])), None);
    let refusal = catch_unwind(|| _ = cast::<quotients::Lang, _>(product())).unwrap_err();
    assert_eq!(panic_message(&*refusal), "`Mul` is not a form of `More` here");
}

#[test]
fn a_rewrite_between_siblings_translates_the_forms_that_differ() {
    let after =
        rewrite!(products::neg(product()), products -> quotients { Mul(a, b) => quotients::div(a, b) });
    assert_eq!(format!("{after:?}"), "(Neg (Div (Num 2) (Num 3)))");
}

#[test]
fn a_pass_cannot_write_a_form_that_its_language_lacks() {
    let forged =
        Pass::each_item("forge", "Skips the cast.", |e: base::Expr| sumless::Expr::from_raw(e.raw()));
    assert!(forged.apply([base::num(1)].into()).is_ok());
    let errors = forged.apply([base::neg(base::twice(base::num(1)))].into()).unwrap_err();
    assert_eq!(errors[0].message, "the output of `forge` is wrong: it holds Add, which `Sumless` lacks");
}

#[test]
fn an_inherited_smart_constructor_works_around_later_forms() {
    use products::{add, neg, num};
    assert_eq!(format!("{:?}", neg(product())), "(Neg (Mul (Num 2) (Num 3)))");
    assert_eq!(neg(neg(product())), product());
    assert_eq!(add(product(), num(0)), product());
}

#[test]
fn an_inherited_smart_constructor_brings_back_no_removed_form() {
    assert_eq!(format!("{:?}", base::twice(base::num(1))), "(Add (Num 1) (Num 1))");
    assert_eq!(format!("{:?}", sumless::twice(sumless::num(1))), "(Twice (Num 1))");
}
