use fastrand::Rng;
use passmill_framework::Session;

use super::is_evident;
use crate::problem::{Problem, jobs};
use crate::search::{Found, search};
use passmill_passes::front;

const DECLARATIONS: &str = "Spec: handletype H = { key : Int, on : Bool }
    state xs : Bag<H> state ys : Set<H> state ps : Set<(H, H)> state n : Int
    private query member(h : H) assume h in xs; h.val.key";
const FACTS: &[&str] = &[
    "unique [x.val.key | x <- xs]",
    "unique xs",
    "all [y in xs | y <- ys]",
    "empty [p | p <- ps, not (p.0 in xs) or not (p.1 in ys)]",
    "all [p.0.val.on | p <- ps]",
    "not exists [y | y <- ys, y.val.key < n]",
    "exists xs => n >= 0",
];
const ASSUMPTIONS: &[&str] = &[
    "a in xs",
    "b in ys",
    "not (a in xs)",
    "not (a in ys)",
    "a.val.on",
    "a == b",
    "len xs > 0",
    "a.val.key >= n",
    "not (a.val.key in [a.val.key | a <- xs])",
    "empty [p | p <- ps, p.0 == a]",
    "all [p.1 != b | p <- ps]",
];
const STATEMENTS: &[&str] = &[
    "xs.add(a);",
    "xs.remove(a);",
    "ys.add(a);",
    "ys.remove(b);",
    "ps.add((a, b));",
    "ps.remove((a, b));",
    "a.val.on = b.val.on;",
    "a.val.key = n;",
    "n = a.val.key;",
    "if not (a in ys) { xs.remove(a); }",
    "let a = b; ys.add(a);",
];
const ANSWERS: &[&str] = &[
    "member(a)",
    "a in xs and member(a) > 0",
    "a in xs or member(a) > 0",
    "[member(a) | a <- xs]",
    "[member(a) | a <- ys]",
    "let {a = b} in member(a)",
    "the [x | x <- xs, x.val.key == n]",
    "the [x | x <- xs, x.val.key == x.val.key]",
    "the [y | y <- ys, y.val.key == n]",
    "min [x.val.key | x <- xs]",
    "argmax {y -> y.val.key} ys",
];

fn random_spec(rng: &mut Rng) -> String {
    let (invariants, assumptions, statements) = (rng.usize(1..3), rng.usize(..4), rng.usize(1..3));
    let mut some = |count, choices: &[&str], before: &str, after: &str| -> String {
        (0..count).map(|_| format!(" {before} {}{after}", choices[rng.usize(..choices.len())])).collect()
    };
    let (invariants, assumed) =
        (some(invariants, FACTS, "invariant", ";"), some(assumptions, ASSUMPTIONS, "assume", ";"));
    let (body, answer) = (some(statements, STATEMENTS, "", ""), some(1, ANSWERS, "", ""));
    format!(
        "{DECLARATIONS} {invariants} op o(a : H, b : H) {assumed} {body} query q(a : H, b : H) {assumed} {answer}"
    )
}

#[test]
fn the_search_refutes_nothing_that_is_evident() {
    let (mut rng, mut settled, mut refuted) = (Rng::with_seed(1), 0, 0);
    for _ in 0..300 {
        let spec = random_spec(&mut rng);
        let parsed = front::parse(&spec);
        assert_eq!(parsed.errors, [], "{spec}");
        let program = Session::default().run(&front::passes(), parsed.items).expect(&spec);
        for problem in jobs(program).into_iter().filter_map(|(item, context)| Problem::new(item, context)) {
            let (is_settled, is_refuted) =
                (is_evident(&problem), matches!(search(&problem), Found::Counterexample(_)));
            assert!(!(is_settled && is_refuted), "`{}` in {spec}", problem.name);
            (settled, refuted) = (settled + usize::from(is_settled), refuted + usize::from(is_refuted));
        }
    }
    assert!(settled > 80 && refuted > 80, "{settled} were evident, and {refuted} were refuted");
}
