//! The shape of a pass that must see all the ops at once.

use passmill_framework::{Data, List, Pass, Sort};
use passmill_ir::any::{self, forms};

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
        let queries = List::from_iter(queries);
        vec![(List::from_iter(rest), Some(summarize(queries))), (queries, None)]
    };
    Pass::jobs(name, description, split, move |items: List<I>, summary: Option<C>| {
        Ok(summary.map_or_else(|| items.to_vec(), |summary| run(items, summary)))
    })
}
