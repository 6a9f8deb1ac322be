//! Drops the state that no query depends on, and the writes to it. Once views answer the queries, that
//! is usually the collections that the spec declared.
//!
//! `count += 1; xs.insert(x);` becomes `count += 1;`.

use itertools::Itertools;
use passmill_framework::{List, Name, Pass, summarized};
use passmill_ir::column_name;
use passmill_ir::indexed::*;
use rustc_hash::FxHashSet;

use super::all_ops::on_all_ops;
use crate::analysis::live_state::{keep_live, names_read};
use crate::analysis::rules::fired;

pub fn drop_unread() -> Pass<Item, Item> {
    let description = "Drops the state that no query depends on, and the writes to it.";
    let summarize = |queries: List<Item>| {
        summarized(queries, names_read, |all| {
            all.iter().flat_map(|read| read.iter().copied()).unique().collect_vec()
        })
        .to_vec()
    };
    on_all_ops("drop-unread", description, summarize, drop).optional()
}

fn drop(items: List<Item>, read_by_queries: Vec<Name>) -> Vec<Item> {
    let mut live = FxHashSet::from_iter(read_by_queries);
    let needed = keep_live(items, &mut live);
    let is_live = |column: &Column| live.contains(&column_name(*column));
    let keep = |item: Item| match item.view() {
        State(name, _) if !live.contains(&name) => {
            fired("drop-unread");
            None
        }
        Table(name, comment, keys, distribution, columns) => {
            // The comment has a line for each column.
            let (lines, columns): (Vec<&str>, Vec<Column>) =
                comment.as_str().lines().zip(columns).filter(|(_, column)| is_live(column)).unzip();
            (!columns.is_empty())
                .then(|| table(name, lines.join("\n").as_str().into(), keys, distribution, columns))
        }
        _ => Some(item),
    };
    needed.iter().filter_map(keep).collect()
}
