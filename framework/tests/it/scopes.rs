//! Assignment, recursive binders and labels, and the grammars that hold them.

use passmill_framework::text::{parse_program, print_program};
use passmill_framework::*;

use self::imperative::*;
use crate::patterns::read;

mod imperative {
    use passmill_framework::{Name, language};

    language! { Imperative {
        Item { Define(def Name, bind [Name], in Stmt) }
        Stmt {
            Set(set Name, Expr), Copy(use Name, use Name), Update(use Name, Expr), Bump(use Name),
            Call(use Name, [Expr]), Tag(plain Name, Expr), Seq([Stmt]),
            Loop(bind Label, in Stmt), Break(use Label) -> !, Switch(Expr, [(u8, use Label)]),
            Local(rec [Item], in Stmt), Flat(rec [Stmt]), Mark(def Label),
        }
        Expr {
            Var(use Name), Call(use Name, [Expr]), Do(Stmt),
            Let([(bind Name, Expr)], in Expr), LetRec(rec [(bind Name, Expr)], in Expr),
            Real(f64), Wide(u64), Letter(char), Pairs([(char, [Name], Expr?)]),
        }
    } }
}

const LANGUAGE: &Language = <Imperative as passmill_framework::Lang>::LANGUAGE;

fn stmt(text: &str) -> Stmt {
    let Define(.., body) = read::<Item>(&format!("(Define f [] {text})")).to_vec()[0].view();
    body
}

fn names(names: impl IntoIterator<Item = Name>) -> Vec<String> {
    names.into_iter().map(|name| name.to_string()).collect()
}

#[test]
fn substitution_renames_what_is_assigned_and_never_replaces_it() {
    let (x, y) = (Name::new("x"), var("y".into()));
    for (before, after) in [
        ("(Set x x)", "(Set y y)"),
        ("(Update x (Call x [x]))", "(Update y (Call y [y]))"),
        ("(Copy z x)", "(Copy z y)"),
        ("(Bump x)", "(Bump y)"),
    ] {
        assert_eq!(substitute(stmt(before), x, y), stmt(after));
        assert_eq!(try_substitute(stmt(before), x, real(1.0)), None);
    }
    assert_eq!(try_substitute(stmt("(Set z x)"), x, real(1.0)), Some(stmt("(Set z (Real 1.0))")));
}

#[test]
fn names_are_free_as_read_assigned_or_jumped_to() {
    let body = stmt("(Seq [(Set a b) (Copy c d) (Tag e a) (Loop b (Switch b [(1 b) (2 out)])) (Break a)])");
    assert_eq!(names(free_names(body)), ["a", "b", "c", "d"]);
    assert_eq!(names(read_names(body)), ["b", "c", "d", "a"]);
    assert_eq!(names(assigned_names(body)), ["a"]);
    assert_eq!(names(free_labels(body)), ["out", "a"]);
}

#[test]
fn renaming_reaches_every_use_and_keeps_labels_apart_from_variables() {
    for (before, after) in [
        (
            "(Tag x (Let [(x x)] (Do (Seq [(Set x x) (Copy x x)]))))",
            "(Tag x (Let [(#'1 x)] (Do (Seq [(Set #'1 #'1) (Copy #'1 #'1)]))))",
        ),
        ("(Tag x (LetRec [(a b) (b a)] c))", "(Tag x (LetRec [(#'1 #'2) (#'2 #'1)] c))"),
        ("(Tag x (Let [(a a) (a a)] a))", "(Tag x (Let [(#'1 a) (#'2 a)] #'2))"),
        ("(Loop x (Switch x [(1 x) (2 y)]))", "(Loop #'1 (Switch x [(1 #'1) (2 y)]))"),
        ("(Flat [(Break end) (Mark end) (Bump end)])", "(Flat [(Break #'1) (Mark #'1) (Bump end)])"),
        (
            "(Local [(Define g [a] (Call h [a])) (Define h [g] (Call g []))] (Call g [a]))",
            "(Local [(Define #'1 [#'3] (Call #'2 [#'3])) (Define #'2 [#'4] (Call #'4 []))] (Call #'1 [a]))",
        ),
    ] {
        assert_eq!(canonical(stmt(before)), stmt(after));
    }
}

#[test]
fn substitution_captures_no_label_and_no_recursive_name() {
    let (x, value) = (Name::new("x"), do_(stmt("(Seq [(Break out) (Bump g)])")));
    let before = stmt("(Loop out (Tag t (LetRec [(g x)] (Do (Seq [(Bump g) (Break out)])))))");
    let after =
        "(Loop l (Tag t (LetRec [(h (Do (Seq [(Break out) (Bump g)])))] (Do (Seq [(Bump h) (Break l)])))))";
    assert_eq!(canonical(substitute(before, x, value)), canonical(stmt(after)));
}

#[test]
fn fresh_names_avoid_those_in_tuples() {
    let pass = Pass::each_item("freshen", "", freshen::<Item>);
    for holder in ["(Pairs [(\"a\" [x'7] [])])", "(Pairs [(\"a\" [] [x'7])])"] {
        let program = |name| read::<Item>(&format!("(Define f [{name}] (Tag t {holder}))"));
        let output = pass.apply(program("x")).unwrap();
        assert!(
            cases!(output.to_vec()[0], imperative { Define(_, names, _) => names.iter().all(|name| name.serial() > 7) })
        );
    }
}

#[test]
fn scopes_are_checked_from_the_declaration() {
    let check = |items: &str| LANGUAGE.check_scopes(read::<Item>(items).raw()).err().unwrap_or_default();
    for (items, fault) in [
        ("(Define f [a] (Call g [a])) (Define g [] (Flat [(Break l) (Mark l) (Call f [])]))", ""),
        (
            "(Define f [a] (Call g [])) (Define g [] (Set a f))",
            "in `g`, `Set` assigns `a`, which is not in scope",
        ),
        ("(Define f [a] (Switch a [(0 a)]))", "in `f`, `Switch` jumps to `a`, which is not in scope"),
        ("(Define f [] (Loop a (Copy f a)))", "in `f`, `Copy` reads `a`, which is not in scope"),
        ("(Define f [] (Tag t (Let [(a f) (b a)] b)))", "in `f`, `Var` reads `a`, which is not in scope"),
        ("(Define f [] (Tag t (LetRec [(a b) (b a)] b)))", ""),
        (
            "(Define f [] (Local [(Define g [a] (Seq []))] (Bump a)))",
            "in `f`, `Bump` reads `a`, which is not in scope",
        ),
        ("(Define f [] (Flat [(Mark l) (Mark l)]))", "in `f`, `l` is declared twice in one scope"),
        ("(Define f [] (Seq [])) (Define f [] (Seq []))", "`f` is declared twice in one scope"),
    ] {
        assert_eq!(check(items), fault);
    }
}

#[test]
fn the_tables_say_which_forms_jump_and_which_fall_through() {
    let those = |test: fn(&Form) -> bool| {
        Vec::from_iter(LANGUAGE.own_forms().filter(|form| test(form)).map(|form| form.name))
    };
    assert_eq!(those(|form| form.jumps != 0), ["Break", "Switch"]);
    assert_eq!(those(|form| !form.falls_through), ["Break"]);
    assert_eq!(those(|form| form.is_variable), ["Bump", "Var"]);
}

#[test]
fn an_assignment_is_written_in_full_and_no_expression_is_abbreviated() {
    let long = "(Call f [first second third fourth fifth sixth seventh eighth ninth])";
    let text = format!("passmill-ir 1 Imperative\n\n(Define f [] (Update x {long}))\n");
    assert_eq!(print_program(parse_program::<Item>(&text).unwrap()), text);
}

#[test]
fn two_sorts_may_have_a_form_of_one_name() {
    let (f, g) = (Name::new("f"), Name::new("g"));
    let tree = Stmt::call(f, [Expr::call(g, [])]);
    assert_eq!(stmt("(Call f [(Call g [])])"), tree);
    assert_eq!(collect!(tree, imperative { Expr::Call(name, _) => name }), [g]);
    assert_eq!(rewrite!(tree, imperative { Stmt::Call(_, [Call(inner, _)]) => bump(inner) }), bump(g));
}

#[test]
fn every_terminal_and_tuple_survives_the_text() {
    let letters = [' ', '"', '\\', '(', ';', '\n', '\'', 'é', '\u{10ffff}'];
    let reals = [0.1, -0.0, f64::MAX, f64::MIN_POSITIVE, f64::NEG_INFINITY, f64::NAN];
    let tuples = pairs(letters.map(|letter| (letter, [Name::new("a b")].into(), Some(wide(u64::MAX)))));
    let all = Expr::call("f".into(), letters.map(letter).into_iter().chain(reals.map(real)).chain([tuples]));
    let program = List::from([define("f".into(), [], switch(all, [(255, "l".into())]))]);
    assert_eq!(parse_program(&print_program(program)), Ok(program));
    assert_eq!(collect!(program, imperative { Letter(letter) => letter }), letters);
    assert_eq!(collect!(program, imperative { Real(real) => real.to_bits() }), reals.map(f64::to_bits));
    assert_eq!(collect!(program, imperative { Wide(u64::MAX) => () }).len(), letters.len());
}

mod one_way {
    passmill_framework::language! { Moved extends super::imperative {
        Expr { Bump(use Name), Seq(Expr) }
        Stmt { Seq(Stmt, Stmt), - Seq, - Bump }
        Item { Main(Stmt) }
        - Item
    } }
}

mod other_way {
    passmill_framework::language! { Moved extends super::imperative {
        - Item
        Item { Main(Stmt) }
        Stmt { - Bump, - Seq, Seq(Stmt, Stmt) }
        Expr { Bump(use Name), Seq(Expr) }
    } }
}

#[test]
fn the_order_of_a_delta_means_nothing() {
    use passmill_framework::Lang;
    assert_eq!(one_way::Lang::LANGUAGE.declaration(), other_way::Lang::LANGUAGE.declaration());
    assert!(
        one_way::Lang::LANGUAGE.declaration().starts_with("Moved {\n    Item {\n        Main(Stmt),\n    }")
    );
}

mod matching {
    use passmill_framework::{Name, language};

    language! { Matching {
        Expr { Var(use Name), Field(use Name, Name), Case(bind Pattern, in Expr) }
        Pattern { Named(bind Name), Either(bind Pattern, bind Pattern) }
    } }
}

#[test]
fn a_form_that_only_looks_like_a_variable_is_renamed_and_kept() {
    let [x, y, key] = ["x", "y", "key"].map(Name::new);
    assert_eq!(substitute(matching::field(x, key), x, matching::var(y)), matching::field(y, key));
    assert_eq!(substitute(matching::var(x), x, matching::field(y, key)), matching::field(y, key));
}

#[test]
fn both_sides_of_an_or_pattern_get_one_new_name() {
    use matching::{case, either, named, var};
    let arm = |x: Name| case(either(named(x), named(x)), var(x));
    let renamed = freshen(arm("x".into()));
    let new = collect!(renamed, matching { Var(new) => new })[0];
    assert_ne!(new, "x".into());
    assert_eq!(renamed, arm(new));
}
