//! What the optimizer's passes need to know of ops and their writes.

use passmill_framework::{Branch, Field, List, Name, Pass, Sort, collect};
use passmill_ir::any::{self, *};

/// The empty context.
pub fn nothing<T: Field>() -> List<T> {
    [].into()
}

/// A pass that sees the state and all the ops as one job, with a summary of the queries, and leaves the
/// queries alone. So an edit to a query redoes the ops only if it changes the summary.
pub fn on_all_ops<I: Sort<Shape = forms::ItemShape>, C: Branch<Lang = I::Lang>>(
    name: &'static str,
    description: &'static str,
    summarize: fn(List<I>) -> C,
    run: fn(List<I>, C) -> Vec<I>,
) -> Pass<I, I> {
    let is_query = |item: &I| matches!(of(*item).view(), Query(..));
    let split = move |program: List<I>| {
        let (queries, rest): (Vec<I>, Vec<I>) = program.iter().partition(is_query);
        let ops = (List::from_iter(rest), summarize(queries.iter().copied().collect()));
        let none = summarize(nothing());
        std::iter::once(ops).chain(queries.into_iter().map(|query| ([query].into(), none))).collect()
    };
    Pass::jobs(name, description, split, move |items: List<I>, summary| {
        Ok(if items.iter().all(|item| is_query(&item)) { items.to_vec() } else { run(items, summary) })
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
pub fn written_places<B: Branch<Shape: 'static>>(node: B) -> Vec<Expr>
where
    Lang: passmill_framework::Has<B::Shape, Field: Branch<Lang = Lang>>,
{
    collect!(of(node), any { Stmt(stmt) => written_place(stmt) }).into_iter().flatten().collect()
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

/// Whether the statement is the test of an assumption.
pub fn is_check(stmt: Stmt) -> bool {
    matches!(stmt.view(), If(_, yes, no) if [yes, no].iter().any(|branch| matches!(branch.view(), Fail(_))))
}
