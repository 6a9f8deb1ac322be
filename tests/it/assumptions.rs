//! Which assumptions a call checks, and what happens when it breaks one.

use passmill::backends::Backend;
use passmill::framework::registry::Toolchain;
use passmill::framework::{Session, collect};
use passmill::interpreter::{Cause, Machine, Program, Rules, Value};
use passmill::ir::indexed;
use passmill::passes::{optimize, pipeline};
use passmill::{Options, toolchain};

use crate::driving::{Client, trace, typed};
use crate::support::{Scratch, monte, runnable_backends};

const DECLARATIONS: &str = r#"Club:
    handletype Team = { open : Bool }
    handletype Player = { id : Int, team : Team, badges : Bag<Int> }
    type Slot = { room : Int, from : Int, to : Int }
    extern odd(n : Int) : Bool = "is_odd({n})"
    extern local(n : Int) : Bool = java : "isLocal({n})"
    state players : Set<Player>
    state slots : Bag<Slot>
    state fees : Map<Int, Int>
    state log : List<Int>
    state books : { owed : Bag<Int>, limit : Int }
    query count() len players + len slots + len fees + len log + len books.owed
    op enter(p : Player, s : Slot) players.add(p); slots.add(s); log.add(1); books.owed.add(1); fees[1] = 1;
    op close(t : Team) t.val.open = false;
    op number(p : Player, n : Int) p.val.id = n;
"#;

/// What becomes of the assumption, and the cost of each method.
fn verdict(assumption: &str, options: Options) -> (String, Vec<String>) {
    let spec =
        format!("{DECLARATIONS} op o(p : Player, n : Int, ns : List<Int>) assume {assumption}; log.add(n);");
    let program = Session::default().run(&pipeline::to_indexed(options), typed(&spec)).unwrap();
    let docs = collect!(program, indexed { stop Op(name, doc, ..) if name.as_str() == "o" => doc });
    let costs = optimize::costs(program).iter().map(|(_, cost)| cost.to_string()).collect();
    (docs[0].as_str().rsplit_once("`, and ").unwrap().1.to_owned(), costs)
}

#[test]
fn what_costs_at_most_log_n_is_checked() {
    for assumption in [
        "n > 0",
        "odd(n)",
        "p in players",
        "not (n in log)",
        "n in fees and fees[n] > 5",
        "n in books.owed",
        "log != [] and fees == []",
        "p in (players + [p])",
        "len players < books.limit",
        "0 <= n and n < len log and log[n] > 0",
        "all [q.val.id != n | q <- players]",
        "not (n in [q.val.id | q <- players])",
        "exists slots => n > max [s.to | s <- slots]",
        "empty [s | s <- slots, s.room == n, s.from >= n, s.from < n + 60]",
        "sum [s.to - s.from | s <- slots, s.room == n] < 600",
        "p.val.team.val.open and len p.val.badges < 9",
        "unique ns and all [m in fees | m <- ns]",
    ] {
        for simple in [true, false] {
            let (verdict, costs) = verdict(assumption, Options { simple, ..Options::default() });
            assert_eq!(verdict, "checks it.", "{assumption}");
            let is_bounded = |cost: &String| !cost.starts_with("O(n") && !cost.contains("rows");
            assert!(simple || costs.iter().all(is_bounded), "{assumption}: {costs:?}");
        }
    }
}

#[test]
fn what_would_scan_or_slow_the_ops_is_not() {
    let (_, unburdened) = verdict("true", Options::default());
    for assumption in [
        "exists [q | q <- players, q.val.id % n == 0]",
        "empty [s | s <- slots, s.from <= n, n < s.to, s.room > n]",
        "n in p.val.badges",
        "all [a != b + 1 | a <- ns, b <- ns]",
        "log == ns",
        "exists [q | q <- players, q.val.team.val.open]",
        "exists [1 | q <- players, s <- slots, s.room == q.val.id]",
        "all [s.room in fees | s <- slots]",
        "local(n)",
    ] {
        assert_eq!(
            verdict(assumption, Options::default()),
            ("does not check it.".into(), unburdened.clone())
        );
        let all = Options { check_assumptions: true, ..Options::default() };
        assert_eq!(verdict(assumption, all).0, "checks it.", "{assumption}");
    }
    assert_eq!(verdict("n > 0 and log == ns", Options::default()).0, "checks a part of it.");
    // The extern may fail when the first part is false.
    assert_eq!(verdict("log == ns and odd(n)", Options::default()).0, "does not check it.");
    assert_eq!(
        verdict("n > 0", Options { trust_assumptions: true, ..Options::default() }).0,
        "relies on it."
    );
}

#[test]
fn a_failed_check_changes_nothing_and_what_is_not_checked_is_not_relied_on() {
    let spec = typed(
        "Ids: state xs : Set<Int>  query size() len xs  query total() sum xs
         op add(x : Int) assume not (x in xs); xs.add(x);
         op multiple(x : Int) assume empty [y | y <- xs, y % x == 0]; xs.add(x);",
    );
    let optimized = Session::default().run(&pipeline::to_indexed(Options::default()), spec).unwrap();
    let program = Program::new(optimized, Rules::Total);
    let mut machine = Machine::new(&program);
    let mut call =
        |name: &str, arguments: &[Value]| machine.call(name.into(), arguments).map_err(|fault| fault.cause);
    let seven = [Value::Int(7)];
    assert_eq!(call("add", &seven), Ok(Value::Nothing));
    assert_eq!(call("add", &seven), Err(Cause::Failed("add: assumption failed: not (x in xs)".into())));
    assert_eq!(call("multiple", &seven), Ok(Value::Nothing));
    assert_eq!((call("size", &[]), call("total", &[])), (Ok(Value::Int(1)), Ok(Value::Int(7))));
}

#[test]
fn explain_says_what_is_kept_only_for_checks() {
    let scratch = Scratch::new();
    scratch.write(
        "s.ds",
        "S: state xs : Set<Int> query total() sum xs op add(x : Int) assume not (x in xs); xs.add(x);",
    );
    let said = scratch.ok("passmill explain s.ds");
    let marked =
        Vec::from_iter(said.lines().filter(|line| line.ends_with("kept only to check assumptions.")));
    assert!(matches!(marked[..], [only] if only.contains("A flag")), "{said}");
    assert!(said.contains("add: O(1)  (line 1)\n    Assumes `not (x in xs)`, and checks it."), "{said}");
    assert!(!scratch.ok("passmill explain s.ds --trust-assumptions").contains("A flag"));
    assert!(!scratch.ok("passmill s.ds --c++ - --trust-assumptions").contains("assumption failed"));
    scratch.fails("passmill explain s.ds --trust-assumptions --check-assumptions", 2, "cannot be used with");
}

#[test]
fn a_broken_assumption_ends_the_call_and_is_named_in_every_target() {
    break_an_assumption(runnable_backends());
}

#[test]
#[ignore = "needs Typhon, named by PASSMILL_MONTE"]
fn monte_names_a_broken_assumption() {
    break_an_assumption(monte());
}

/// The assumption's text is in a string and in a comment, and must end neither.
fn break_an_assumption(targets: Vec<(Backend, Toolchain)>) {
    let spec = typed(
        r#"Guarded: state n : Int  query get() n
           op set(to : Int, s : String) assume to > 41 and s != "*/ *) (* -} {- \" \\u000a #{1} `"; n = to;"#,
    );
    let trace = trace(spec, r#"{"call": "set", "args": [7, ""]}"#);
    for (backend, tools) in targets {
        let emitted = Client::default().emit(backend, spec, &trace);
        assert!(
            emitted.text.contains("Assumes `to > 41") || emitted.companions[0].1.contains("Assumes `to > 41")
        );
        let said = toolchain::run(&tools, &emitted, &trace.encode(), false).unwrap_err().to_string();
        assert!(
            said.contains("set: assumption failed: to > 41") && !said.contains("Assumes"),
            "{}: {said}",
            backend.name
        );
    }
}
