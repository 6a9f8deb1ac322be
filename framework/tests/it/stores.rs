//! Nodes are freed with their store, and never misread after that.

use std::panic::catch_unwind;
use std::rc::Rc;

use passmill_framework::*;

use crate::arithmetic::plain::{self, *};

fn numbers(count: i32) -> List<Expr> {
    (0..count).map(num).collect()
}

#[test]
fn a_node_that_outlives_its_store_is_caught_even_once_its_memory_is_used_again() {
    let stale = Store::default().enter(|| quote(num(1)));
    for _ in 0..100 {
        Store::default().enter(|| {
            assert_eq!(format!("{:?}", quote(num(2))), "(Quote (Num 2))");
            let panic = catch_unwind(|| stale.view()).map(drop).unwrap_err();
            assert_eq!(panic_message(&*panic), "a node was used after its store was freed");
        });
    }
}

#[test]
fn a_case_cannot_give_a_leaf_of_a_store_that_is_freed() {
    let stale = || Store::default().enter(|| num(2));
    let panic = catch_unwind(|| rewrite!(quote(num(1)), plain { Num(_) => stale() })).map(drop).unwrap_err();
    assert_eq!(panic_message(&*panic), "a node was used after its store was freed");
}

#[test]
fn a_node_can_be_read_on_any_thread_until_its_own_ends() {
    let tree = quote(num(1));
    let (text, stale) = std::thread::spawn(move || (print(tree), num(2))).join().unwrap();
    assert_eq!(text, print(tree));
    assert!(catch_unwind(|| stale.view()).is_err());
}

#[test]
fn freeing_a_store_frees_its_facts_and_leaves_all_else() {
    let (outer, before, mut store) = (num(1), Raw::allocated(), Store::default());
    let twice = |tree: Expr| add(tree, tree);
    let fact = Rc::downgrade(&store.enter(|| remembered(outer, twice)));
    assert_eq!(store.enter(|| (Raw::allocated(), num(7)).0), 2);
    assert!(fact.upgrade().is_some());
    drop(store);
    assert!(fact.upgrade().is_none());
    assert_eq!(Raw::allocated(), before);
    assert_eq!(format!("{:?} {:?}", remembered(outer, twice), num(7)), "(Add (Num 1) (Num 1)) (Num 7)");
}

#[test]
fn a_list_may_be_longer_than_a_page() {
    let (long, after) = (numbers(150_000), numbers(9));
    assert!(long.iter().eq((0..150_000).map(num)) && after.iter().eq((0..9).map(num)));
    assert_eq!(long, numbers(150_000));
}
