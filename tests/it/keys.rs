//! Bags, Sets and Floats as the keys of a target's own hash map and of its own sort.

use crate::support::Scratch;

#[test]
fn a_targets_own_map_is_blind_to_the_order_of_a_key() {
    let scratch = Scratch::new();
    scratch.write("keys.ds", include_str!("../specs/keys.ds"));
    scratch.write("keys.jsonl", include_str!("../specs/keys.jsonl"));
    for backend in ["ruby", "rpython", "python", "typescript"] {
        scratch.ok(&format!("passmill run keys.ds keys.jsonl --backend {backend}"));
    }
    let change = scratch.ok("passmill dump keys.ds -b ruby --after wrap-keys --diff");
    assert!(
        change.lines().any(|line| line.starts_with('+') && line.contains("Dict<List<Int>, ")),
        "{change}"
    );
    // Handles have no order to sort by, so only `byTeam` has a table of our own.
    assert_eq!(scratch.ok("passmill keys.ds -b ruby -o -").matches("Probe.new").count(), 1);
}

#[test]
fn a_targets_own_sort_is_stable_and_puts_nan_last() {
    let scratch = Scratch::new();
    scratch.write("sorts.ds", include_str!("../specs/sorts.ds"));
    scratch.write("sorts.jsonl", include_str!("../specs/sorts.jsonl"));
    for how in ["", "--backend ruby", "--backend python --thorough"] {
        scratch.ok(&format!("passmill run sorts.ds sorts.jsonl {how}"));
    }
    let module = scratch.ok("passmill sorts.ds -b python -o -");
    assert!(module.contains(".sort()") && !module.contains("while "), "{module}");
}
