//! A cursor gives what the callback does, for each way in which a target can hold values.

use passmill_framework::{Branch, Lang as _, List, Name, Session, collect};
use passmill_interpreter::trace::{Interface, Trace, runnable};
use passmill_interpreter::{Machine, Program, Rules, random};
use passmill_ir::low::{self, *};
use passmill_ir::{Capabilities, Cursor, verify};
use passmill_passes::pipeline::{Options, to_loops, to_low};

use crate::interpreter::typed;

const COLLECTED: Capabilities = Capabilities { cursors: true, ..Capabilities::COLLECTED };
const OWNED: Capabilities =
    Capabilities { ownership: true, inline_records: true, container_types: true, ..COLLECTED };
const TARGETS: [Capabilities; 5] = [
    COLLECTED,
    Capabilities { native_dict: true, interpreted: true, cheap_calls: false, ..COLLECTED },
    OWNED,
    Capabilities { borrow_checker: true, ..OWNED },
    Capabilities { manual_drops: true, unwinds: false, ..OWNED },
];

/// Replays the trace through the driver, and gives the program.
fn replay(spec: &str, trace: &Trace, target: Capabilities, simple: bool) -> List<Item> {
    let options = Options { simple, ..Options::default() };
    let pipeline = runnable().then(to_loops(options)).then(trace.driver()).then(to_low(options, target));
    let items = Session::default().run(&pipeline, typed(spec)).unwrap();
    verify::verify(low::Lang::LANGUAGE, items.raw()).unwrap();
    let program = Program::new(items, Rules::of(low::Lang::LANGUAGE, target));
    let mut machine = Machine::new(&program);
    machine.input = Vec::from_iter(trace.encode().lines().map(|line| line.parse().unwrap())).into_iter();
    machine.call(Name::numbered("main", 1), &[]).unwrap();
    assert_eq!(trace.judge(trace.decode(&machine.output)).1, None, "{target:?}\n{spec}");
    items
}

#[test]
fn a_walk_resumes_in_each_kind_of_place() {
    let spec = include_str!("../../../tests/traps/walks.ds");
    let trace =
        Trace::read(include_str!("../../../tests/traps/walks.jsonl"), &Interface::of(typed(spec))).unwrap();
    for (target, simple) in TARGETS.into_iter().flat_map(|target| [(target, false), (target, true)]) {
        let walked = collect!(replay(spec, &trace, target, simple), low { Receive(_, method, ..) => Cursor::named(method) });
        assert_eq!(walked.into_iter().flatten().count(), spec.matches("    query ").count());
    }
}

#[test]
fn random_queries_are_walked_rightly() {
    for (seed, target) in (0..20).zip(TARGETS.into_iter().cycle()) {
        let spec = random::spec(seed);
        replay(&spec, &random::trace(typed(&spec), seed, 60), target, seed % 3 == 0);
    }
}
