//! Past a limit, the refusal is one clear error, on a thread with an ordinary stack.

use itertools::Itertools;
use passmill_passes::front::limits::*;

use super::{evaluates, infer};

fn refused(spec: &str, message: &str) {
    let errors = infer(spec).err().unwrap_or_default();
    assert!(errors.lines().next().is_some_and(|first| first.contains(message)), "{errors:.300}");
}

#[test]
fn nesting_of_every_kind_is_bounded() {
    let times = |text: &str| text.repeat(NESTING * 4);
    let queries = [times("("), times("not "), times("["), times("1 + ") + "1", times("true ? 1 : ") + "1"];
    let chains = [format!("1{}", times(".a")), format!("[1 | {}]", times("true,"))];
    for body in queries.into_iter().chain(chains) {
        refused(&format!("S: query q() {body}"), "nests over");
    }
    for body in [times("if true { "), times("let x = 1; "), times("if true {} else ")] {
        refused(&format!("S: op o() {body}"), "nests over");
    }
    refused(&format!("S: state s : {}", times("Bag<")), "nests over");
    refused(
        &format!("S: {} type T600 = Int", (0..600).map(|n| format!("type T{n} = T{}", n + 1)).join(" ")),
        "nests over",
    );
    let calls = (0..30).map(|n| format!("query q{n}() {} q{}()", "-".repeat(20), n + 1)).join(" ");
    refused(&format!("S: {calls} query q30() 1"), "nests over");
}

#[test]
fn a_type_is_bounded_in_depth_however_it_is_written() {
    let message = format!("nests over {TYPE_DEPTH} levels");
    for (open, close) in [("Set<", ">"), ("Map<Int, ", ">"), ("(Int, ", ")"), ("{ a : ", "}")] {
        let spec = |levels| format!("S: state s : {}Int{}", open.repeat(levels), close.repeat(levels));
        assert!(infer(&spec(TYPE_DEPTH)).is_ok());
        refused(&spec(TYPE_DEPTH + 1), &message);
    }
    let aliases = (0..=TYPE_DEPTH).map(|n| format!("type T{} = Bag<T{n}>", n + 1)).join(" ");
    refused(&format!("S: type T0 = Int {aliases}"), &message);
    refused(&format!("S: query q() {}1{}", "[".repeat(100), "]".repeat(100)), &message);
}

#[test]
fn a_long_chain_within_the_limit_is_read() {
    let thread = std::thread::Builder::new().stack_size(256 << 20);
    thread.spawn(|| evaluates(&["1"; 450].join(" + "), "450")).unwrap().join().unwrap();
}

#[test]
fn what_doubles_at_each_step_is_refused() {
    let steps = |step: fn(usize, usize) -> String| (1..80).map(|n| step(n, n - 1)).join(" ");
    refused(
        &format!("S: query q0() 1 {}", steps(|n, m| format!("query q{n}() q{m}() + q{m}()"))),
        "expressions",
    );
    refused(&format!("S: type T0 = Int {}", steps(|n, m| format!("type T{n} = (T{m}, T{m})"))), "parts");
    refused(&format!("S: op o(x0 : Int) {}", steps(|n, m| format!("let x{n} = (x{m}, x{m});"))), "parts");
}

#[test]
fn size_is_bounded() {
    refused(&" ".repeat(SPEC_BYTES + 1), "longer than");
    refused(&format!("S: {}", "invariant true;\n".repeat(DECLARATIONS + 1)), "declarations");
    refused(&format!("S: query q() {}1", "1 + ".repeat(DECLARATION_TOKENS)), "tokens");
    let chain = (0..2000).map(|n| format!("query q{n}() q{}()\n", n + 1)).join("");
    refused(&format!("S: {chain} query q2000() 1"), "the spec has over");
    assert!(
        infer(&format!("S: {}", "invariant x;\n".repeat(60))).unwrap_err().ends_with("and 10 more errors\n")
    );
}
