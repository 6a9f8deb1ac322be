//! Answers a count from an ordered view of the same rows, which knows its size. That saves a column.
//!
//! Beside `Extreme(prices[side])`, `Lookup(count[side])` becomes `Between(prices[side], Unbounded, Unbounded)`.

use itertools::Itertools;
use passmill_framework::{List, Map, collect, pass, summarized};
use passmill_ir::ColumnKind;
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashMap;

use crate::analysis::rules::fired;
use crate::analysis::views::ViewDefinition;

pass! {
    /// Answers a count from an ordered view of the same rows.
    pub fn reuse_counts: viewed, with orders in with_their_orders, optional {
        before View(..) => this,
        Lookup(Defined(count, keys), ty) if orders.contains_key(&count) => {
            fired("reuse-count");
            between(defined(orders[&count], keys), unbounded(), unbounded(), ty)
        }
    }
}

/// Each item, with the ordered views that can answer its counts.
fn with_their_orders(program: List<Item>) -> Vec<(Item, Map<View, View>)> {
    let read = |item: Item| match item.view() {
        Query(..) | Op(..) => {
            collect!(item, viewed { stop View(..) => (this, count_of(this)) }).into_iter().unique().collect()
        }
        _ => Vec::new(),
    };
    let useful = summarized(program, read, |reads| {
        let orders =
            reads.iter().flat_map(|views| views.iter()).filter_map(|&(order, count)| Some((count?, order)));
        let orders: FxHashMap<View, View> = orders.rev().collect();
        let useful = |(count, _): &(View, _)| Some((*count, *orders.get(count)?));
        reads.iter().map(|views| Map::from_iter(views.iter().filter_map(useful))).collect_vec()
    });
    program.iter().zip(useful.iter().cloned()).collect()
}

/// The total that an ordered count comes to.
fn count_of(order: View) -> Option<View> {
    let View(ColumnKind::Ordered, _) = order.view() else { return None };
    let ordered = ViewDefinition::of(order);
    (ordered.value == int(1))
        .then(|| ViewDefinition { column_kind: ColumnKind::Total, order: None, ..ordered }.view())
}
