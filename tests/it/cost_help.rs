//! `explain` speaks in the spec's own words, and its help is a rewording that works.

use passmill::framework::emit::words;
use passmill::interpreter::random;

use crate::support::Scratch;

const DECLARATIONS: &str = "Shop:
    handletype Cart = { items : Bag<Int> }
    type Sale = { item : Int, day : Int, price : Int, size : Int, name : String, tag : String }
    extern odd(n : Int) : Bool = \"odd({n})\"
    state sales : Bag<Sale>
    state stock : Set<(Int, Int)>
    state joined : Bag<(Int, Int)>
    state queue : List<Int>
    state waiting : Bag<Int>
    state cart : Cart
    op sell(s : Sale) sales.add(s); joined.add((s.item, s.day));
    op refund(s : Sale) sales.remove(s);
    op store(item : Int, shelf : Int) stock.add((item, shelf));
    op push(i : Int) queue.add(i); waiting.add(i); cart.val.items.add(i);
";

/// A query that scans, words of its help, and the query as the help would have it.
const REWORDINGS: &[[&str; 3]] = &[
    ["[s | s <- sales, s.price * a > b]", "a value of the row alone", "[s | s <- sales, s.price > b / a]"],
    [
        "[s | s <- sales, not exists [t | t <- sales, t.day == s.day, t.item == a]]",
        "depend on the row alone",
        "[s | s <- sales, not exists [t | t <- sales, t.day == s.day, t.item == 7]]",
    ],
    ["[s | s <- sales, s.name.ends_with(text)]", "in a field of the row", "[s | s <- sales, s.tag == text]"],
    ["[s | s <- sales, s.item != a]", "or for a count", "len [s | s <- sales, s.item != a]"],
    [
        "[s | s <- sales, s.day > a, s.price > b, s.size > a]",
        "bound one value only",
        "[s | s <- sales, s.day > a, s.price == b, s.size > 7]",
    ],
    [
        "[s | s <- sales, s.item == a, odd(s.day)]",
        "test it first",
        "[s | s <- sales, odd(s.day), s.item == a]",
    ],
    [
        "[shelf | s <- sales, s.day == a, (item, shelf) <- stock, item == s.item]",
        "a collection of their own",
        "[shelf | (day, shelf) <- joined, day == a]",
    ],
    ["[i | i <- queue, i % 2 != 0]", "declare a Bag or a Set", "[i | i <- waiting, i % 2 != 0]"],
    [
        "[i | i <- cart.val.items, i == a]",
        "state of their own",
        "[i | (owner, i) <- joined, owner == b, i == a]",
    ],
    ["sum [s.price / a | s <- sales]", "sum a value of the row alone", "sum [s.price | s <- sales] / a"],
    ["argmin? {s -> s.price % a} sales", "by fields of the row alone", "argmin? {s -> s.price} sales"],
    [
        "(sorted true [s.price % a | s <- sales])[0]",
        "by fields of the row alone",
        "(sorted true [s.price | s <- sales])[0]",
    ],
    [
        "distinct [s.item | s <- sales, s.day > a]",
        "select its rows only with `==`",
        "distinct [s.item | s <- sales, s.day == a]",
    ],
    [
        "(sorted {s -> s.price} sales)[a:b]",
        "start from a value",
        "(sorted {s -> s.price} [s | s <- sales, s.price > a])[0:b]",
    ],
    [
        "len (waiting - [s.item | s <- sales])",
        "not in",
        "len [x | x <- waiting, x not in [s.item | s <- sales]]",
    ],
];

fn methods(spec: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("spec.ds", spec);
    scratch.ok("passmill explain --no-checks spec.ds").split_once("\nMethods\n").unwrap().1.to_owned()
}

#[test]
fn each_help_removes_the_scan() {
    let explained = |body: &str| {
        let all = methods(&format!("{DECLARATIONS}    query q(a : Int, b : Int, text : String) {body}\n"));
        all.split_once("  q: ").unwrap().1.to_owned()
    };
    let faults = REWORDINGS.iter().filter_map(|[scanning, help, reworded]| {
        let (before, after) = (explained(scanning), explained(reworded));
        let helps = before.lines().any(|line| line.contains("help: ") && line.contains(help));
        let works = before.starts_with("O(n") && helps && !after.contains("O(n") && !after.contains("scans");
        (!works).then(|| format!("{scanning}: {before}{reworded}: {after}"))
    });
    assert_eq!(String::from_iter(faults), "");
}

#[test]
fn it_quotes_no_word_that_the_spec_lacks() {
    let mut quoted = 0;
    for spec in (0..25).map(random::spec) {
        let known = Vec::from_iter(words(&spec).chain(["while", "reach"]));
        for line in methods(&spec).lines().filter(|line| !line.contains("help: ")) {
            for word in line.split('`').skip(1).step_by(2).flat_map(words).filter(|word| word.len() > 1) {
                assert!(known.contains(&word), "`{word}` in: {line}");
                quoted += 1;
            }
        }
    }
    assert!(quoted > 500, "{quoted}");
}

#[test]
fn a_sum_of_a_slice_blames_the_op_that_keeps_its_list_plain() {
    let scratch = Scratch::new();
    let spec = "S: state l : List<Int> query q(a : Int) sum l[a:] op push(x : Int) cost O(1); l.add(x);";
    scratch.write("plain.ds", spec);
    assert!(scratch.ok("passmill explain plain.ds").contains("help: let its ops cost O(log n)"));
    scratch.write("indexed.ds", spec.replace("O(1)", "O(log n)"));
    assert!(scratch.ok("passmill explain indexed.ds").contains("q: O(log n)"));
}
