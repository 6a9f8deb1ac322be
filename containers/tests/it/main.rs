//! The templates: those that are built in have no error in any branch, and each kind of mistake is found at its line.

use passmill_containers::{File, Library, describe};

fn assert_right(is_wanted: impl Fn(&str) -> bool) {
    if let Err(errors) = Library::default().check(is_wanted) {
        panic!("\n{}", describe(&errors));
    }
}

#[test]
fn the_trees_are_right_in_every_branch() {
    assert_right(|name| name.ends_with("Tree"));
}

#[test]
fn the_other_templates_are_right_in_every_branch() {
    assert_right(|name| !name.ends_with("Tree"));
}

const TOTAL: &str = "template Mine implements Total;
cell sum: Amount;
query total(slot: SlotId) -> Amount = missing(slot) ? zero(Amount) : sum[slot];
op add(slot: SlotId, amount: Amount) { sum[slot] +%= amount; }
op subtract(slot: SlotId, amount: Amount) { add(slot, -amount); }
";

fn errors_in(text: String) -> String {
    Library::default()
        .with(File { name: "mine.low", text: text.leak() })
        .map_or_else(|errors| describe(&errors), |_| String::new())
}

#[test]
fn each_mistake_is_found_at_its_line() {
    assert_eq!(errors_in(TOTAL.to_owned()), "");
    for (right, wrong, line, message) in [
        ("implements Total", "implements Totals", 1, "there is no interface called `Totals`"),
        ("Mine", "Heap", 1, "there is already a template called `Heap`"),
        ("cell sum: Amount;", "cell sum Amount;", 2, "expected `:`, found `Amount`"),
        ("zero(Amount)", "99999999999", 3, "expected an Int, or a Long"),
        ("zero(Amount)", "nothing", 3, "`nothing` is not defined"),
        ("zero(Amount)", "0", 3, "expected `Int`, found `Float`"),
        ("zero(Amount)", "Amount", 3, "expected a value, found a type"),
        ("sum[slot];", "sum[0];", 3, "found `Int`"),
        ("+%= amount", "+= amount", 4, "expected an Int or a Long, found `Float`"),
        ("sum[slot] +%=", "amount +%=", 4, "only a field or a `var` can be changed"),
        ("op add", "query add", 4, "only an `op` can change a field"),
        ("add(slot, -amount)", "add(slot)", 5, "`add` takes 2 arguments, not 1"),
        ("add(slot, -amount)", "break", 5, "`break` leaves"),
        ("add(slot, -amount);", "if EXACT && target.vectors { oops(); }", 5, "when EXACT && target.vectors"),
        ("add(slot, -amount);", "if target.gpu {}", 5, "no capability `gpu`"),
        ("op subtract", "op take_away", 1, "`Mine` does not define `subtract`"),
        (
            "-> Amount = missing(slot) ? zero(Amount) : sum[slot];",
            "-> Bool = true;",
            3,
            "does not give what its interface says",
        ),
        (
            "= missing(slot) ? zero(Amount) : sum[slot];",
            "{ if missing(slot) { return zero(Amount); } }",
            3,
            "may end without a `return`",
        ),
        ("cell sum: Amount;", "cell sum: Amount; let A = A;", 2, "`A` is defined by itself"),
        (
            "cell sum: Amount;",
            "cell sum: Amount; uses n: Numbers(Amount = Bool);",
            2,
            "a requirement of `Numbers` may not hold",
        ),
    ] {
        let errors = errors_in(TOTAL.replacen(right, wrong, 1));
        assert!(
            errors.contains(&format!("mine.low:{line}: ")) && errors.contains(message),
            "{wrong}:\n{errors}"
        );
    }
}

#[test]
fn a_requirement_rules_out_the_branches_that_it_excludes() {
    let only_ints = TOTAL.replace("zero(Amount)", "0").replace("+%=", "+=");
    assert_ne!(errors_in(only_ints.clone()), "");
    assert_eq!(errors_in(only_ints.replace("Total;", "Total; requires Amount == Int;")), "");
}

#[test]
fn no_word_that_is_left_out_makes_a_panic() {
    let words: Vec<&str> = TOTAL.split_inclusive([' ', '(', ')', '[', ';']).collect();
    let refused = (0..words.len())
        .filter(|&at| !errors_in([&words[..at], &words[at + 1..]].concat().concat()).is_empty());
    assert!(refused.count() > words.len() / 2);
}
