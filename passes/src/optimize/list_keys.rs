//! Has a query walk the table of a count, in place of a group that only repeats that table's keys. Nothing reads
//! the group then, so `drop-unread` takes it away.
//!
//! `Holds(distinct_sales, members, Group[k | k <- count.keys()])` becomes `Holds(sales_by_item, count, ..)`.

use indexmap::IndexMap;
use passmill_framework::{List, Name, Pass, collect};
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashSet;

use super::all_ops::on_all_ops;
use crate::analysis::rules::fired;
use crate::analysis::views::{listed_count, views_in};

pub fn list_keys() -> Pass<Item, Item> {
    let description = "Has a query walk the table of a count, and not a copy of its keys.";
    on_all_ops("list-keys", description, searched, list).optional()
}

/// The groups in which queries look for a member.
fn searched(queries: List<Item>) -> Vec<View> {
    collect!(queries, viewed { stop View(..), Contains(Defined(view, _), _) => view })
}

fn list(items: List<Item>, searched: Vec<View>) -> Vec<Item> {
    let held: IndexMap<View, (Name, Name)> =
        collect!(items, viewed { stop Holds(table, column, view) => (view, (table, column)), stop Item(_) })
            .into_iter()
            .collect();
    // An op may change a table while it walks it, or read it between two updates.
    let ops: List<Item> = items.iter().filter(|item| matches!(item.view(), Op(..))).collect();
    let columns = collect!(ops, viewed { stop View(..), Cell(_, column, _) => column });
    let read =
        FxHashSet::from_iter(views_in(ops).iter().chain(&searched).map(|view| held[view].1).chain(columns));
    let walked = |item: Item| {
        let Holds(_, column, view) = item.view() else { return None };
        let (table, count) = held[&listed_count(view).filter(|_| !read.contains(&column))?];
        fired("list-keys");
        Some(holds(table, count, view))
    };
    items.iter().map(|item| walked(item).unwrap_or(item)).collect()
}
