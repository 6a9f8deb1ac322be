//! What the optimizer's passes need to know of ops and their writes.

use passmill_framework::{Branch, Data, List, Name, Pass, Sort, collect};
use passmill_ir::any;
use passmill_ir::viewed::{self, *};

/// A pass that sees the state and all the ops as one job, with a summary of the queries, and leaves the
/// queries alone. So an edit to a query redoes the ops only if it changes the summary.
pub fn on_all_ops<I: Sort<Shape = forms::ItemShape>, C: Data + Clone>(
    name: &'static str,
    description: &'static str,
    summarize: fn(List<I>) -> C,
    run: fn(List<I>, C) -> Vec<I>,
) -> Pass<I, I> {
    let split = move |program: List<I>| {
        let (queries, rest): (Vec<I>, Vec<I>) =
            program.iter().partition(|item| matches!(any::of(*item).view(), any::Query(..)));
        let ops = (List::from_iter(rest), Some(summarize(queries.iter().copied().collect())));
        std::iter::once(ops).chain(queries.into_iter().map(|query| ([query].into(), None))).collect()
    };
    Pass::jobs(name, description, split, move |items: List<I>, summary: Option<C>| {
        Ok(summary.map_or_else(|| items.to_vec(), |summary| run(items, summary)))
    })
}

/// The place that a statement writes, if it is a single write.
pub fn written_place(stmt: Stmt) -> Option<Expr> {
    match stmt.view() {
        Assign(place, _) | Insert(place, _) | InsertFront(place, _) | Delete(place, _) => Some(place),
        DeleteFront(place) | DeleteBack(place) => Some(place),
        _ => None,
    }
}

/// Every place that is written under a node.
pub fn written_places(node: impl Branch<Lang = Lang>) -> Vec<Expr> {
    collect!(node, viewed { Stmt(stmt) => written_place(stmt) }).into_iter().flatten().collect()
}

/// The place of which this one is a direct part.
pub fn whole_of(place: Expr) -> Option<Expr> {
    match place.view() {
        GetField(whole, _) | GetPart(whole, _) | Index(whole, _) | Element(whole, _) => Some(whole),
        _ => None,
    }
}

/// The state that a place is part of, if it is not behind a handle.
pub fn state_of(place: Expr) -> Option<Name> {
    match place.view() {
        StateVar(name, _) => Some(name),
        _ => state_of(whole_of(place)?),
    }
}
