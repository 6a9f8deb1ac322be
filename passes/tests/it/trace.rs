//! Reading and judging traces, and the driver.

use passmill_framework::{Name, Session};
use passmill_interpreter::random;
use passmill_interpreter::trace::{Interface, Trace, runnable};
use passmill_interpreter::{Machine, Program, Rules};
use passmill_ir::any;
use passmill_passes::pipeline::{Options, to_loops};

use crate::interpreter::{run, typed};

const SPEC: &str = r#"Links:
    type Tone = enum { Soft, Loud }
    handletype Node = { next : Node, label : String, tone : Tone }
    handletype Other = Int
    extern opaque(x : Int) : Int = "std::abs({x})"
    state nodes : Set<Node>
    invariant unique [n.val.label | n <- nodes];
    query size(least : Int)
        assume least >= 0;
        len nodes
    query labels()
        [n.val.next.val.label | n <- nodes]
    query echo(s : String, x : Float, xs : Set<Long>, m : Map<Bool, Native "key">)
        (s, x, xs, m, "~~|~~\n")
    query foreign()
        opaque(1)
    op add(n : Node)
        assume not (n.val.label in [m.val.label | m <- nodes]);
        nodes.add(n);
"#;

/// Two handles that point at each other.
const HANDLES: &str = r#"{"new": "a", "type": "Node", "val": {"next": "b", "label": "x", "tone": "Loud"}}
{"new": "b", "type": "Node", "val": {"next": "a", "label": "é", "tone": "Soft"}}
"#;

const CALLS: &str = r#"{"init": {"nodes": ["a", "a"]}}
{"call": "add", "args": ["b"]}
{"call": "size", "args": [0], "expect_one_of": [7, 2]}
{"call": "labels", "args": [], "expect": ["x", "é"]}
{"call": "echo", "args": ["|~~~\n\u0000", "-Infinity", [9007199254740993, -1, -1], [[true, 4]]]}
"#;

const ANSWERS: &str =
    r#"2 ["x","é"] ["|~~~\n\u0000","-Infinity",[-1,9007199254740993],[[true,4]],"~~|~~\n"]"#;

#[test]
fn a_trace_gives_the_same_answers_however_it_was_saved() {
    let clean = format!("{HANDLES}{CALLS}");
    assert_eq!(run(SPEC, &clean), ANSWERS);
    assert_eq!(run(SPEC, &format!("\u{feff}{}", clean.trim_end().replace('\n', "\t\r\n \r\n"))), ANSWERS);
}

#[test]
fn a_bad_line_gets_its_place_and_its_cause() {
    let lines = [
        r#"{"call": "size", "args": [0]"#,
        r#"{"é": “size”}"#,
        r#"[1]"#,
        r#"{"args": []}"#,
        r#"{"call": "sise", "args": [0]}"#,
        r#"{"call": "size", "args": [0], "expected": 1}"#,
        r#"{"call": "size"}"#,
        r#"{"call": "size", "args": 0}"#,
        r#"{"call": "size", "args": [2147483648]}"#,
        r#"{"call": "size", "args": [0], "expect": "0"}"#,
        r#"{"call": "size", "args": [0], "expect": 0, "expect_one_of": [0]}"#,
        r#"{"call": "size", "args": [0], "expect_one_of": []}"#,
        r#"{"call": "size", "args": [0], "expect_one_of": [1, 2]}"#,
        r#"{"call": "size", "args": [-1]}"#,
        r#"{"call": "echo", "args": ["", 1e39, [], []]}"#,
        r#"{"call": "echo", "args": ["", 0, [], [[true, 1], [true, 2]]]}"#,
        r#"{"call": "foreign"}"#,
        r#"{"call": "add", "args": ["a"], "expect": 0}"#,
        r#"{"call": "add", "args": ["c"]}"#,
        r#"{"new": "a", "type": "Other", "val": 0}"#,
        r#"{"new": "c", "type": "Nod", "val": 0}"#,
        r#"{"new": "c", "type": "Node", "val": {"next": null, "label": ""}}"#,
        r#"{"new": "c", "type": "Node", "val": {"next": null, "label": "", "tone": "soft"}}"#,
        "{\"new\": \"c\", \"type\": \"Other\", \"val\": 0}\n{\"call\": \"add\", \"args\": [\"c\"]}",
        r#"{"init": {"node": []}}"#,
        "{\"call\": \"labels\"}\n{\"init\": {\"nodes\": []}}",
        "{\"new\": \"c\", \"type\": \"Node\", \"val\": {\"next\": null, \"label\": \"x\", \"tone\": \"Soft\"}}\n{\"init\": {\"nodes\": [\"a\", \"c\"]}}",
    ];
    let errors = lines.map(|line| format!("{line}\n    {}\n", run(SPEC, &format!("{HANDLES}{line}"))));
    insta::assert_snapshot!(errors.concat());
}

#[test]
fn a_broken_assumption_is_found_without_the_answers() {
    let spec = typed(SPEC);
    let broken = |calls: &str| {
        let trace = Trace::read(&format!("{HANDLES}{calls}"), &Interface::of(spec)).unwrap();
        trace.broken_assumption(spec).map(|error| error.line)
    };
    assert_eq!(broken(CALLS), None);
    assert_eq!(
        broken(&format!("{CALLS}{{\"call\": \"foreign\"}}\n{{\"call\": \"add\", \"args\": [\"a\"]}}")),
        Some(9)
    );
}

/// What the driver prints when the interpreter runs it, and how many items its program has.
fn drive(spec: &str, trace: &Trace) -> (String, usize) {
    let pipeline =
        runnable().then(to_loops(Options { simple: true, ..Options::default() })).then(trace.driver());
    let items = any::of(Session::default().run(&pipeline, typed(spec)).unwrap());
    let program = Program::new(items, Rules::Total);
    let mut machine = Machine::new(&program);
    machine.input = Vec::from_iter(trace.encode().lines().map(|line| line.parse().unwrap())).into_iter();
    machine.call(Name::numbered("main", 1), &[]).unwrap();
    assert_eq!(machine.input.len(), 0);
    (machine.output, items.len())
}

#[test]
fn the_driver_carries_awkward_values_and_does_not_grow_with_the_trace() {
    let mut trace = Trace::read(&format!("{HANDLES}{CALLS}"), &Interface::of(typed(SPEC))).unwrap();
    let (printed, size) = drive(SPEC, &trace);
    assert_eq!(trace.judge(trace.decode(&printed)), (format!("{}\n", ANSWERS.replace(' ', "\n")), None));
    assert_eq!(trace.decode(&printed[..printed.len() - 1]).error.map(|error| error.line), Some(7));
    trace.calls.extend(vec![trace.calls[3].clone(); 100]);
    assert_eq!(drive(SPEC, &trace).1, size);
}

#[test]
fn random_traces_come_back_from_their_text_and_through_the_driver() {
    for seed in 0..40 {
        let spec = random::spec(seed);
        let written = random::trace(typed(&spec), seed, 30);
        let trace = Trace::read(&written.to_text(), &written.interface).unwrap();
        assert_eq!(trace.to_text(), written.to_text());
        let replay = trace.decode(&drive(&spec, &trace).0);
        assert_eq!(replay.answers.len(), trace.queries().count());
        assert_eq!(trace.judge(replay).1, None, "seed {seed}");
    }
}
