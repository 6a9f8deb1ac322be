//! Gives their triggers to the simple views: those that read one collection once, and nothing else that is written.
//! Their deltas read no table, so each write gets all of its triggers at once, and each op by itself.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{Name, collect, on_each, rewrite, with_own_names};
use passmill_ir::Sign;
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashMap;

use super::catalog::MaterializedView;
use super::delta::{Delta, with_row};
use super::row_writes::around_row_write;
use crate::analysis::views::ViewDefinition;
use crate::analysis::write_summary::WriteSummary;

pub fn maintain_simple(
    ops: Vec<Item>,
    views: Vec<MaterializedView>,
    summary: Arc<WriteSummary>,
) -> Vec<Item> {
    let mut by_state = FxHashMap::<Name, Vec<MaterializedView>>::default();
    for kept in views {
        for state in collect!(kept.view, viewed { StateVar(name, _) => name }) {
            by_state.entry(state).or_default().push(kept.clone());
        }
    }
    let with_triggers = on_each(ops, move |_, op| {
        let triggers = |collection: Expr, row, sign| {
            let StateVar(state, _) = collection.view() else { return None };
            let trigger = |kept: &MaterializedView| {
                let _origin = kept.origin.enter();
                let nests = with_row(&ViewDefinition::freshened(kept.view).nest, collection, row);
                Delta { kept, summary: &summary, tables: None, sign }.statements(&nests)
            };
            let all = by_state.get(&state)?.iter().map(trigger).collect_vec();
            // As with other views, the first one's triggers are the outermost.
            Some(if sign == Sign::Plus { block(all) } else { block(all.into_iter().rev()) })
        };
        with_own_names(
            op,
            || rewrite!(op, viewed { Insert(..) | InsertFront(..) | Delete(..) | DeleteFront(_) | DeleteBack(_) => around_row_write(this, triggers) }),
        )
    });
    with_triggers.collect()
}
