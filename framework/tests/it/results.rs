//! Passes with a second result.

use passmill_framework::*;

use crate::patterns::read;

mod source {
    use passmill_framework::{Name, language};

    language! { Source {
        Item { Main(bind [Param], in [Stmt]), Code(def Name, bind Param, in Expr) }
        Param { Param(bind Name, Type) }
        Type { Int, Bool, Arrow(Type, Type) }
        Stmt { Assign(set Name, Expr), Print(Expr), While(Expr, [Stmt]) }
        Expr {
            Num(i32), Var(use Name), Less(Expr, Expr), If(Expr, Expr, Expr),
            Let([(bind Name, Expr)], in Expr), Lambda(bind Param, in Expr),
        }
    } }
}

mod checked {
    passmill_framework::language! { Checked extends super::source { Expr { - Var, + Typed(use Name, Type) } } }
}

fn unbound(name: Name) -> Diagnostic {
    Diagnostic::new(format!("`{name}` is unbound"))
}

pass! {
    /// Gives each variable its type.
    fn check: source -> checked, giving Type {
        Num(_) => (_, int()),
        Var(x) => {
            let ty = env.get(x).ok_or_else(|| unbound(x))?;
            (typed(x, ty), ty)
        }
        Less((_, Int), (_, Int)) => (_, bool()),
        If((_, Bool), (_, ty), (_, ty)) | Let(_, (_, ty)) | Param(_, ty) => (_, ty),
        Lambda((_, from), (_, to)) => (_, arrow(from, to)),
        Less(..) | If(..) => Err(Diagnostic::new(format!("{this:?} is ill-typed"))),
    }
}

fn printing<Item: Sort>(expr: &str) -> List<Item> {
    read(&format!("(Main [(Param n Int)] [(Print {expr})])"))
}

#[test]
fn a_type_checker_takes_the_types_of_fields_and_of_bound_names() {
    let before =
        "(Let [(n (Less n n)) (f (Lambda (Param n Bool) (Num 1))) (m n)] (If n f (Lambda (Param b Bool) m)))";
    let after =
        "(Let [(n (Less (Typed n Int) (Typed n Int))) (f (Lambda (Param n Bool) (Num 1))) (m (Typed n Int))]
        (If (Typed n Bool) (Typed f (Arrow Bool Int)) (Lambda (Param b Bool) (Typed m Int))))";
    assert_eq!(check().apply(printing(before)), Ok(printing(after)));
    assert_eq!(check().apply(printing("(Let [(x n) (y x)] y)")), Err(vec![unbound("x".into())]));
    let ill_typed = check().apply(printing("(If (Less n n) n (Less n n))")).unwrap_err();
    assert!(ill_typed[0].message.ends_with("is ill-typed"));
}

#[test]
fn a_rewrite_gives_its_second_result_and_a_before_case_can_ask_for_one() {
    use source::*;
    let tree = let_(
        [("x".into(), less(num(1), num(2)))],
        less(var("x".into()), lambda(param("y".into(), int()), var("y".into()))),
    );
    let (same, depth) = rewrite!(tree, source, giving u32 {
        bind(_, _, given) => given.unwrap_or(10),
        Var(x) => (_, env.get(x).unwrap_or(0)),
        before Lambda(_, body) => (this, walk.giving(body).1 + 100),
        Expr((e, depths)) => (e, 1 + depths.into_iter().max().unwrap_or(0)),
    });
    assert_eq!((same, depth), (tree, 102));
}

pass! {
    /// Moves each function, which must be closed, to the top level.
    fn lift: source, giving [Item] {
        Lambda(param, body) => {
            let name = fresh("code");
            (var(name), [code(name, param, body)])
        }
    }
}

#[test]
fn items_that_cases_give_go_before_their_item() {
    let lifted = lift().apply(printing("(Lambda (Param a Int) (Lambda (Param b Int) b))")).unwrap();
    let expected = "(Code code'1 (Param b Int) b) (Code code'2 (Param a Int) code'1) (Main [(Param n Int)] [(Print code'2)])";
    assert_eq!(lifted, read(expected));
    assert_eq!(<source::Lang as Lang>::LANGUAGE.check_scopes(lifted.raw()), Ok(()));
}

pass! {
    /// Gives each comparison a statement of its own.
    fn flatten: source, giving [Stmt] {
        Less(a, b) => {
            let t = fresh("t");
            (var(t), [assign(t, less(a, b))])
        }
        While((test, steps), body) => (while_(test, body.into_iter().chain(steps.clone())), steps),
    }
}

#[test]
fn statements_that_cases_give_go_into_the_nearest_list_unless_a_pattern_takes_them() {
    let before = read("(Main [] [(While (Less a b) [(Print (Less (Less a a) b))])])");
    let after = read(
        "(Main [] [(Assign t'1 (Less a b))
                   (While t'1 [(Assign t'2 (Less a a)) (Assign t'3 (Less t'2 b)) (Print t'3) (Assign t'1 (Less a b))])])",
    );
    assert_eq!(flatten().apply(before), Ok(after));
}

#[test]
#[should_panic(expected = "no case took 1 of the second results")]
fn a_second_result_is_never_dropped_unseen() {
    let _ = flatten().apply(read("(Code f (Param a Int) (Less a a))"));
}

mod with_its_own_names {
    use super::checked;
    use super::source::{self, *};

    fn typed(name: passmill_framework::Name) -> checked::Expr {
        checked::typed(name, checked::bool())
    }

    fn limit() -> i32 {
        0
    }

    passmill_framework::pass! {
        /// Names a constructor of both languages, a function of this module, and an argument.
        fn mixes(limit: i32): source -> checked { Var(x) => less(typed(x), num(limit)) }
    }

    #[test]
    fn a_pass_builds_in_its_target_and_still_sees_its_module() {
        let program = [main([], [print(less(var("x".into()), num(limit())))])].into();
        let expected = super::read("(Main [] [(Print (Less (Less (Typed x Bool) (Num 7)) (Num 0)))])");
        assert_eq!(mixes(7).apply(program), Ok(expected));
    }
}
