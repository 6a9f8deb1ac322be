//! A tree that keeps the extremes of a second field, as it shrinks by many leaves.

use itertools::Itertools;
use passmill::Compiler;
use passmill::bisect::Case;

use crate::driving::{trace, typed};

#[test]
fn a_removed_row_is_no_longer_the_greatest() {
    let spec = r#"Words: state words : Set<(Int, String)>
        op add(at : Int, word : String) words.add((at, word));
        op drop(at : Int, word : String) words.remove((at, word));
        query last(from : Int, to : Int) max? [w.1 | w <- words, from <= w.0, w.0 < to] ?? """#;
    let (count, word) = (60, |at: i32| format!("w{:02}", at * 23 % 60));
    let change = |op: &str, at: i32| format!(r#"{{"call": "{op}", "args": [{at}, "{}"]}}"#, word(at));
    let by_word = (0..count).sorted_by_key(|at| word(*at)).collect_vec();
    let mut calls = (0..count).map(|at| change("add", at)).collect_vec();
    for (greatest, next) in by_word.iter().rev().tuple_windows() {
        calls.push(change("drop", *greatest));
        calls.push(format!(r#"{{"call": "last", "args": [0, {count}], "expect": "{}"}}"#, word(*next)));
    }
    let case = Case { spec: spec.into(), trace: trace(typed(spec), &calls.join("\n")) };
    let blame = Compiler::default().bisector(Some("cxx")).unwrap().blame(&case);
    assert_eq!(blame.map(|blame| blame.to_string()), None);
}
