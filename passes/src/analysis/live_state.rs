//! Liveness of state: what a query reads is live, and so is what a write to live state reads.

use passmill_framework::{Branch, List, Name, collect, on_each, rewrite, uses};
use passmill_ir::analysis::{changed_column, state_of};
use passmill_ir::indexed::{self, *};
use rustc_hash::FxHashSet;

/// The state and the columns that the queries depend on.
pub fn live_state(program: List<Item>) -> FxHashSet<Name> {
    let (queries, rest): (Vec<Item>, Vec<Item>) =
        program.iter().partition(|item| matches!(item.view(), Query(..)));
    let mut live = names_read(List::from_iter(queries)).into_iter().collect();
    keep_live(rest.into_iter().collect(), &mut live);
    live
}

/// The items, with only their writes to live state. What those writes read is live too.
pub fn keep_live(items: List<Item>, live: &mut FxHashSet<Name>) -> List<Item> {
    loop {
        let (known, count) = (live.clone(), live.len());
        let each = on_each(items, move |_, item| {
            let needed = only_writes_to(item, &known);
            (needed, Vec::from_iter(names_read(needed).into_iter().filter(|name| !known.contains(name))))
        });
        let (needed, read): (Vec<_>, Vec<_>) = each.unzip();
        live.extend(read.into_iter().flatten());
        if live.len() == count {
            return needed.into_iter().collect();
        }
    }
}

/// The state and the columns that are read or written under a node.
pub fn names_read(node: impl Branch<Lang = Lang>) -> Vec<Name> {
    collect!(node, indexed { StateVar(name, _) => name, Cell(_, column, _) => column })
}

fn only_writes_to(item: Item, live: &FxHashSet<Name>) -> Item {
    rewrite!(item, indexed {
        before Assign(lvalue, _) | Insert(lvalue, _) | InsertFront(lvalue, _) | Delete(lvalue, _)
        | DeleteFront(lvalue) | DeleteBack(lvalue) => {
            if state_of(lvalue).is_none_or(|name| live.contains(&name)) { this } else { block([]) }
        }
        before Update(table, keys, changes) => {
            let changes: List<Change> = changes.iter().filter(|change| live.contains(&changed_column(*change))).collect();
            if changes.is_empty() { block([]) } else { update(table, keys, changes) }
        }
        Bind(name, _, body) if uses(body, name) == 0 => body,
    })
}
