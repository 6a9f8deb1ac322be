//! What other languages allow is refused with what to write, and the new forms' misuses with their reason.

use super::infer;

const DECLARATIONS: &str = "S: type R = { id : Int, name : String, age : Int? } type E = enum { A, B }
state xs : List<Int> state rs : Set<R> state m : Map<String, Int> state n : Int state s : String state d : Double";

/// Each item is refused, with these words.
fn says(cases: &[(&str, &str)]) {
    let said = |item| infer(&format!("{DECLARATIONS}\n{item}")).err().unwrap_or_default();
    let unsaid = cases.iter().filter(|(item, words)| !said(item).contains(words));
    let unsaid: String =
        unsaid.map(|(item, words)| format!("{item}\nlacks {words}:\n{}\n", said(item))).collect();
    assert!(unsaid.is_empty(), "{unsaid}");
}

#[test]
fn habits_in_queries() {
    says(&[
        ("query q() sorted xs", "help: write `sorted {x -> x} xs`"),
        ("query q() sorted rs by age", "help: a key comes before the collection"),
        ("query q() sorted {r -> r.id desc} rs", "`{x -> desc x.age}`"),
        ("query q() sorted {r => r.id} rs", "help: a key comes before"),
        ("query q() sorted {r -> -r.name} rs", "write `desc key`"),
        ("query q() min {r -> r.id} rs", "write `argmin {x -> key} xs`"),
        ("query q() n > 0 && n < 9", "help: write `and`"),
        ("query q() 0 < n < 9", "write `a < b and b < c`"),
        ("query q() n == null", "help: write `none`"),
        ("query q() xs.length", "help: write `len xs`"),
        ("query q() s.size()", "help: write `len xs`"),
        ("query q() count [x | x <- xs]", "help: write `len xs`"),
        ("query q() avg xs", "`avg(xs)`"),
        ("query q() avg [x | x <- xs]", "write `avg([...])`"),
        ("query q() SELECT name FROM rs", "help: a query is a comprehension"),
        ("query q() SELECT * FROM rs", "help: a query is a comprehension"),
        ("query q() [x | x in xs]", "write `x <- xs`"),
        ("query q() [k | k, v <- m]", "`(k, value) <- m`"),
        ("query q() [m[k] | k <- m]", "`(key, value) <- m`"),
        ("query q(k : Int) k <= 0 ? 1 : q(k - 1)", "write `reach {x -> next} xs`"),
        ("query q() return n;", "a query is one expression"),
        ("query q(r : R) r with { id : 1 }", "`{ r with field : value }`"),
        ("query q() : R { id : 1, name : s }", "give it the field `age` too"),
        ("query q() E.A", "`E` is a type"),
        ("query q() s + n", "only by an `extern`"),
        ("query q() floor(d)", "cut toward zero"),
        ("state t : Int = 5", "state starts at its type's default"),
    ]);
}

#[test]
fn habits_in_ops() {
    says(&[
        ("op o() xs.push(1);", "help: write `xs.add(x);`"),
        ("op o() let y = xs.pop();", "`xs.remove_back();`"),
        ("op o() m = {};", "an empty collection or Map is `[]`"),
        ("op o() for k, v in m { }", "`for (key, value) in m { ... }`"),
        ("op o() for i in 0..n { }", "count with `while`"),
        ("op o() loop { break; }", "write `while true { ... }`"),
        ("op o() assert n > 0;", "`assume condition;`"),
        ("op o() -> Int return 1;", "`op f() : Int`"),
        ("op o() for r in rs { if r.id > 0 { r.id += 1; } }", "this changes only `r`, which is a copy"),
        ("op o() for (k, v) in m { v = 0; }", "this changes only `v`, which is a copy"),
    ]);
}

#[test]
fn an_optional_must_be_opened() {
    let how = "it may be `none`: write `e ?? default`";
    says(&[
        ("query q() (max? xs) + 1", how),
        ("query q() (the? rs).name", how),
        ("op o(a : Int?) if a != none { n = a; }", how),
        ("query q() (the? rs)?.name", "`if let x = e { ... }`"),
        ("query q() m.get(s, 0)", "write `m.get(key) ?? default`"),
        ("query q() m.get(s) ?: 0", "write `e ?? default`"),
        ("query q() m[s] ?? 0", "`??` takes an optional, not `Int`"),
        ("op o() if let x = n { }", "`if let` takes an optional, not `Int`"),
        ("state t : Int??", "an optional cannot hold an optional"),
        ("type T = Int? state t : T?", "an optional cannot hold an optional"),
        ("state t : Option<Int>", "an optional is written `T?`"),
        ("query q() none", "the type of this is not known"),
    ]);
}

#[test]
fn an_error_beside_an_optional_is_only_an_error() {
    says(&[
        ("query q() lost == none", "there is no `lost`"),
        ("query q() [x | x <- min? lost] ?? 1", "there is no `lost`"),
        ("op o() : Long? return Long(lost * d);", "there is no `lost`"),
        ("op o() if let x = lost { n = x; }", "there is no `lost`"),
    ]);
}

#[test]
fn numbers_convert_only_without_loss() {
    says(&[
        ("query q() d * n", "write `Double(e)`"),
        ("op o() d = 1 / 2;", "expected `Double`, found `Int`"),
        ("op o() n = d;", "write `Int(e)` or `Long(e)`"),
        ("query q() : Float 1.5", "`1.5f`"),
        ("query q() d % 2.0", "`%` takes integers"),
    ]);
}

#[test]
fn control_stays_in_its_place() {
    says(&[
        ("op o() : Int if n > 0 { return n; }", "can end without giving its `Int`"),
        ("op o() : Int while true { if n > 0 { break; } return 1; }", "can end without giving"),
        ("op o() : Int for x in xs { return x; }", "can end without giving"),
        ("op o() : Int return;", "must give a `Int`"),
        ("op o() return 1;", "this op has no result"),
        ("op o() let y = p(); op p() return;", "this op has no result"),
        ("op o() break;", "this `break` is in no loop"),
        ("op o() p(); private op p() o();", "an op cannot call itself"),
        ("op o() xs.add(p()); op p() : Int return 1;", "write `let result = p(...);` first"),
        ("query q() p() op p() : Int return 1;", "only a client or another op can call an op"),
        ("op o() q(); query q() 1", "this call changes nothing"),
        ("const K = n", "a constant cannot read state"),
        ("const K = 1 op o() K = 2;", "this cannot be changed"),
        ("query q() (1, desc n)", "`desc` stands only before a key"),
        ("query q() [a | (a, b) <- xs]", "this pattern takes a tuple of 2, not `Int`"),
        ("query q() cost O(n); n", "a cost is `O(1)` or `O(log n)`"),
    ]);
}
