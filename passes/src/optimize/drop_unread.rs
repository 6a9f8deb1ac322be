//! Drops the state that no query depends on, and the writes to it. Once views answer the queries, that
//! is usually the collections that the spec declared.
//!
//! `count += 1; xs.insert(x);` becomes `count += 1;`.

use itertools::Itertools;
use passmill_framework::{Branch, List, Name, Pass, collect, rewrite, uses};
use passmill_ir::indexed::{self, *};
use passmill_ir::{column_name, viewed};
use rustc_hash::FxHashSet;

use super::ops::on_all_ops;
use passmill_ir::analysis::state_of;

pub fn drop_unread() -> Pass<Item, Item> {
    let description = "Drops the state that no query depends on, and the writes to it.";
    let summarize = |queries| names_read(queries).into_iter().unique().collect();
    on_all_ops("drop-unread", description, summarize, drop).optional()
}

/// The state and the columns that the queries depend on.
pub fn needed(program: List<Item>) -> FxHashSet<Name> {
    let (queries, rest): (Vec<Item>, Vec<Item>) =
        program.iter().partition(|item| matches!(item.view(), Query(..)));
    let mut live = names_read(List::from_iter(queries)).into_iter().collect();
    keep_live(rest.into_iter().collect(), &mut live);
    live
}

/// The items, with only their writes to live state. What those writes read is live too.
fn keep_live(items: List<Item>, live: &mut FxHashSet<Name>) -> List<Item> {
    loop {
        let needed = only_writes_to(items, live);
        let count = live.len();
        live.extend(names_read(needed));
        if live.len() == count {
            return needed;
        }
    }
}

/// The state and the columns that are read or written under a node.
fn names_read(node: impl Branch<Lang = Lang>) -> Vec<Name> {
    collect!(node, indexed { StateVar(name, _) => name, Cell(_, column, _) => column })
}

fn drop(items: List<Item>, read_by_queries: Vec<Name>) -> Vec<Item> {
    let mut live = FxHashSet::from_iter(read_by_queries);
    let needed = keep_live(items, &mut live);
    let is_live = |column: &Column| live.contains(&column_name(*column));
    let keep = |item: Item| match item.view() {
        State(name, _) if !live.contains(&name) => {
            super::fired("drop-unread");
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

fn only_writes_to(items: List<Item>, live: &FxHashSet<Name>) -> List<Item> {
    rewrite!(items, indexed {
        before Assign(lvalue, _) | Insert(lvalue, _) | InsertFront(lvalue, _) | Delete(lvalue, _)
        | DeleteFront(lvalue) | DeleteBack(lvalue) => {
            if state_of(viewed::of(lvalue)).is_none_or(|name| live.contains(&name)) { this } else { block([]) }
        }
        before Update(table, keys, changes) => {
            let changes: List<Change> = changes.iter().filter(|change| live.contains(&changed_column(*change))).collect();
            if changes.is_empty() { block([]) } else { update(table, keys, changes) }
        }
        Bind(name, _, body) if uses(body, name) == 0 => body,
    })
}

pub fn changed_column(change: Change) -> Name {
    match change.view() {
        Adjust(column, ..) | Enter(column, _) | Leave(column, _) | Shift(column, ..) => column,
        OnlyIf(_, change) => changed_column(change),
    }
}
