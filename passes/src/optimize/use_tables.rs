//! Has each read of a view name the table that holds it.
//!
//! `Lookup(Defined(view, [p]))` becomes `Lookup(Cell(edges_by_src, count, [p]))`.

use itertools::Itertools;
use passmill_framework::{Diagnostic, List, Map, Name, collect, pass, remembered};
use passmill_ir::indexed;
use passmill_ir::viewed::{self, Holds, IsMap, Item, Numbered, UniqueKey, View};

/// The table and the column that hold each view.
type Held = Map<View, (Name, Name)>;

pass! {
    /// Has each read of a view name the table that holds it.
    pub fn use_tables: viewed -> indexed, with held in with_their_tables {
        before Defined(view, keys) => {
            let (table, column) = held[&view];
            cell(table, column, walk.go(keys))
        }
        before KeysOf(..) => Err(Diagnostic::new("only a view can run over the keys of a view")),
        before Holds(..) | Numbered(_) | IsMap(..) | UniqueKey(..) => [],
    }
}

/// Each item that stays, with just its own views.
fn with_their_tables(program: List<Item>) -> Vec<(Item, Held)> {
    let held = Held::from_iter(
        collect!(program, viewed { stop Holds(table, column, view) => (view, (table, column)) }),
    );
    let own = |item: Item| {
        let views = remembered(item, |item| {
            collect!(item, viewed { stop View(..) => this }).into_iter().unique().collect_vec()
        });
        (item, views.iter().map(|view| (*view, held[view])).collect())
    };
    program
        .iter()
        .filter(|item| !matches!(item.view(), Holds(..) | Numbered(_) | IsMap(..) | UniqueKey(..)))
        .map(own)
        .collect()
}
