//! A fault is planted in a pass, and `bisect` names it.

use passmill::bisect::{Bisector, Blame, Case, Symptom, settle};
use passmill::framework::{AnyPass, pass};
use passmill::interpreter::trace::{Interface, Trace};
use passmill::ir::kernel::{self, *};
use passmill::ir::{BinOp, Kind, element_type, type_of};
use passmill::workbench::Workbench;
use passmill::{Compiler, Options, Settings};

use crate::support::Scratch;

const SPEC: &str = "Parcels:
    handletype Parcel = { depot : Int, weight : Int, label : String }
    state parcels : Bag<Parcel>
    state scans : Long
    query heaviest()
        assume exists parcels;
        argmax {p -> p.val.weight} parcels
    query light(depot : Int, limit : Int)
        len [p | p <- parcels, p.val.depot == depot, p.val.weight < limit]
    op add(p : Parcel)
        if not (p in parcels) { parcels.add(p); scans = scans + 1; }
";

const CALLS: &str = r#"{"new": "a", "type": "Parcel", "val": {"depot": 1, "weight": 9, "label": "x"}}
{"new": "b", "type": "Parcel", "val": {"depot": 1, "weight": 5, "label": "y"}}
{"new": "c", "type": "Parcel", "val": {"depot": 2, "weight": 9, "label": "z"}}
{"call": "add", "args": ["a"]}
{"call": "add", "args": ["b"]}
{"call": "add", "args": ["c"]}
{"call": "heaviest", "args": []}
{"call": "light", "args": [1, 7]}
{"call": "light", "args": [1, 5]}
{"call": "light", "args": [2, 0]}
"#;

pass! {
    /// Is off by one.
    fn loosen: kernel { Binary(BinOp::Lt, a, b) => binary(BinOp::Le, a, b) }
}

pass! {
    /// Loses a binder.
    fn unbind: kernel { For(_, source, rows) => for_("other".into(), source, rows) }
}

pass! {
    /// Gives up.
    fn give_up: kernel { Best(..) => None::<Expr>.or_else(|| panic!("no case for this")) }
}

pass! {
    /// Is right, though it breaks ties otherwise.
    fn reverse_bags: kernel {
        For(name, source, rows) => {
            let each = for_(name, source, one(var(name, element_type(type_of(source)))));
            for_(name, reversed(collect(Kind::List, each)), rows)
        }
    }
}

/// The shrunk case, the blame and the diff, when a pass is put where the kernel is complete.
fn bisect(planted: impl Into<AnyPass>) -> Option<(Case, Blame, String)> {
    let options = Options { no_checks: true, ..Options::default() };
    let mut passes = Compiler::new(Settings { options, ..Settings::default() }).passes(None).unwrap();
    let planted = planted.into();
    passes.insert(passes.iter().rposition(|pass| pass.source == planted.source).unwrap(), planted);
    let mut bisector = Bisector::new(&passes, Compiler::default().capabilities(None).unwrap());
    let typed = bisector.typed(SPEC).unwrap();
    let trace = settle(typed, &Trace::read(CALLS, &Interface::of(typed)).unwrap()).unwrap();
    let case = Case { spec: SPEC.into(), trace };
    let (case, blame) = bisector.blame(&case).map(|blame| bisector.shrink(case, blame))?;
    let change = bisector.change(&case, &blame);
    Some((case, blame, change))
}

#[test]
fn a_wrong_answer_is_blamed_on_its_pass_and_shrunk() {
    let (case, blame, change) = bisect(loosen()).unwrap();
    assert_eq!((blame.name, blame.symptom), ("loosen", Symptom::WrongAnswer));
    insta::assert_snapshot!(format!("{blame}\n{}{}{change}", case.spec, case.trace.to_text()));
}

#[test]
fn so_is_an_ill_formed_program_or_a_panic() {
    for (planted, symptom) in [(unbind(), Symptom::IllFormed), (give_up(), Symptom::Panic)] {
        let planted = AnyPass::from(planted);
        let (case, blame, _) = bisect(planted.clone()).unwrap();
        assert_eq!((blame.name, blame.symptom), (planted.name, symptom));
        assert!(case.spec.len() < SPEC.len() / 2 && case.trace.calls.is_empty(), "{}", case.spec);
    }
}

#[test]
fn another_choice_among_ties_is_no_fault() {
    assert_eq!(bisect(reverse_bags()).map(|(_, blame, _)| blame), None);
}

#[test]
fn a_trace_that_the_spec_itself_fails_blames_no_pass() {
    let scratch = Scratch::new();
    scratch.write("wrong.jsonl", r#"{"call": "total", "args": [], "expect": 1}"#);
    scratch.fails("passmill bisect tally.ds wrong.jsonl", 1, "wrong.jsonl:1:1");
}

#[test]
fn fuzz_writes_the_same_cases_each_time_and_run_replays_them() {
    let scratch = Scratch::new();
    scratch.ok("mkdir a b; for to in a b; do passmill fuzz --seed 7 --specs 1 --simple --output $to; done");
    assert_eq!(scratch.ok("diff -r a b"), "");
    assert_ne!(scratch.ok("passmill run a/7.ds a/7.jsonl"), "");
}
