//! What optionals, numbers, Strings, patterns and keys mean, beyond the manual's examples.

use super::{evaluates, leaves, replay};

const NO_INTS: &str = "[x | x <- [1], x > 1]";

#[test]
fn none_differs_from_the_default_and_orders_first() {
    evaluates("sorted true [0, none, -1]", "[null, -1, 0]");
    evaluates("(0 == none, none == 0, none == none, none < -5)", "[false, false, true, true]");
    evaluates("distinct [(1, none), (1, 0), (1, none)]", "[[1, null], [1, 0]]");
    leaves("Int?", "s = 0;", "0");
    leaves("Int?", "s = 3; s = none;", "null");
    leaves("{ a : Long?, b : List<Double?> }", "s = { b : [1.5f], a : 2 };", r#"{"a": 2, "b": [1.5]}"#);
    leaves("Set<Int>?", "s = [];", "[]");
    leaves("Int", "let y = none; y = 3; s = y ?? 0;", "3");
}

#[test]
fn a_search_that_meets_nothing_gives_none() {
    for search in ["min?", "max?", "the?", "argmin? {x -> x}", "argmax? {x -> desc x}"] {
        evaluates(&format!("({search} {NO_INTS}, {search} [0])"), "[null, 0]");
    }
    evaluates(&format!("avg({NO_INTS})"), "null");
    leaves("(Int?, Int?)", "let m : Map<Int, Int> = []; m[1] = 0; s = (m.get(1), m.get(2));", "[0, null]");
    leaves(
        "(Int?, Bool)",
        "let m : Map<Int, Int?> = []; m[1] = none; s = (m.get(1), 1 in m);",
        "[null, true]",
    );
}

#[test]
fn a_default_binds_between_sums_and_comparisons() {
    evaluates("the? [1] ?? 2 + 3", "1");
    evaluates("the? [1] ?? 2 == 1", "true");
    evaluates(&format!("min? {NO_INTS} ?? max? {NO_INTS} ?? 4"), "4");
    evaluates(&format!("min? {NO_INTS} ?? max? {NO_INTS}"), "null");
    evaluates(&format!("min? {NO_INTS} ?? 5000000000L"), "5000000000");
}

#[test]
fn a_handle_is_its_own_optional() {
    replay(
        "S: handletype Node = { id : Int, next : Node? }
         query last(n : Node) n.val.next == none
         query after(n : Node) [m.val.id | m <- n.val.next]
         query onward(n : Node) n.val.next ?? n
         query chain(n : Node) reach {m -> m.val.next} [n]",
        r#"{"new": "a", "type": "Node", "val": {"id": 1, "next": "b"}}
           {"new": "b", "type": "Node", "val": {"id": 2, "next": null}}
           {"call": "last", "args": ["a"], "expect": false}
           {"call": "last", "args": ["b"], "expect": true}
           {"call": "after", "args": ["a"], "expect": [2]}
           {"call": "after", "args": ["b"], "expect": []}
           {"call": "onward", "args": ["a"], "expect": "b"}
           {"call": "onward", "args": ["b"], "expect": "b"}
           {"call": "chain", "args": ["a"], "expect": ["a", "b"]}"#,
    );
}

#[test]
fn conversions_cut_saturate_and_wrap() {
    let nan = "(1e308 * 10.0 - 1e308 * 10.0)";
    evaluates(&format!("(Int({nan}), Long({nan}), {nan} == {nan}, {nan} > 1e308)"), "[0, 0, true, true]");
    evaluates(
        "(Long(1e19), Long(-1e19), Int(-3e9))",
        "[9223372036854775807, -9223372036854775808, -2147483648]",
    );
    evaluates(
        "(Int(2147483648L), Long(Float(16777217)), Long(Double(16777217)))",
        "[-2147483648, 16777216, 16777217]",
    );
    evaluates("(0.1f == 0.1, 0.5f == 0.5, Float(0.1) == 0.1f, 1.0 / 0.0)", "[false, true, true, 0]");
    evaluates(
        "(abs(-2147483648), abs(-2.5), min(2, 1L), max(\"a\", \"b\"))",
        r#"[-2147483648, 2.5, 1, "b"]"#,
    );
    evaluates(
        r#"(min("ab", "c").contains("b"), max("ab", "cd")[1:], min ([2], [1]).0)"#,
        r#"[true, "d", 2]"#,
    );
    evaluates("avg([2147483647, 2147483647])", "2147483647");
}

#[test]
fn an_int_literal_is_a_double_beside_one() {
    evaluates(
        "(1 / 2.0, 3.0 / 2, 0.5 > 0, [1, 0.5, 2], false ? 1 : 0.5, max(1, 0.5))",
        "[0.5, 1.5, true, [1, 0.5, 2], 0.5, 1]",
    );
    leaves("{ a : Double, b : Double? }", "s = { a : -1, b : 2 }; s.a *= 3;", r#"{"a": -3, "b": 2}"#);
}

#[test]
fn strings_count_code_points() {
    evaluates(
        r#"("a😀é"[1:2], "abc"[-5:1], "abc"[2:1], "abc"[7:], len ("😀" + "😀"))"#,
        r#"["😀", "a", "", "", 2]"#,
    );
    evaluates(
        r#"("".starts_with(""), "a".ends_with("ba"), "abc".contains("bc"), "a".contains(""))"#,
        "[true, false, true, true]",
    );
    evaluates(r#""@AZ[`".ascii_lower()"#, r#""@az[`""#);
}

#[test]
fn patterns_and_lets_bind_in_order() {
    evaluates("[(c, a) | (a, (_, c)) <- [(1, (2, 3))]]", "[[3, 1]]");
    evaluates("[(a, b) | (a, b) <- [(1, 2)], (b, a) <- [(a, b)]]", "[[2, 1]]");
    evaluates("[x | x <- [1, 2], let x = x * 10, x > 10, let (x, _) = (x + 1, x)]", "[21]");
    evaluates("[(a, c) | (a, _) <- [(1, 2)], (c, _) <- [(3, 4)]]", "[[1, 3]]");
    evaluates("argmax {(a, b) -> b - a} [(1, 2), (3, 9)]", "[3, 9]");
    evaluates("(3 not in [1, 2], 1 not in [1, 2] == false)", "[true, true]");
}

#[test]
fn with_reads_the_old_record() {
    evaluates("let r = { a : 1, b : 2, c : 3 }; { r with b : r.a, a : r.b }", r#"{"a": 2, "b": 1, "c": 3}"#);
    evaluates("{ { a : 0, b : 0 } with b : 7 }", r#"{"a": 0, "b": 7}"#);
}

#[test]
fn desc_turns_the_order_of_every_type() {
    let nan = "1e308 * 10.0 - 1e308 * 10.0";
    let ascending = [
        "[-2147483648, -1, 0, 2147483647]".to_owned(),
        "[-9223372036854775808L, 0L, 9223372036854775807L]".to_owned(),
        format!("[-1e308 * 10.0, -1.0, 0.0, 1e308 * 10.0, {nan}]"),
        r#"["", "a", "a\x00", "ab", "b", "\uffff", "😀"]"#.to_owned(),
        "[[], [1], [1, 0], [2]]".to_owned(),
        "[none, -1, 0]".to_owned(),
        "[(false, 2), (true, 1)]".to_owned(),
    ];
    for xs in ascending {
        // Of two Strings in opposite orders, one key cannot be had by reading the other backward.
        for key in ["desc x", r#"("", desc x, "")"#, "desc (0, desc (desc x))"] {
            evaluates(&format!("let xs = {xs}; sorted {{x -> {key}}} xs == reversed xs"), "true");
            evaluates(&format!("let xs = {xs}; argmin {{x -> {key}}} xs == xs[len xs - 1]"), "true");
        }
    }
}

#[test]
fn ties_keep_a_lists_order_in_either_direction() {
    evaluates("sorted {x -> desc x / 10} [11, 21, 12, 22]", "[21, 22, 11, 12]");
    evaluates(
        "(argmin {x -> desc x / 10} [11, 21, 22], argmax? {x -> desc x / 10} [21, 12, 11])",
        "[21, 12]",
    );
}

#[test]
fn a_group_is_a_map_of_bags() {
    evaluates(
        "let g = group {x -> x % 3} [1, 4, 4, 2]; (len g, g[1], g[0], g.get(0), 2 in g)",
        "[2, [1, 4, 4], [], null, true]",
    );
    evaluates("[(k, sum xs) | (k, xs) <- group {x -> x > 1} [1, 2, 3]]", "[[false, 1], [true, 5]]");
}

#[test]
fn reach_ends_on_cycles_and_keeps_its_starts() {
    evaluates(
        "reach {x -> [b | (a, b) <- [(1, 2), (2, 1), (2, 3), (4, 1)], a == x]} [1, 1, 9]",
        "[1, 2, 3, 9]",
    );
    evaluates(&format!("reach {{x -> [x + 1]}} {NO_INTS}"), "[]");
}

#[test]
fn a_constant_may_use_a_later_one() {
    replay(
        "S: const B : Long = A * 2 query q(A : Int) (A, B, C) const A = 3; const C = [A, 4]",
        r#"{"call": "q", "args": [1], "expect": [1, 6, [3, 4]]}"#,
    );
}

#[test]
fn pairs_become_a_map_in_which_the_last_with_a_key_counts() {
    leaves("Map<Int, Long?>", "s = [(1, 5), (2, none), (1, 7)];", "[[1, 7], [2, null]]");
    leaves("Map<Int, Int>", "s[1] = 2; s[3] = 4; s = [(v, k) | (k, v) <- s];", "[[2, 1], [4, 3]]");
    leaves("Int", r#"let m : Map<String, Int> = [("a", 1), ("a", 2)]; s = m["a"] * 10 + len m;"#, "21");
}

#[test]
fn a_variable_can_stand_for_the_field_of_its_name() {
    evaluates("let a = 1; let b = 2; { a, b }", r#"{"a": 1, "b": 2}"#);
    evaluates("let b = 2; { { a : 1, b : 0 } with b }", r#"{"a": 1, "b": 2}"#);
}
