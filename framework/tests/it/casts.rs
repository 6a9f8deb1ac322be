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

mod many {
    passmill_framework::language! { Many { Expr {
        Pair(Expr, Expr),
        F0, F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20,
        F21, F22, F23, F24, F25, F26, F27, F28, F29, F30, F31, F32, F33, F34, F35, F36, F37, F38, F39,
        F40, F41, F42, F43, F44, F45, F46, F47, F48, F49, F50, F51, F52, F53, F54, F55, F56, F57, F58,
        F59, F60, F61, F62, F63, F64, F65, F66, F67, F68, F69, F70, F71, F72, F73, F74, F75, F76, F77,
        F78, F79, F80, F81, F82, F83, F84, F85, F86, F87, F88, F89, F90, F91, F92, F93, F94, F95, F96,
        F97, F98, F99, F100, F101, F102, F103, F104, F105, F106, F107, F108, F109, F110, F111, F112, F113,
        F114, F115, F116, F117, F118, F119, F120, F121, F122, F123, F124, F125, F126, F127, F128, F129,
        F130, F131, F132, F133, F134, F135, F136, F137, F138, F139, F140, F141, F142, F143, F144, F145,
        F146, F147, F148, F149, F150, F151, F152, F153, F154, F155, F156, F157, F158, F159, F160, F161,
        F162, F163, F164, F165, F166, F167, F168, F169, F170, F171, F172, F173, F174, F175, F176, F177,
        F178, F179, F180, F181, F182, F183, F184, F185, F186, F187, F188, F189, F190, F191, F192, F193,
        F194, F195, F196, F197, F198, F199, F200, F201, F202, F203, F204, F205, F206, F207, F208, F209,
        F210, F211, F212, F213, F214, F215, F216, F217, F218, F219, F220, F221, F222, F223, F224, F225,
        F226, F227, F228, F229, F230, F231, F232, F233, F234, F235, F236, F237, F238, F239, F240, F241,
        F242, F243, F244, F245, F246, F247, F248, F249, F250, F251, F252, F253, F254, F255, F256, F257,
        F258, F259, F260, F261, F262, F263, F264, F265, F266, F267, F268, F269,
    } } }
}

mod fewer {
    passmill_framework::language! { Fewer extends super::many { Expr { - F3, - F100, - F265 } } }
}

#[test]
fn a_language_of_any_size_is_checked_exactly() {
    use many::*;
    let fits = |leaf: Expr| try_cast::<fewer::Lang, _>(pair(f0(), pair(leaf, f200()))).is_some();
    assert!([f2(), f36(), f67(), f164(), f264(), f269()].into_iter().all(fits));
    assert!(![f3(), f100(), f265()].into_iter().any(fits));
    assert_eq!(rewrite!(pair(f264(), f265()), many { F265 => f100() }), pair(f264(), f100()));
}
