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

/// The lvalue that a statement writes, if it is a single write.
pub fn written_lvalue(stmt: Stmt) -> Option<Expr> {
    match stmt.view() {
        Assign(lvalue, _) | Insert(lvalue, _) | InsertFront(lvalue, _) | Delete(lvalue, _) => Some(lvalue),
        DeleteFront(lvalue) | DeleteBack(lvalue) => Some(lvalue),
        _ => None,
    }
}

/// Every lvalue that is written under a node.
pub fn written_lvalues(node: impl Branch<Lang = Lang>) -> Vec<Expr> {
    collect!(node, viewed { Stmt(stmt) => written_lvalue(stmt) }).into_iter().flatten().collect()
}

/// The lvalue of which this one is a direct part.
pub fn whole_of(lvalue: Expr) -> Option<Expr> {
    match lvalue.view() {
        GetField(whole, _) | GetPart(whole, _) | Index(whole, _) | Element(whole, _) => Some(whole),
        _ => None,
    }
}

/// The state that an lvalue is part of, if it is not behind a handle.
pub fn state_of(lvalue: Expr) -> Option<Name> {
    match lvalue.view() {
        StateVar(name, _) => Some(name),
        _ => state_of(whole_of(lvalue)?),
    }
}
