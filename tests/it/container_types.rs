//! Containers are types with methods, or else the members of each instance are the class's own.

use passmill::backends::{Backend, cxx, java};
use passmill::framework::emit::Memo;
use passmill::framework::{Branch as _, Lang as _, List, Name, Session, rewrite};
use passmill::interpreter::{Machine, Program, Rules};
use passmill::ir::loops::{self, *};
use passmill::ir::{Access, BinOp, BitOp, Capabilities, Effect, Kind, verify};
use passmill::passes::pipeline;
use passmill::{Options, toolchain};

use crate::support::runnable_backends;

fn own(text: &str) -> Name {
    Name::numbered(text, 7)
}

/// Two logs, each of which holds a counter. The class has a method with the name of one of theirs.
fn two_logs() -> List<Item> {
    let (counter, log) = (container_type(own("Counter")), container_type(own("Log")));
    let (ints, nothing) = (collection_type(Kind::List, int_type()), tuple_type([]));
    let (this, x) = (|ty| var("self".into(), ty), var("x".into(), int_type()));
    let takes_x = || param("x".into(), int_type());
    let method = |name, ty, effect, more: &[Param], output, body| {
        let params = [param("self".into(), ty)].into_iter().chain(more.iter().copied());
        function(own(name), "".into(), Access::Private, effect, params, output, body)
    };
    let total = |of| field_of(of, own("total"), int_type());
    let (sum, items) = (|of| field_of(of, own("sum"), counter), |of| field_of(of, own("items"), ints));
    let (left, right) = (state_var(own("left"), log), state_var(own("right"), log));
    let low_bits = bits(BitOp::And, x, named_constant("LOW_BITS".into(), int(0xf_ffff)));
    let object = var("object".into(), object_type());
    let add = |value| perform(call_method(object, "add".into(), [int(value)], nothing));
    let answer = call_method(object, "both".into(), [], int_type());
    let driver =
        block([add(3), add(0x10_0004), bind("n".into(), answer, print(var("n".into(), int_type())))]);
    let weighed = binary(BinOp::Mul, invoke(own("size"), [right], int_type()), int(1000));
    [
        class("Logs".into(), "".into(), "".into(), "".into()),
        container(own("Counter"), "A sum.".into()),
        container_field(own("total"), own("Counter"), "".into(), int_type()),
        method(
            "count",
            counter,
            Effect::Writes,
            &[takes_x()],
            no_output(),
            assign(total(this(counter)), unwrapped(BinOp::Add, total(this(counter)), low_bits)),
        ),
        container(own("Log"), "Numbers, and their sum.".into()),
        container_field(own("sum"), own("Log"), "".into(), counter),
        container_field(own("items"), own("Log"), "Oldest first.".into(), ints),
        method("size", log, Effect::Reads, &[], returns(int_type()), return_(Some(length(items(this(log)))))),
        method(
            "add",
            log,
            Effect::Writes,
            &[takes_x()],
            no_output(),
            block([insert(items(this(log)), x), perform(invoke(own("count"), [sum(this(log)), x], nothing))]),
        ),
        state(own("left"), log),
        state(own("right"), log),
        function(
            "new".into(),
            "".into(),
            Access::Constructor,
            Effect::Writes,
            [takes_x()],
            no_output(),
            block([]),
        ),
        function(
            "add".into(),
            "".into(),
            Access::Public,
            Effect::Writes,
            [takes_x()],
            no_output(),
            block([left, right, right].map(|log| perform(invoke(own("add"), [log, x], nothing)))),
        ),
        function(
            "both".into(),
            "".into(),
            Access::Public,
            Effect::Reads,
            [],
            returns(int_type()),
            return_(Some(binary(BinOp::Add, weighed, total(sum(left))))),
        ),
        function(
            "main".into(),
            "".into(),
            Access::Driver,
            Effect::Writes,
            [],
            no_output(),
            declare("object".into(), construct([]), driver),
        ),
    ]
    .into()
}

const ANSWER: &str = "4007";

#[test]
fn each_instance_has_its_own_fields_in_the_interpreter() {
    verify::verify(Lang::LANGUAGE, two_logs().raw()).unwrap();
    let program = Program::new(two_logs(), Rules::Total);
    let mut machine = Machine::new(&program);
    machine.call("main".into(), &[]).unwrap();
    assert_eq!(machine.output, ANSWER);
}

#[test]
fn java_splits_a_long_method_within_its_container() {
    const REPEATS: i32 = 6000;
    let program = rewrite!(two_logs(), loops {
        Assign(FieldOf(..), _) => block((0..REPEATS).map(|_| this)),
    });
    let (backend, passes) = (java::BACKEND, pipeline::to_low(Options::default(), java::BACKEND.capabilities));
    let emitted = backend.emit(Session::default().run(&passes, program).unwrap(), &mut Memo::default());
    let printed = toolchain::run(&backend.toolchain.unwrap(), &emitted.unwrap(), "", false).unwrap();
    assert_eq!(printed, (4000 + 7 * REPEATS).to_string());
}

#[test]
fn each_instance_has_its_own_fields_in_every_target() {
    for (backend, tools) in runnable_backends() {
        let passes = pipeline::to_low(Options::default(), backend.capabilities).then((backend.passes)());
        let program = Session::default().run(&passes, two_logs()).unwrap();
        let emitted = backend.emit(program, &mut Memo::default()).unwrap();
        let printed = toolchain::run(&tools, &emitted, "", false);
        assert_eq!(
            printed.unwrap_or_else(|error| panic!("{}: {error}", backend.name)),
            ANSWER,
            "{}",
            backend.name
        );
        let is_shared = emitted.text.matches("Numbers, and their sum.").count() == 1;
        let is_in_hex = emitted.text.contains("0xfffff") || backend.name == "ll";
        assert!(is_shared && is_in_hex || !backend.capabilities.container_types, "{}", emitted.text);
    }
}

#[test]
fn a_target_without_container_types_gets_each_instance_as_members_of_the_class() {
    let capabilities = Capabilities { container_types: false, cursors: false, ..cxx::BACKEND.capabilities };
    let backend = Backend { capabilities, ..cxx::BACKEND };
    let passes = pipeline::to_low(Options::default(), capabilities);
    let program = Session::default().run(&passes, two_logs()).unwrap();
    let emitted = backend.emit(program, &mut Memo::default()).unwrap();
    for member in ["int left_sum_total_", "> right_items_", "void left_sum_count(", "int right_size("] {
        assert!(emitted.text.contains(member), "no `{member}` in {}", emitted.text);
    }
    assert!(
        !emitted.text.contains("class Counter") && !emitted.text.contains("left_size"),
        "{}",
        emitted.text
    );
    assert_eq!(toolchain::run(&backend.toolchain.unwrap(), &emitted, "", false).unwrap(), ANSWER);
}
