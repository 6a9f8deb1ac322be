//! Traversals, names and memoization.

use passmill_framework::*;

use crate::arithmetic::plain::*;
use crate::arithmetic::{fold_constants, plain, remove_neg, sugar, v};

#[test]
fn generated_cases_build_through_smart_constructors() {
    let body = sugar::add(sugar::var("x".into()), sugar::neg(sugar::num(0)));
    let program = [sugar::define("f".into(), [], body)].into();
    let pipeline = remove_neg().then(fold_constants());
    assert_eq!(Session::default().run(&pipeline, program), Ok([define("f".into(), [], v("x"))].into()));
}

#[test]
fn smart_constructors_can_be_switched_off() {
    assert!(matches!(without_smart_constructors(|| add(v("x"), num(0))).view(), Add(..)));
    assert_eq!(add(v("x"), num(0)), v("x"));
}

#[test]
fn an_added_form_is_visited_by_every_traversal() {
    let added = |x: Expr| call([num(1), num(2), num(3), num(4), x], Some(x));
    let tree = added(v("x"));
    assert_eq!(rewrite!(tree, plain { Var(_) => num(9) }), added(num(9)));
    assert_eq!(collect!(tree, plain { Num(n) => n }), [1, 2, 3, 4]);
    assert!(exists!(tree, plain { Num(n) => n == 4 }));
    assert!(!forall!(tree, plain { Num(n) => n < 4 }));
    assert_eq!(uses(tree, "x".into()), 2);
    assert_eq!(substitute(tree, "x".into(), v("y")), added(v("y")));
    assert_eq!(print(tree), "(Call [(Num 1) (Num 2) (Num 3) (Num 4) (Var x)] [(Var x)])");
}

#[test]
fn a_case_can_stop_at_its_branch() {
    let tree = sub(quote(num(1)), num(2));
    assert_eq!(
        rewrite!(tree, plain { before Quote(_) => this, Num(n) => num(n + 10) }),
        sub(quote(num(1)), num(12))
    );
    assert_eq!(
        rewrite!(tree, plain { before Quote(e) => walk.go(e), Num(n) => num(n + 10) }),
        sub(num(11), num(12))
    );
    assert_eq!(collect!(tree, plain { stop Quote(_), Num(n) => n }), [2]);
    assert_eq!(fold!(tree, 0, |count, ()| *count += 1, plain { Expr(_) => () }), 4);
}

#[test]
fn exists_ends_at_the_first_answer() {
    let mut seen = 0;
    assert!(exists!(sub(num(1), num(2)), plain { Num(_) => { seen += 1; true } }));
    assert_eq!(seen, 1);
}

#[test]
fn the_environment_follows_the_binders() {
    let x = Name::new("x");
    let tree = let_(x, num(1), sub(let_(x, v("x"), v("x")), sub(v("x"), v("y"))));
    let values = collect!(tree, plain {
        bind(_, binder) => match binder.get::<Expr>().map(Expr::view) {
            Some(Let(_, value, _)) => value,
            _ => num(-1),
        },
        Var(name) => env.get(name),
    });
    assert_eq!(values, [Some(num(1)), Some(v("x")), Some(num(1)), None]);
    assert_eq!(
        Vec::from_iter(free_names(define("f".into(), [param("y".into())], sub(tree, v("z"))))),
        ["z".into()]
    );
}

#[test]
fn substitution_does_not_capture() {
    let (x, y, z) = (Name::new("x"), Name::new("y"), Name::new("z"));
    let tree = define("f".into(), [param(y)], let_(x, v("x"), sub(v("x"), v("y"))));
    let expected = define("f".into(), [param(z)], let_(x, v("y"), sub(v("x"), v("z"))));
    assert_eq!(canonical(substitute(tree, x, v("y"))), canonical(expected));
    assert_ne!(canonical(tree), canonical(expected));
}

#[test]
fn fresh_names_avoid_the_input_and_repeat_from_run_to_run() {
    let taken = Name::numbered("t", 7);
    let pass = Pass::each_item("name", "", |item: Item| rewrite!(item, plain { Num(_) => var(fresh("t")) }));
    let program = [define("f".into(), [param(taken)], num(1))].into();
    let expected = [define("f".into(), [param(taken)], var(Name::numbered("t", 8)))].into();
    assert_eq!([pass.apply(program), pass.apply(program)], [Ok(expected), Ok(expected)]);
}

#[test]
fn an_edit_redoes_only_its_item() {
    let program = |n| {
        ["f", "g"].map(|name| {
            sugar::define(name.into(), [], sugar::neg(sugar::num(if name == "g" { n } else { 0 })))
        })
    };
    let (mut session, pipeline) = (Session::default(), remove_neg().then(fold_constants()));
    session.run(&pipeline, program(1).into()).unwrap();
    assert_eq!(session.recomputed().len(), 4);
    session.run(&pipeline, program(2).into()).unwrap();
    assert_eq!(
        session.recomputed(),
        [("remove-neg", Some("g".into())), ("fold-constants", Some("g".into()))]
    );
    session.run(&pipeline, program(2).into()).unwrap();
    assert_eq!(session.recomputed(), []);
}

#[test]
fn a_tree_may_be_very_deep() {
    let chain = |leaf| (0..100_000).fold(leaf, |tree, _| quote(tree));
    assert!(rewrite!(chain(num(1)), plain { Num(_) => v("x") }) == chain(v("x")));
    assert!(rewrite!(chain(num(1)), plain { before Quote(e) => walk.go(e) }) == num(1));
    assert!(substitute(chain(v("x")), "x".into(), num(1)) == chain(num(1)));
    assert_eq!(collect!(chain(num(1)), plain { Num(n) => n }), [1]);
}

#[test]
fn a_large_tree_is_walked_in_order() {
    fn tree(leaves: std::ops::Range<i32>, leaf: &impl Fn(i32) -> Expr) -> Expr {
        let middle = leaves.start + leaves.len() as i32 / 3;
        match leaves.len() {
            ..=5 => call(leaves.map(leaf), None),
            _ => sub(tree(leaves.start..middle, leaf), tree(middle..leaves.end, leaf)),
        }
    }
    let (numbers, mut seen) = (tree(0..20_000, &num), Vec::new());
    let negated = rewrite!(numbers, plain { Num(n) => { seen.push(n); num(-n) } });
    assert!(negated == tree(0..20_000, &|n| num(-n)));
    assert!(seen.iter().copied().eq(0..20_000));
    assert_eq!(collect!(numbers, plain { Num(n) => n }), seen);
}

#[test]
fn a_leaf_that_is_built_again_takes_no_room() {
    let first = num(7);
    let built = Raw::allocated();
    assert_eq!(num(7), first);
    assert_eq!(Raw::allocated(), built);
}

mod every_shape {
    use passmill_framework::{collect, language, rewrite};

    language! { Shapes { Expr {
        Leaf(u32, u32, u32), Wide(u32, u32, u32, Expr),
        A(Expr, u32, u32), B(u32, Expr, u32), C(u32, u32, Expr),
        Ab(Expr, Expr, u32), Ac(Expr, u32, Expr), Bc(u32, Expr, Expr), Abc(Expr, Expr, Expr),
    } } }

    #[test]
    fn a_rewritten_node_is_the_one_that_would_be_built_anew() {
        let tree = |x: Expr| {
            let single = abc(a(x, 1, 2), b(3, x, 4), c(5, 6, wide(7, 8, 9, x)));
            ab(single, ac(x, 10, bc(11, x, x)), 12)
        };
        let turned = rewrite!(tree(leaf(1, 2, 3)), self { Leaf(x, y, z) => leaf(y, z, x) });
        assert_eq!(turned, tree(leaf(2, 3, 1)));
        assert_eq!(collect!(turned, self { Leaf(x, _, _) => x }), [2; 6]);
    }
}

mod like_the_prelude {
    passmill_framework::language! { Options { Expr { None, Some(Expr), Of(Expr) } } }

    #[test]
    fn a_form_may_have_a_name_that_is_in_use() {
        let tree = passmill_framework::rewrite!(of_(none()), self { Of(e) => some(e) });
        assert_eq!(passmill_framework::collect!(tree, self { Some(e) => e }), [none()]);
    }
}
