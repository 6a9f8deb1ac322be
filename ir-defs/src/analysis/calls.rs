//! The call graph.

use std::hash::Hash;

use indexmap::IndexSet;
use passmill_framework::{List, Name, Outlined, Sort, collect, summarized};
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::lvalues::Code;
use crate::any;

/// The method or function that each call in some code names.
pub fn callees(code: impl Code) -> Vec<Name> {
    collect!(code.widened(), any {
        Call(name, ..) | CallOp(name, ..) | Invoke(name, ..) | CallMethod(_, name, ..) => name,
        Receive(_, name, ..) => name,
    })
}

/// The queries and ops whose names some item calls, in order.
pub fn called_methods<I: Sort<Shape = any::forms::ItemShape>>(program: List<I>) -> Vec<I> {
    let outline = |item: I| match any::of(item).view() {
        any::Query(name, ..) | any::Op(name, ..) => (Some(name), callees(any::of(item))),
        _ => (None, callees(any::of(item))),
    };
    let called = summarized(program, outline, |items| {
        let names = FxHashSet::from_iter(items.iter().flat_map(|item| &item.1));
        let called = items.iter().filter(|item| item.0.is_some_and(|name| names.contains(&name)));
        Vec::from_iter(called.map(Outlined::item))
    });
    called.to_vec()
}

/// Some nodes of a graph, and then all that they lead to, nearest first.
pub fn reachable<N: Copy + Eq + Hash, Next: IntoIterator<Item = N>>(
    starts: impl IntoIterator<Item = N>,
    mut successors: impl FnMut(N) -> Next,
) -> IndexSet<N, FxBuildHasher> {
    let (mut reached, mut visited) = (IndexSet::from_iter(starts), 0);
    while let Some(&node) = reached.get_index(visited) {
        reached.extend(successors(node));
        visited += 1;
    }
    reached
}
