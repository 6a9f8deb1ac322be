//! Has each read of a view name the table that holds it.
//!
//! `Lookup(Defined(view, [p]))` becomes `Lookup(Cell(edges_by_src, count, [p]))`.

use itertools::Itertools;
use passmill_framework::{List, Pass, collect, remembered, rewrite};
use passmill_ir::{indexed, viewed};
use rustc_hash::FxHashMap;

pub fn use_tables() -> Pass<viewed::Item, indexed::Item> {
    Pass::jobs(
        "use-tables",
        "Has each read of a view name the table that holds it.",
        with_their_tables,
        |item, tables| Ok([name_tables(item, tables)]),
    )
}

/// Each item, with the `Holds` of just its own views.
fn with_their_tables(program: List<viewed::Item>) -> Vec<(viewed::Item, List<viewed::Item>)> {
    let holds = |item: viewed::Item| {
        if let viewed::Holds(.., view) = item.view() { Some((view, item)) } else { None }
    };
    let held: FxHashMap<_, _> = program.iter().filter_map(holds).collect();
    let lasting = program.iter().filter(|item| {
        !matches!(item.view(), viewed::Holds(..) | viewed::Numbered(_) | viewed::UniqueKey(..))
    });
    lasting
        .map(|item| {
            let views = remembered(item, |item| {
                collect!(item, viewed { stop View(..) => this }).into_iter().unique().collect_vec()
            });
            (item, views.iter().map(|view| held[view]).collect())
        })
        .collect()
}

fn name_tables(item: viewed::Item, tables: List<viewed::Item>) -> indexed::Item {
    rewrite!(item, viewed -> indexed {
        before Defined(view, keys) => {
            let named = tables.iter().find_map(|holds| match holds.view() {
                viewed::Holds(table, column, held) if held == view => Some(indexed::cell(table, column, walk.go(keys))),
                _ => None,
            });
            named.expect("each view that is read has a table")
        }
        before KeysOf(..) => unreachable!("only views run over the keys of a view"),
        before Holds(..) | Wants(..) | Numbered(_) | UniqueKey(..) => unreachable!("these are given no job"),
    })
}
