//! Has each read of a view name the table that holds it.
//!
//! `Lookup(Defined(view, [p]))` becomes `Lookup(Cell(edges_by_src, count, [p]))`.

use itertools::Itertools;
use passmill_framework::{Diagnostic, List, Map, Name, collect, pass, summarized};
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
    let outline = |item: Item| match item.view() {
        Holds(table, column, view) => Outline::Holder(view, (table, column)),
        Numbered(_) | IsMap(..) | UniqueKey(..) => Outline::Hint,
        _ => Outline::Reader(collect!(item, viewed { stop View(..) => this }).into_iter().unique().collect()),
    };
    let contexts = summarized(program, outline, |items| {
        let held = Held::from_iter(items.iter().filter_map(|item| match **item {
            Outline::Holder(view, cell) => Some((view, cell)),
            _ => None,
        }));
        Vec::from_iter(items.iter().map(|item| match &**item {
            Outline::Reader(views) => Some(Held::from_iter(views.iter().map(|view| (*view, held[view])))),
            _ => None,
        }))
    });
    program.iter().zip(&*contexts).filter_map(|(item, held)| Some((item, held.clone()?))).collect()
}

#[derive(PartialEq)]
enum Outline {
    Holder(View, (Name, Name)),
    Reader(Vec<View>),
    Hint,
}
