//! Nested patterns, and the options of a pass.

use passmill_framework::text::parse_program;
use passmill_framework::*;

use self::calc::*;

pub mod calc {
    use passmill_framework::{Name, Text, language};

    language! { Calc {
        Item { Define(name: def Name, params: bind [Name], body: in Expr), Note(Text) }
        Expr {
            Num(i64), Var(use Name), Nothing,
            Add(Expr, Expr), Sub(Expr, Expr),
            If(test: Expr, yes: Expr, no: Expr),
            Let([(bind Name, Expr)], in Expr),
            Call(use Name, [Expr]), Return(Expr?),
        }
    } }
}

pub fn read<Item: Sort>(items: &str) -> List<Item> {
    let text = format!("passmill-ir 1 {}\n{items}", <Item::Lang as passmill_framework::Lang>::LANGUAGE.name);
    parse_program(&text).unwrap_or_else(|error| panic!("{error} at `{}`", &text[error.span.clone()]))
}

pub fn expr(text: &str) -> Expr {
    let Some(Define(.., body)) = read::<Item>(&format!("(Define f [] {text})")).get(0).map(Item::view) else {
        panic!()
    };
    body
}

fn only(body: &str) -> List<Item> {
    [define("f".into(), [], expr(body))].into()
}

pass! {
    /// Folds constants.
    fn simplify: calc, until_fixed {
        Add(Add(x, Num(a)), Num(b)) => add(x, num(a + b)),
        Add(x, Num(0)) | Add(Num(0), x) => x,
        Add(n @ Num(_), x @ (Var(_) | Call(..))) => add(x, n),
        Sub(x, x) => num(0),
        If { test: Num(0), no, .. } => no,
    }
}

#[test]
fn patterns_nest_and_the_cases_run_until_nothing_changes() {
    for (before, after) in [
        ("(Add (Add (Num 1) x) (Num -1))", "x"),
        ("(If (Sub (Add x y) (Add x y)) x (Add (Num 2) y))", "(Add y (Num 2))"),
        ("(Sub x y)", "(Sub x y)"),
    ] {
        assert_eq!(simplify().apply(only(before)), Ok(only(after)));
    }
}

#[test]
fn cases_that_reach_no_fixed_point_are_refused() {
    let why = |outcome: Result<Expr, Diagnostics>| outcome.unwrap_err().remove(0).message;
    let sum = expr("(Add x (Num 1))");
    assert!(why(try_rewrite!(sum, calc, until_fixed { Add(a, b) => add(b, a) })).contains("undo each other"));
    assert!(why(try_rewrite!(sum, calc, until_fixed { Num(n) => num(n + 1) })).contains("1000 rounds"));
    assert!(why(try_rewrite!(sum, calc, until_fixed { Var(_) => sub(this, this) })).contains("nodes"));
}

fn describe(e: Expr) -> String {
    cases!(e, calc {
        Call(_, []) => "none".to_owned(),
        Call("max", [x, .., x]) => format!("ends in {x:?}"),
        Call("min" | "max", [Num(n @ 1..=9), rest @ ..]) if rest.len() < 3 => format!("{n} then {rest:?}"),
        Call(_, [front @ .., Nothing]) => format!("{front:?} then nothing"),
        Let([(x, value)], Var(x)) => format!("just {value:?}"),
        Return(Some(Return(None))) => "twice".to_owned(),
        _ => "other".to_owned(),
    })
}

#[test]
fn lists_options_tuples_and_names_have_patterns() {
    for (text, description) in [
        ("(Call f [])", "none"),
        ("(Call max [x a b c d e f g h x])", "ends in (Var x)"),
        ("(Call max [x a b c d e f g x h])", "other"),
        ("(Call max'1 [x x])", "other"),
        ("(Call max [(Num 3) y])", "3 then [(Var y)]"),
        ("(Call min [(Num 3)])", "3 then []"),
        ("(Call min [(Num 3) a b Nothing])", "[(Num 3), (Var a), (Var b)] then nothing"),
        ("(Let [(x (Num 1))] x)", "just (Num 1)"),
        ("(Let [(x (Num 1))] y)", "other"),
        ("(Return [(Return [])])", "twice"),
        ("(Return [x])", "other"),
    ] {
        assert_eq!(describe(expr(text)), description, "{text}");
    }
}

#[test]
fn folds_have_the_same_patterns() {
    let tree = expr("(Add (Sub x x) (Sub (Num 1) (Add y (Num 0))))");
    let found = collect!(tree, calc { whole @ (Sub(x, x) | Add(x, Num(0))) => (whole, x) });
    assert_eq!(found, [(expr("(Sub x x)"), expr("x")), (expr("(Add y (Num 0))"), expr("y"))]);
    assert_eq!(collect!(tree, calc { Expr(e @ Num(1..)) | Item(Define(_, _, e)) => e }), [num(1)]);
}

pass! {
    /// Refuses what is unbound or too large.
    fn check(limit: i64): calc {
        Num(n) if n > limit => Err(Diagnostic::new(format!("{n} is over {limit}"))),
        Var(x) => env.get(x).map(|()| this).ok_or_else(|| Diagnostic::new(format!("{x} is unbound")))?,
        Call(_, arguments) => arguments.get(0)?,
        before Return(Some(e)) => walk.go(e),
    }
}

#[test]
fn a_case_can_refuse_the_program_or_decline() {
    let bad = read("(Define f [] (Return [(Add x (Num 99))])) (Define g [x] (Add x (Num 99)))");
    assert_eq!(
        check(9).apply(bad),
        Err(vec![Diagnostic::new("x is unbound"), Diagnostic::new("99 is over 9")])
    );
    assert_eq!(check(9).apply(only("(Call f [(Call g [])])")), Ok(only("(Call g [])")));
}

#[test]
fn a_session_tells_a_pass_from_the_same_with_other_arguments() {
    let (mut session, program) = (Session::default(), only("(Num 5)"));
    let accepted = [9, 1, 9].map(|limit| session.run(&Pipeline::from(check(limit)), program).is_ok());
    assert_eq!(accepted, [true, false, true]);
}

fn constants(program: List<Item>) -> List<Item> {
    collect!(program, calc { Define(_, [], Num(_)) => this }).into_iter().collect()
}

pass! {
    /// Writes out each constant, and notes where it was.
    fn inline_constants: calc, with constants = constants, optional {
        let value = |name| constants.iter().find_map(|item| cases!(item, calc {
            Define(defined, _, value) if defined == name => Some(value),
            _ => None,
        }));
        Call(name, []) => value(name),
        Define(name, [], Num(_)) if constants.iter().any(|constant| constant == item) => [note(name.as_str().into()), this],
        Note(_) => [],
    }
}

#[test]
fn a_pass_sees_a_context_and_gives_any_number_of_items() {
    let before = read(r#"(Note "old") (Define one [] (Num 1)) (Define f [] (Call one []))"#);
    let after = read(r#"(Note "one") (Define one [] (Num 1)) (Define f [] (Num 1))"#);
    assert_eq!(inline_constants().apply(before), Ok(after));
    assert!(AnyPass::from(inline_constants()).optional);
}

pass! {
    /// Gives each item a note with a prefix and its position, and one that they share.
    fn number(prefix: String): calc, sharing, with earlier in |program| {
        program.iter().enumerate().filter(|_| !prefix.is_empty()).map(|(at, item)| (item, program.slice(0..at))).collect()
    } {
        before Item(_) => [note("shared".into()), note(format!("{prefix}{}", earlier.len()).as_str().into())],
    }
}

#[test]
fn each_item_can_have_its_own_context() {
    let after = read(r##"(Note "shared") (Note "#0") (Note "#1")"##);
    assert_eq!(number("#".to_owned()).apply(read(r#"(Note "") (Note "")"#)), Ok(after));
}

#[test]
#[should_panic(expected = "a case gave 0 nodes for the one at which a walk starts")]
fn several_nodes_need_a_list() {
    rewrite!(note("".into()), calc { Note(_) => [] });
}

pass! {
    /// Refuses at the end of a block, a branch and an arm.
    fn refuse_anywhere: calc {
        Nothing => { Err(Diagnostic::new("nothing")) }
        Var(x) => {
            let why = Diagnostic::new(x.as_str());
            Err(why)
        }
        Num(n) => if n < 0 { Err(Diagnostic::new("negative")) } else { num(n + 1) },
        Call(_, arguments) => match arguments.len() {
            0 | 1 => arguments.get(0)?,
            _ => Err(Diagnostic::new("many")),
        },
    }
}

#[test]
fn an_error_may_end_a_block_or_a_branch() {
    let run = |body: Expr| {
        refuse_anywhere().apply([define("f".into(), [], body)].into()).map_err(|why| why[0].message.clone())
    };
    let many = call("f".into(), [num(1), num(2)]);
    for (body, why) in [(nothing(), "nothing"), (var("x".into()), "x"), (num(-1), "negative"), (many, "many")]
    {
        assert_eq!(run(body), Err(why.to_owned()));
    }
    assert_eq!(run(call("f".into(), [num(1)])), Ok(read("(Define f [] (Num 2))")));
}

pass! {
    /// Refuses a name, where no other case has work to do.
    fn reserve_x: calc {
        bind(name, _) => if name.as_str() == "x" { Err(Diagnostic::new("x is reserved"))? },
        Sub(x, x) => num(0),
    }
}

#[test]
fn a_bind_case_can_refuse_at_any_scope() {
    let run = |text| reserve_x().apply(read(text)).map_err(|why| why[0].message.clone());
    assert_eq!(run("(Define f [x] Nothing)"), Err("x is reserved".to_owned()));
    assert_eq!(run("(Define f [y] (Let [(x Nothing)] (Var y)))"), Err("x is reserved".to_owned()));
    assert_eq!(run("(Define f [y] (Sub (Var y) (Var y)))"), Ok(read("(Define f [y] (Num 0))")));
}

pass! {
    /// Replaces whatever is no definition, before any case is tried.
    fn only_definitions: calc {
        let calc::Define(..) = item.view() else { return note("gone".into()) };
        Sub(x, x) => num(0),
    }
}

#[test]
fn a_let_among_the_cases_runs_for_each_item() {
    assert_eq!(only_definitions().apply([note("here".into())].into()), Ok([note("gone".into())].into()));
}
