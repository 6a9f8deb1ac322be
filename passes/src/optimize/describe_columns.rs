//! Says of each column what its costs depend on, since the definitions of views are about to be dropped.
//!
//! `Holds(sales_by_item, members, Group[(s.item, s) | s <- sales])` gains `Covers(members, [sales], [])`.

use passmill_framework::{List, Name, Pass, cases, summarized};
use passmill_ir::BinOp;
use passmill_ir::viewed::{self, *};

use crate::analysis::views::ViewDefinition;

pub fn describe_columns() -> Pass<Item, Item> {
    let description = "Says which state each column covers, for the costs of methods.";
    Pass::jobs("describe-columns", description, with_descriptions, |item: Item, more: Option<Item>| {
        Ok([item].into_iter().chain(more))
    })
}

fn with_descriptions(program: List<Item>) -> Vec<(Item, Option<Item>)> {
    let outline =
        |item: Item| cases!(item, viewed { Holds(_, column, view) => Some((column, view)), _ => None });
    let descriptions = summarized(program, outline, |items| {
        let held = Vec::from_iter(
            items.iter().map(|item| item.map(|(column, view)| (column, ViewDefinition::of(view)))),
        );
        let description = |(column, own): &(Name, ViewDefinition)| {
            let counts = non_zero_counts(own);
            let others = if counts.is_empty() { &[] } else { &held[..] }.iter().flatten();
            let partners = others.filter(|(_, other)| counts.iter().any(|count| has_rows_of(other, count)));
            covers(*column, joined(own), partners.map(|(column, _)| *column))
        };
        Vec::from_iter(held.iter().map(|held| held.as_ref().map(description)))
    });
    program.iter().zip(descriptions.iter().copied()).collect()
}

/// The state of each collection that a view joins.
fn joined(definition: &ViewDefinition) -> Vec<Name> {
    let states = |collection: Expr| match collection.view() {
        StateVar(name, _) => vec![name],
        KeysOf(count, _) => joined(&ViewDefinition::of(count)),
        _ => Vec::new(),
    };
    definition.nest.sources.iter().flat_map(|source| states(source.collection)).collect()
}

/// The views that count at least one row for each row of this one.
fn non_zero_counts(definition: &ViewDefinition) -> Vec<ViewDefinition> {
    let nest = &definition.nest;
    let count = |part: Expr| {
        cases!(part, viewed {
            KeysOf(count, _) | Binary(BinOp::Ne, Lookup(Defined(count, _), _), Int(0)) => Some(ViewDefinition::of(count)),
            _ => None,
        })
    };
    nest.sources
        .iter()
        .map(|source| source.collection)
        .chain(nest.conditions.iter().copied())
        .filter_map(count)
        .collect()
}

/// Whether a view has a row at each key where a count has one.
fn has_rows_of(view: &ViewDefinition, count: &ViewDefinition) -> bool {
    view.keys == count.keys
        && count.nest.sources.starts_with(&view.nest.sources)
        && view.nest.conditions.iter().all(|condition| count.nest.conditions.contains(condition))
}
