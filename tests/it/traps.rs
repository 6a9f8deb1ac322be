//! The ways in which a maintained index goes wrong. The traces' answers are worked out from the language's rules.

use crate::support::{Scratch, files_in};

#[test]
fn optimized_code_avoids_them() {
    let scratch = Scratch::new();
    for trace in files_in("tests/traps", "jsonl") {
        let trace = trace.canonicalize().unwrap();
        let spec = trace.with_extension("ds");
        for how in ["", "--after maintain-views", "--backend cxx", "--backend ruby"] {
            scratch.ok(&format!("passmill run '{}' '{}' {how}", spec.display(), trace.display()));
        }
    }
}

#[test]
fn externs_stay_opaque_and_structures_may_share_a_handle() {
    let scratch = Scratch::new();
    scratch.write("outside.ds", include_str!("../traps/outside.ds"));
    scratch.write("outside.cpp", include_str!("../traps/outside.cpp"));
    let printed = scratch.ok("passmill outside.ds --c++ outside.h && c++ -std=c++17 outside.cpp && ./a.out");
    assert_eq!(printed, "1 20\n2 1 0\n");
}

#[test]
fn a_row_that_is_found_by_a_zero_keeps_the_sign_of_its_own() {
    let scratch = Scratch::new();
    let rows = "[r | r <- rows, r.0 == x]";
    let state = "state rows : Bag<(Float, Int)> op put(x : Float, n : Int) rows.add((x, n));";
    let query = format!("query at(x : Float) assume exists {rows}; argmin {{r -> r.1}} {rows}");
    scratch.write("zeros.ds", format!("Zeros: {state} {query}"));
    let calls = [r#"{"call": "put", "args": [-0.0, 1]}"#, r#"{"call": "at", "args": [0.0]}"#];
    scratch.write("zeros.jsonl", calls.join("\n"));
    // An `expect` would take either zero.
    for how in ["--after maintain-views", "--backend cxx"] {
        assert_eq!(scratch.ok(&format!("passmill run zeros.ds zeros.jsonl {how}")), "[-0.0,1]\n");
    }
}

/// Compiles a query over `edges`, checks its answer on a path of 13 edges, and gives the size of the C++.
fn size_of_query(body: &str, answer: i32) -> usize {
    let scratch = Scratch::new();
    let ops = "op add(e : (Int, Int)) edges.add(e); op remove(e : (Int, Int)) edges.remove(e);";
    scratch.write("deep.ds", format!("Deep: state edges : Bag<(Int, Int)> {ops} query q(a0 : Int) {body}"));
    let path: String =
        (0..13).map(|at| format!(r#"{{"call": "add", "args": [[{at}, {}]]}}"#, at + 1) + "\n").collect();
    scratch.write("deep.jsonl", format!(r#"{path}{{"call": "q", "args": [1], "expect": {answer}}}"#));
    scratch.ok("passmill run deep.ds deep.jsonl --after hoist-scans");
    scratch.ok("passmill deep.ds --backend cxx --output -").len()
}

#[test]
fn a_chain_of_lets_does_not_double_at_each() {
    let chain = |value: fn(i32) -> String| {
        (1..=40).map(|at| format!("let {{a{at} = {}}} in ", value(at - 1))).collect::<String>()
    };
    assert!(size_of_query(&(chain(|at| format!("a{at} * a{at}")) + "a40"), 1) < 100_000);
    let lists = chain(|at| format!("[x | x <- a{at}, x < len a{at}]"));
    assert!(size_of_query(&format!("let {{a0 = [e.0 | e <- edges]}} in {lists} len a40"), 13) < 400_000);
}

#[test]
fn nested_tests_do_not_double_at_each_level() {
    let step = |rest, at| format!("exists [e{at} | e{at} <- edges, e{at}.0 == e{}.1, {rest}]", at - 1);
    let leads_on = (1..=12).rev().fold("true".to_owned(), step);
    assert!(size_of_query(&format!("len [e0 | e0 <- edges, {leads_on}]"), 1) < 1_000_000);
}
