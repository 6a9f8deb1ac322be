//! What specs mean, where that is easy to get wrong.

use passmill_framework::{Session, exists};
use passmill_interpreter::Rules;
use passmill_interpreter::trace::{Interface, Trace};
use passmill_ir::{any, typed};
use passmill_passes::{desugar, front, pipeline};

use super::{accepted, evaluates, leaves, replay};

#[test]
fn operators_bind_as_the_manual_says() {
    evaluates("1 + 2 * 3 - 4 / 2 % 3", "5");
    evaluates("8 / -2 * 2", "-8");
    evaluates("not true == false", "true");
    evaluates("false and true or true", "true");
    evaluates("false => false and false", "true");
    evaluates("false ? 1 : true ? 2 : 3", "2");
    evaluates("-1 in [-1] == true", "true");
    evaluates("len [1] + 1", "2");
    evaluates("((1, (2, 3)), 4).0.1.1", "3");
    evaluates("let {x = 1} in (let {x = 10} in x + x)", "11");
}

#[test]
fn any_declaration_may_follow_a_body() {
    let spec = "S: op o() n = 1; invariant -n < 1; query q() n private query p() 1 state n : Int {{ }}";
    assert_eq!(accepted(spec).len(), 6);
}

#[test]
fn sorted_tells_its_two_operands_apart() {
    evaluates("let {up = false} in (sorted up [x | x <- [1] + [2]])", "[2, 1]");
    evaluates("let {up = true} in (sorted up ([2] + [1]))", "[1, 2]");
    evaluates("let {ups = [true]} in (sorted ups[0] [2] + [1])", "[1, 2]");
    evaluates("sorted 1 > 2 [1] + [2] == [2] + [1]", "true");
}

#[test]
fn strings_have_pythons_escapes() {
    evaluates(r#""\x41\101\u00e9\U0001f600\t\'\q\\""#, r#""AAé😀\t'\\q\\""#);
}

#[test]
fn the_empty_collection_takes_the_type_that_it_meets() {
    evaluates("[] + [1L]", "[1]");
    evaluates(
        "(len [], sum [], [] == [1], 1 in [], empty [x | x <- [], x > 1])",
        "[0, 0, false, false, true]",
    );
    evaluates("true ? [] : [[1]]", "[]");
    leaves("Set<String>", r#"let none = []; s.add("a"); s = none;"#, "[]");
    leaves("{ m : Map<Int, Int>, n : Int }", "s = { n : 1, m : [] };", r#"{"m": [], "n": 1}"#);
}

#[test]
fn conversions_reach_inside_values() {
    leaves("Set<Set<Long>>", "s = [[1] + [1]] + [[1]];", "[[1]]");
    leaves(
        "(Long, { a : Bag<Long>, b : Int })",
        "let v = (1, { b : 2, a : [3] }); s = v;",
        r#"[1, {"a": [3], "b": 2}]"#,
    );
    leaves("Set<Int>", "s.add(1); s.add(1); s = s + [1] + [2] + [2]; s.add_all(s);", "[1, 2]");
    leaves("Set<Int>", "s = [1] + [2]; s = [x / 4 | x <- s];", "[0]");
    evaluates("4294967296L in [0]", "false");
}

#[test]
fn a_write_under_a_key_replaces_just_that_part() {
    let nested = "s[1][2] = 3; s[1][4] = 5; s[1][2] = 6; s[7].remove(8); s[1].remove(4); s.remove(9);";
    leaves("Map<Int, Map<Int, Int>>", nested, "[[1, [[2, 6]]], [7, []]]");
    let list = "s[0].1.add_all([1] + [2] + [3] + [4]); s[0].1.remove_front(); s[0].1.remove_back();
        s[0].1[1] = 9; s[0].1[2] = 8; s[0].1[-1] = 7; s[0].0 = true; s[0].1.remove(5);";
    leaves("Map<Int, (Bool, List<Int>)>", list, "[[0, [true, [2, 9]]]]");
    leaves("Map<Int, Int>", "s[len s] = len s; s[len s] = len s + 5;", "[[0, 0], [1, 6]]");
    leaves("List<Map<Int, Int>>", "s.add([]); s[len s[0]][1] = 2; s[3][1] = 2;", "[[[1, 2]]]");
}

#[test]
fn a_place_is_found_once_for_all_the_elements() {
    leaves("List<List<Int>>", "s.add([]); s.add([]); s[len s[0]].add_all([1] + [2]);", "[[1, 2], []]");
}

#[test]
fn an_op_may_write_its_locals() {
    leaves(
        "List<Int>",
        "let l = [1]; let old = l; if true { l.add(2); } let n = 0; n = n + 3; s = old + l + [n];",
        "[1, 1, 2, 3]",
    );
    let spec = "S: state s : Int query get() s op run(n : Int) n = n * 2; let n = n + 1; s = n;";
    replay(spec, "{\"call\": \"run\", \"args\": [4]}\n{\"call\": \"get\", \"expect\": 9}");
}

#[test]
fn the_locals_of_two_ops_stay_apart() {
    let typed = accepted(r#"S: op a_b(c : Set<Int>) c.add(1); op a(b_c : Set<String>) b_c.add("");"#);
    let kernel = Session::default().run(&desugar::passes(false), typed).unwrap();
    let names = passmill_framework::collect!(any::of(kernel), any { State(name, _) => name });
    assert!(matches!(names[..], [first, second] if first != second));
}

#[test]
fn inlining_captures_no_name() {
    let spec = "S: private query less(a : Int, b : Int) sum [a - b | x <- [0]] query q(a : Int, b : Int)
        (less(b + 0 * len [1], a), sum [less(x, b) | x <- [a]])";
    replay(spec, r#"{"call": "q", "args": [10, 3], "expect": [-7, 7]}"#);
}

#[test]
fn a_set_argument_may_have_repeats() {
    let spec = "S: query q(s : Set<Int>, t : (Int, List<Set<Int>>)) (len s, sum t.1[0])";
    replay(spec, r#"{"call": "q", "args": [[1, 1], [0, [[2, 2]]]], "expect": [1, 2]}"#);
}

#[test]
fn a_shared_case_is_of_the_enum_that_is_wanted() {
    let spec =
        "S: type A = enum { X, None } type B = enum { None, Y } query q(a : A, b : B) (None == a, b == None)";
    replay(spec, r#"{"call": "q", "args": ["None", "Y"], "expect": [true, false]}"#);
}

#[test]
fn an_extern_is_portable_only_if_its_text_needs_nothing_of_the_target() {
    let is_opaque = |text: &str| {
        let spec =
            format!("S: state n : Int query g(i : Int) i extern f(i : Int) : Long = {text} query q() f(1)");
        exists!(accepted(&spec), typed { CallExtern(..) => true })
    };
    for text in [r#""{i} * {i}""#, r#""{i} > 0 ? 1L : 2""#, r#""{{ a : {i} }}.a""#] {
        assert!(!is_opaque(text), "{text}");
    }
    for text in [
        r#""i + 1""#,
        r#""n""#,
        r#""g({i})""#,
        r#""{i} << 1""#,
        r#""{i} > 0""#,
        r#""{i}", cxx : "{i}""#,
        r#""{i}--1""#,
        r#""{i} // 2""#,
    ] {
        assert!(is_opaque(text), "{text}");
    }
}

#[test]
fn a_checked_assumption_ends_the_call_with_its_text() {
    let typed = accepted("S: query q(n : Int) assume n>  - 1; n  op o(n : Int) assume not(n in[ 1 ]);");
    let checked = Session::default().run(&pipeline::to_indexed(Default::default()), typed).unwrap();
    for (call, text) in
        [(r#"{"call": "q", "args": [-1]}"#, "n > -1"), (r#"{"call": "o", "args": [1]}"#, "not (n in [1])")]
    {
        let trace = Trace::read(call, &Interface::of(typed)).unwrap();
        let error = trace.replay(any::of(checked), Rules::Total).error.unwrap();
        assert!(error.message.contains(&format!("assumption failed: {text}")), "{error}");
    }
}

#[test]
fn an_edit_redoes_only_the_query_and_its_callers() {
    let passes = front::passes().then(desugar::passes(false));
    let spec = |n| format!("S: state s : Int query a() s + {n} query b() a() query c() s op d() s = c();");
    let mut session = Session::default();
    session.run(&passes, front::parse(&spec(1)).items).unwrap();
    session.run(&passes, front::parse(&spec(2)).items).unwrap();
    let redone: std::collections::BTreeSet<_> =
        session.recomputed().iter().map(|(_, item)| item.unwrap().as_str()).collect();
    assert_eq!(Vec::from_iter(redone), ["a", "b"]);
}
