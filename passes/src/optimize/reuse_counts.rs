//! Answers a query's count from an ordered view of the same rows, which knows its size. That saves a column.
//!
//! Beside `Extreme(prices[side])`, `Lookup(count[side])` becomes `Between(prices[side], Unbounded, Unbounded)`.

use itertools::Itertools;
use passmill_framework::{List, Pass, collect, remembered, rewrite};
use passmill_ir::Holding;
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashMap;

use super::view::Definition;

pub fn reuse_counts() -> Pass<Item, Item> {
    let run = |item: Item, orders: List<View>| {
        if orders.is_empty() {
            return Ok([item]);
        }
        let order_of = |count: View| orders.iter().find(|order| count_of(*order) == Some(count));
        Ok([rewrite!(item, viewed {
            before View(..) => this,
            Lookup(cell, ty) => {
                let Defined(count, keys) = cell.view() else { return None };
                let order = order_of(count)?;
                super::fired("reuse-count");
                Some(between(defined(order, keys), unbounded(), unbounded(), ty))
            }
        })])
    };
    let description = "Answers a count from an ordered view of the same rows.";
    Pass::jobs("reuse-counts", description, with_their_orders, run).optional()
}

/// Each item, with the ordered views that can answer its counts. An op may read a count between two updates,
/// so it keeps its own.
fn with_their_orders(program: List<Item>) -> Vec<(Item, List<View>)> {
    let read = |item: Item| match item.view() {
        Query(..) => {
            collect!(item, viewed { stop View(..) => (this, count_of(this)) }).into_iter().unique().collect()
        }
        _ => Vec::new(),
    };
    let reads = program.iter().map(|item| remembered(item, read)).collect_vec();
    let orders =
        reads.iter().flat_map(|views| views.iter()).filter_map(|&(order, count)| Some((count?, order)));
    let orders: FxHashMap<View, View> = orders.rev().collect();
    let useful =
        reads.iter().map(|views| views.iter().filter_map(|(view, _)| orders.get(view).copied()).collect());
    program.iter().zip(useful).collect()
}

/// The total that an ordered count comes to.
fn count_of(order: View) -> Option<View> {
    let View(Holding::Ordered, _) = order.view() else { return None };
    let ordered = Definition::as_written(order);
    (ordered.value == int(1)).then(|| Definition { holding: Holding::Total, order: None, ..ordered }.view())
}
