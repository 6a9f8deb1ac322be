//! Where the scheduler puts values, and where it must not.

use passmill_framework::canonical;
use passmill_framework::schedule::Placement::{self, *};
use passmill_ir::low::*;
use passmill_ir::{Access, BinOp, Effect};
use passmill_passes::schedule::schedule;

fn v(name: &str) -> Expr {
    var(name.into(), int_type())
}

fn xs() -> Expr {
    state_var("xs".into(), array_type(int_type()))
}

/// A value that cannot fail.
fn total() -> Expr {
    binary(BinOp::Mul, binary(BinOp::Add, v("a"), v("b")), v("b"))
}

/// A value that can.
fn partial() -> Expr {
    binary(BinOp::Add, element(xs(), v("a")), v("b"))
}

fn guard() -> Expr {
    binary(BinOp::Lt, v("a"), int(9))
}

fn when(body: Stmt) -> Stmt {
    if_(guard(), body, block([]))
}

fn repeat(body: Stmt) -> Stmt {
    for_range("i".into(), int(0), v("b"), body)
}

fn named(value: Expr, body: Stmt) -> Stmt {
    bind("t".into(), value, body)
}

#[track_caller]
fn assert_schedules(placement: Placement, before: Stmt, after: Stmt) {
    let item = |name: &str, body| {
        function(name.into(), "".into(), Access::Private, Effect::Writes, [], no_output(), body)
    };
    let scheduled = schedule(placement).apply([item("f", before), item("write", block([]))].into()).unwrap();
    assert_eq!(canonical(scheduled.get(0).unwrap()), canonical(item("f", after)));
}

#[test]
fn a_value_is_computed_once() {
    let uses = |value| block([yield_(value), when(yield_(value))]);
    assert_schedules(Late, uses(partial()), named(partial(), uses(v("t"))));
}

#[test]
fn each_policy_has_its_place() {
    let (first, second) = (yield_(int(1)), yield_(int(2)));
    let before = block([first, repeat(block([second, yield_(total())]))]);
    let rest = repeat(block([second, yield_(v("t"))]));
    assert_schedules(Late, before, before);
    assert_schedules(Smart, before, block([first, named(total(), rest)]));
    assert_schedules(Early, before, named(total(), block([first, rest])));
}

#[test]
fn no_value_crosses_a_write_that_it_reads() {
    let writes = [
        assign(element(xs(), int(0)), int(1)),
        when(assign(v("a"), int(0))),
        perform(invoke("write".into(), [], tuple_type([]))),
        yield_(length(take(xs()))),
    ];
    for write in writes {
        let body = block([yield_(partial()), write, yield_(partial())]);
        assert_schedules(Smart, body, body);
    }
    let write = assign(v("a"), v("i"));
    let test = binary(BinOp::Lt, total(), int(9));
    for body in [
        repeat(block([yield_(total()), write])),
        while_(test, write),
        bind("a".into(), total(), yield_(total())),
    ] {
        assert_schedules(Early, body, body);
    }
}

#[test]
fn a_guarded_value_stays_guarded() {
    let bodies = [
        when(yield_(total())),
        repeat(yield_(partial())),
        block([when(return_(None)), yield_(partial())]),
        block([when(yield_(partial())), when(yield_(partial()))]),
    ];
    bodies.into_iter().for_each(|body| assert_schedules(Early, body, body));
    let lazily = block([0, 1].map(|otherwise| yield_(cond(guard(), partial(), int(otherwise)))));
    assert_schedules(Late, lazily, lazily);
}

#[test]
fn the_place_of_an_assignment_is_not_a_value() {
    let place = |index| element(xs(), index);
    let increment = |index| assign(place(index), binary(BinOp::Add, place(index), int(1)));
    assert_schedules(Smart, increment(total()), named(total(), increment(v("t"))));
}

#[test]
fn a_method_writes_only_its_own_container() {
    let table = |name: &str| state_var(name.into(), container_type("Table".into()));
    let write = |name| perform(invoke("write".into(), [table(name)], tuple_type([])));
    let around = |value, between| block([yield_(value), between, yield_(value)]);
    let read = binary(BinOp::Add, field_of(table("one"), "size".into(), int_type()), v("a"));
    let read = element(xs(), read);
    assert_schedules(Late, around(read, write("other")), named(read, around(v("t"), write("other"))));
    assert_schedules(Late, around(read, write("one")), around(read, write("one")));
}
