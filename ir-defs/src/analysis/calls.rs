//! The call graph.

use std::hash::Hash;

use indexmap::IndexSet;
use passmill_framework::{Name, collect};
use rustc_hash::FxBuildHasher;

use super::lvalues::Code;
use crate::any;

/// The method or function that each call in some code names.
pub fn callees(code: impl Code) -> Vec<Name> {
    collect!(code.widened(), any {
        Call(name, ..) | CallOp(name, ..) | Invoke(name, ..) | CallMethod(_, name, ..) => name,
        Receive(_, name, ..) => name,
    })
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
