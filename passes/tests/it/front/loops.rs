//! What loops, results and calls of ops mean.

use super::{leaves, replay};

#[test]
fn a_for_walks_the_collection_as_it_was() {
    leaves("List<Int>", "s = [1, 2]; for x in s { s.add_front(x * 10); }", "[20, 10, 1, 2]");
    leaves("Set<Int>", "s = [1, 2]; for x in s { s = []; s.add(3); s.add(0 * x); }", "[0, 3]");
    leaves("Map<Int, Int>", "s[1] = 5; s[2] = 6; for (k, v) in s { s[3 - k] = v; }", "[[1, 6], [2, 5]]");
    leaves("Int", "let xs = [1, 2, 3]; for x in [y | y <- xs, y > s] { s += 5; }", "15");
}

#[test]
fn a_loops_variable_is_its_own() {
    leaves("List<Int>", "let x = 7; for x in [1, 2] { x += 10; s.add(x); } s.add(x);", "[11, 12, 7]");
    leaves(
        "List<Int>",
        "for x in [1, 2] { let seen : Set<Int> = []; seen.add(x); s.add(len seen); }",
        "[1, 1]",
    );
}

#[test]
fn a_jump_leaves_the_innermost_loop() {
    let nested = "for a in [1, 2, 3] { for b in [1, 2, 3] { if b == 2 { JUMP; } s.add(a * 10 + b); } if a == 2 { break; } }";
    leaves("List<Int>", &nested.replace("JUMP", "break"), "[11, 21]");
    leaves("List<Int>", &nested.replace("JUMP", "continue"), "[11, 13, 21, 23]");
    leaves("List<Int>", &nested.replace("JUMP", "return"), "[11]");
    leaves("List<Int>", "for x in [1, 2, 3] { if x == 1 { continue; } s.add(x); break; }", "[2]");
}

#[test]
fn a_while_tests_again_after_continue() {
    leaves("List<Int>", "let n = 0; while n < 4 { n += 1; if n % 2 == 0 { continue; } s.add(n); }", "[1, 3]");
    leaves(
        "List<Int>",
        "let left : Bag<Int> = [2, 3, 1]; while let x = max? left { left.remove(x); s.add(x); }",
        "[3, 2, 1]",
    );
}

#[test]
fn if_let_binds_only_in_its_first_block() {
    leaves(
        "List<Int>",
        "let x = 9; for n in [none, 0] { if let x = n { s.add(x); } else { s.add(x); } }",
        "[9, 0]",
    );
    leaves("Int?", "s = 4; if let x = s { s = none; s = x + 1; }", "5");
}

#[test]
fn an_update_works_on_any_lvalue() {
    leaves(
        "Map<String, (Long, String)>",
        r#"s["a"].0 -= 2; s["a"].1 += "x"; s["a"].0 *= 1 + 2;"#,
        r#"[["a", [-6, "x"]]]"#,
    );
    leaves("Bag<Int>", "s += [1, 1, 2]; s -= [1];", "[1, 2]");
}

#[test]
fn a_callee_has_its_own_variables_and_its_own_return() {
    replay(
        "S: state log : List<Int>
         private op note(a : Int, b : Int) if a == 2 { return; } a += 100; log.add(a - b);
         op next(xs : List<Int>) : Int? for x in xs { xs = []; if x not in log { return x; } } return none;
         op run(a : Int, b : Int) : (List<Int>, Long?)
             for b in [1, 2, 3] { note(b, a); }
             let xs = [91, b];
             let found : Long? = next(xs);
             return (log + xs, found);
         op again() : Long? return next([93, 4]);",
        r#"{"call": "run", "args": [10, 5], "expect": [[91, 93, 91, 5], 5]}
           {"call": "again", "expect": 4}"#,
    );
}

#[test]
fn a_result_is_the_value_at_the_return() {
    replay(
        "S: state xs : List<Int> private op all_of() : List<Int> return xs;
         op drain() : List<Int> xs.add(1); let old = all_of(); xs = []; return old;
         op twice() : Int let a = drain(); let b = drain(); return len a + len b + len xs;",
        r#"{"call": "drain", "expect": [1]}
           {"call": "twice", "expect": 2}"#,
    );
}

#[test]
fn a_call_can_be_a_condition_and_is_made_even_for_an_empty_block() {
    replay(
        "S: state n : Int state log : List<Int>
         private op step(most : Int) : Bool n += 1; return n <= most;
         private op steps() : List<Int> n += 10; return [n];
         op run() : List<Int>
             while step(3) { if n == 2 { continue; } log.add(n); }
             if not step(0) { log.add(n); }
             if step(0) { } else if step(9) { log.add(n); }
             if step(0) { }
             for _ in steps() { }
             return log + [n];",
        r#"{"call": "run", "expect": [1, 3, 5, 7, 18]}"#,
    );
}
