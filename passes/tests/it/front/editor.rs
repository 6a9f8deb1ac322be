//! Hover, definitions and completions. In each spec, `$` is the cursor.

use passmill_passes::front::editor::{completions, definition, hover};

const DECLARATIONS: &str = "S:
type Level = enum { Low, High }
handletype Job = { due : Int, level : Level }
state jobs : List<Job>
query late(now : Int) [j | j <- jobs, j.val.due < now]
";

fn at_cursor<T>(rest: &str, ask: impl Fn(&str, usize) -> T) -> T {
    let text = format!("{DECLARATIONS}{rest}");
    ask(&text.replace('$', ""), text.find('$').unwrap())
}

#[test]
fn hover_gives_types_beside_errors() {
    for (rest, shown) in [
        ("query q() [$j | j <- jobs]", "j : Job"),
        ("query q() [j | $j <- jobs]", "j : Job"),
        ("query q($n : Long) n + wrong", "n : Long"),
        ("query q() jobs[0].val.le$vel", "level : Level"),
        ("query q() jobs[0].$val", "val : { due : Int, level : Level }"),
        ("query q() 1 $+ 2L", "Long"),
        ("query q() len $late(1) query broken(", "query late(now : Int) : List<Job>"),
        ("query q() jobs$", "state jobs : List<Job>"),
        ("query q() $min? [j.val.due | j <- jobs]", "Int?"),
        ("query q() [d | ($d, _) <- [(1.5, 2)]]", "d : Double"),
        ("query q() [$d | j <- jobs, let d = j.val.level]", "d : Level"),
        ("query q() $group {j -> j.val.level} jobs", "Map<Level, Bag<Job>>"),
        ("query q() sorted {j -> desc $j.val.due} jobs", "j : Job"),
        ("const SOON = 60L query q() $SOON", "const SOON : Long"),
        ("op o() : Int? return none; op p() $o();", "op o() : Int?"),
        ("op o() for $j in jobs { j.val.due += 1; }", "j : Job"),
        ("op o(n : Int?) if let k = n { jobs[$k].val.due = 0; }", "k : Int"),
        ("op o(l : $Level)", "type Level = enum { Low, High }"),
    ] {
        assert_eq!(
            at_cursor(rest, |text, at| hover(text, at).map(|hover| hover.code)).as_deref(),
            Some(shown)
        );
    }
}

#[test]
fn a_definition_is_the_name_that_is_in_scope() {
    for (rest, there) in [
        ("query q(x : Int) [$x | x <- ([x])]", "x <- ("),
        ("query q(x : Int) [x | x <- [$x]]", "x : Int)"),
        ("query q(r : { x : Int }, x : Long) $x", "x : Long"),
        ("query q() argmin {k -> $k} [1]", "k -> "),
        ("op o(jobs : Int) let jobs = 2; let n = $jobs;", "jobs = 2"),
        ("query q() [$b | (a, (b, _)) <- [(1, (2, 3))]]", "b, _)"),
        ("query q(d : Int) [$d | j <- jobs, let d = j.val.due]", "d = j"),
        ("query q() reach {k -> [$k / 2]} [9]", "k -> "),
        ("query q(j : Job) { j.val with $due : 1 }", "due : Int, level"),
        ("query q() $SOON const SOON = 1", "SOON = 1"),
        ("op o(j : Job) for j in jobs { $j.val.due = 0; }", "j in jobs"),
        ("op o(k : Int?) if let k = k { let n = $k; }", "k = k"),
        ("op o(k : Int?) if let k = k { } else { let n = $k; }", "k : Int?"),
        ("op o() $p(); private op p() return;", "p() return"),
        ("query q() $jobs", "jobs : List"),
        ("query q() $late(1)", "late(now"),
        ("query q() $High", "High }"),
        ("query q(j : Job) j.val.$level", "level : Level }"),
        ("state more : Bag<$Job>", "Job = "),
    ] {
        let found =
            at_cursor(rest, |text, at| definition(text, at).map(|span| text[span.start..].to_owned()));
        assert!(found.as_ref().is_some_and(|found| found.starts_with(there)), "{rest}: {found:?}");
    }
}

#[test]
fn completions_fit_a_half_written_item() {
    let labels = |rest| at_cursor(rest, completions).into_iter().map(|offer| offer.label).collect::<Vec<_>>();
    assert_eq!(labels("query q() [j | j <- jobs, j.$]"), ["val"]);
    assert_eq!(labels("query q() [j | j <- jobs, j.val.d$"), ["due", "level"]);
    assert_eq!(labels("op o(s : Set<Int>) s.$\nquery q() 1"), ["add", "add_all", "remove", "remove_all"]);
    assert_eq!(labels("query q(n : Int) [$ | j <- jobs]")[..6], ["j", "n", "jobs", "late", "Low", "High"]);
    assert_eq!(labels("state more : Bag<$")[..3], ["Level", "Job", "Int"]);
    assert_eq!(labels("query q(s : String) s.$"), ["starts_with", "ends_with", "contains", "ascii_lower"]);
    assert_eq!(labels("query q(m : Map<Int, Int>) m.$"), ["get"]);
    assert_eq!(labels("query q(r : { a : Int }?) r.$"), [""; 0]);
    assert_eq!(labels("op o() for (a, b) in [(1, 2)] { $ }")[..3], ["b", "a", "jobs"]);
    assert!(labels("private op p() op o() $").contains(&"p".to_owned()));
    assert_eq!(labels("// jobs.$"), [""; 0]);
}
