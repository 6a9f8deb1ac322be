//! An opaque extern is called only on rows that a query could meet.

use std::cell::RefCell;

use passmill::Options;
use passmill::framework::{Name, Session};
use passmill::interpreter::{Machine, Program, Rules, Value};
use passmill::passes::{optimize, pipeline};

use crate::driving::{trace, typed};

const DECLARATIONS: &str = r#"Cells:
    extern parse(s : String) : Int = "parse({s})"
    handletype Cell = { kind : Int, text : String }
    state cells : Set<Cell>
    state muted : Set<Int>
    state codes : Bag<Int>
    state numeric : Bool
    op add(c : Cell) cells.add(c);
    op addMuted(c : Cell) cells.add(c); muted.add(c.val.kind);
    op code(n : Int) codes.add(n);
"#;

/// No query below meets "words".
const CALLS: &str = r#"
{"new": "good", "type": "Cell", "val": {"kind": 1, "text": "5"}}
{"new": "bad", "type": "Cell", "val": {"kind": 2, "text": "words"}}
{"call": "add", "args": ["good"]}
{"call": "addMuted", "args": ["bad"]}
{"call": "code", "args": [5]}
"#;

/// The query's cost, after a check of what the extern was given.
fn cost(query: &str, more_ops: &str, more_calls: &str) -> String {
    let spec = typed(&format!("{DECLARATIONS} {more_ops} query q(k : Int) {query}"));
    let optimized = Session::default().run(&pipeline::to_indexed(Options::default()), spec).unwrap();
    let given = RefCell::new(Vec::new());
    let parse = |_: Name, arguments: &[Value], _| {
        given.borrow_mut().push(arguments[0].clone());
        Value::Int(5)
    };
    let program = Program::new(optimized, Rules::Total);
    let mut machine = Machine::new(&program);
    machine.externs = Some(&parse);
    let calls = format!("{CALLS}{more_calls}\n{}", r#"{"call": "q", "args": [1]}"#);
    assert_eq!(trace(spec, &calls).replay_on(&mut machine).error, None);
    assert!(!given.borrow().contains(&Value::Str("words".into())), "{query}");
    optimize::costs(optimized).into_iter().find(|(name, _)| name.as_str() == "q").unwrap().1.to_string()
}

#[test]
fn the_conditions_before_an_extern_guard_it() {
    for query in [
        "sum [parse(c.val.text) | c <- cells, c.val.kind == k]",
        "sum [parse(c.val.text) | c <- cells, c.val.kind <= k]",
        "len [c | c <- cells, c.val.kind == k, parse(c.val.text) > 0]",
        "[c | c <- cells, c.val.kind == k, parse(c.val.text) == k]",
        "max [parse(c.val.text) | c <- cells, c.val.kind == k]",
        "sorted true [parse(c.val.text) | c <- cells, c.val.kind == k]",
        "numeric ? sum [parse(c.val.text) | c <- cells] : 0",
        "numeric and exists [c | c <- cells, parse(c.val.text) > 0]",
        "sum [parse(c.val.text) | c <- cells, k > 1]",
        "sum [parse(c.val.text) | c <- cells, numeric or c.val.kind == 1]",
        "[sum [parse(c.val.text) | c <- cells] | n <- codes, n == 0]",
        "sum [parse(c.val.text) | c <- cells, not (c.val.kind in muted)]",
        "len [c | c <- cells, c.val.kind == 1, parse(c.val.text) in codes]",
        "len [n | n <- codes, n == 0, n < sum [parse(c.val.text) | c <- cells]]",
    ] {
        cost(query, "", "");
    }
}

#[test]
fn a_filter_does_not_cost_an_index_unless_an_op_can_change_a_row_halfway() {
    let query = "sum [parse(c.val.text) | c <- cells, c.val.kind == 1]";
    assert_eq!(cost(query, "op retext(c : Cell, t : String) c.val.text = t;", ""), "O(1)");
    let convert = "op convert(c : Cell) c.val.kind = 1; c.val.text = \"7\";";
    assert_ne!(cost(query, convert, r#"{"call": "convert", "args": ["bad"]}"#), "O(1)");
}

#[test]
fn a_row_that_an_op_takes_out_again_is_not_met() {
    let ops = r#"state notes : Map<Int, { numeric : Bool, text : String }>
        op note(k : Int) notes[k].text = "words"; notes[k].numeric = true; notes[k].text = "7";"#;
    cost("sum [parse(n.1.text) | n <- notes, n.1.numeric]", ops, r#"{"call": "note", "args": [1]}"#);
}

#[test]
fn what_a_query_assumes_of_the_state_guards_it() {
    let ops = "op settle() cells.remove_all([c | c <- cells, c.val.kind != 1]); numeric = true;";
    for assumption in ["numeric", "all [c.val.kind == 1 | c <- cells]"] {
        cost(
            &format!("assume {assumption}; sum [parse(c.val.text) | c <- cells]"),
            ops,
            r#"{"call": "settle", "args": []}"#,
        );
    }
}

#[test]
fn a_row_waits_until_the_loops_around_its_subquery_have_a_row() {
    let ops = r#"state notes : Bag<(Int, String)>
        op note(k : Int, s : String) notes.add((k, s));
        op erase(k : Int, s : String) notes.remove((k, s));
        op uncode(n : Int) codes.remove(n);"#;
    let calls = r#"{"call": "note", "args": [5, "7"]}
        {"call": "q", "args": [1], "expect": 1}
        {"call": "uncode", "args": [5]}
        {"call": "note", "args": [5, "words"]}
        {"call": "note", "args": [5, "8"]}
        {"call": "code", "args": [0]}
        {"call": "erase", "args": [5, "words"]}
        {"call": "code", "args": [5]}
        {"call": "q", "args": [1], "expect": 2}
        {"call": "erase", "args": [5, "7"]}
        {"call": "q", "args": [1], "expect": 1}"#;
    let query = "sum [len [x | x <- notes, parse(x.1) > 0, x.0 == n] | n <- codes, n > 0]";
    assert_eq!(cost(query, ops, calls), "O(1)");
}

#[test]
fn a_control_character_in_an_externs_text_reaches_the_target() {
    let spec = r#"Wire: extern field(s : String) : Int = "{s}.find('\x01', \"\x06\x12\")"  query at(s : String) field(s)"#;
    for backend in ["cxx", "java", "rust", "ruby"] {
        let code = passmill::compile(&passmill::Source::new("wire.ds", spec), backend).unwrap().text;
        assert!(code.contains(".find('\x01', \"\x06\x12\")"), "{backend}: {code}");
    }
}
