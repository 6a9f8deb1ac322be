//! Incremental view maintenance: gives each view a table, and each write that it reads a trigger that applies its delta.
//!
//! `xs.insert(x);` becomes `xs_by_key[x.key].count += 1; xs.insert(x);`.
//!
//! Views are taken one at a time. Each puts its triggers right beside every write that it reads, so a
//! later view's triggers lie inside an earlier one's, and an earlier one's code always finds the later
//! views in step. That fixes the order: a view comes after those that its definition reads, and before
//! those that its deltas read. The simple views, whose deltas read none, come last and all at once.

mod catalog;
mod delta;
mod handle_writes;
mod multiplicities;
mod probe_groups;
mod projections;
mod row_writes;
mod simple_views;
mod triggers;
mod writers;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Pass, collect, summarized};
use passmill_ir::Distribution;
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashSet;

use super::all_ops::on_all_ops;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::views::{ViewDefinition, views_in};
use crate::analysis::write_summary::{WriteSummary, handle_reads};
use catalog::Catalog;
pub use catalog::is_unique;
use multiplicities::{count_multiplicities, rows_read};
pub use probe_groups::probe_groups;
use simple_views::maintain_simple;
use triggers::Maintainer;
use writers::Writers;

/// How many of a table's users its comment names.
const USERS_NAMED: usize = 3;

pub fn maintain_views() -> Pass<Item, Item> {
    on_all_ops(
        "maintain-views",
        "Materializes each view in a table, which every op maintains incrementally.",
        |queries| summarized(queries, Reads::of, |all| requests(all.iter().map(|reads| &**reads))).to_vec(),
        maintain,
    )
}

/// A method's read of a view, and what it expects of the view's groups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Request {
    user: Name,
    view: View,
    distribution: Distribution,
    /// That of every read of the view.
    origin: Origin,
}

/// The views that are asked for, and those that their definitions read.
fn views_of(requests: &[Request]) -> Vec<View> {
    requests.iter().flat_map(|request| collect!(request.view, viewed { View(..) => this })).collect()
}

/// The views that a method reads.
#[derive(PartialEq)]
struct Reads {
    user: Name,
    views: Vec<View>,
    /// The groups that `the` reads, or that lead from an order to its rows.
    for_one_member: Vec<View>,
}

impl Reads {
    fn of(method: Item) -> Option<Reads> {
        let (Query(user, ..) | Op(user, ..)) = method.view() else { return None };
        let group = |rows: Rows| {
            let source = LoopNest::of(rows).sources.first()?.collection;
            matches!(source.view(), Members(..)).then(|| views_in(source).first().copied())?
        };
        let groups = collect!(method, viewed {
            stop View(..),
            First(rows) => group(rows),
            For(_, Walk(..), rows) => group(rows),
        });
        let views = views_in(method).into_iter().unique().collect();
        Some(Reads { user, views, for_one_member: groups.into_iter().flatten().collect() })
    }
}

fn requests_of(methods: List<Item>) -> Vec<Request> {
    requests(methods.iter().map(Reads::of).collect_vec().iter())
}

fn requests<'a>(methods: impl Iterator<Item = &'a Option<Reads>>) -> Vec<Request> {
    let mut users: IndexMap<View, (Vec<Name>, Origin)> = IndexMap::new();
    let mut read_for_one = FxHashSet::<View>::default();
    for reads in methods.flatten() {
        for &view in &reads.views {
            let (names, origin) = users.entry(view).or_default();
            names.push(reads.user);
            *origin |= Origin::within(view);
        }
        read_for_one.extend(&reads.for_one_member);
    }
    let distribution = |view: View| {
        if read_for_one.contains(&view) { Distribution::MostlyUnique } else { Distribution::Unknown }
    };
    let requests = users.into_iter().flat_map(|(view, (names, origin))| {
        let distribution = distribution(view);
        names.into_iter().take(USERS_NAMED).map(move |user| Request { user, view, distribution, origin })
    });
    requests.collect()
}

fn maintain(items: List<Item>, by_queries: Vec<Request>) -> Vec<Item> {
    let summary = WriteSummary::of(items);
    let mut tables = Catalog::new(items);
    let (ops, declarations): (Vec<Item>, Vec<Item>) =
        items.iter().partition(|item| matches!(item.view(), Op(..)));
    let kept = views_of(&by_queries);
    let read = rows_read(&[&kept[..], &views_of(&requests_of(items))].concat());
    let mut ops: Vec<_> = ops.into_iter().map(|op| count_multiplicities(op, &read, &summary)).collect();
    let probing = probe_groups(ops.iter().map(|counted| counted.op).collect(), &kept);
    ops.iter_mut().zip(probing).for_each(|(counted, op)| counted.op = op);
    let mut nested = IndexSet::new();
    for Request { user, view, distribution, origin } in by_queries.into_iter().chain(requests_of(probing)) {
        add_nested(view, &mut tables, &mut nested);
        tables.request(view, user, distribution, origin);
    }
    let (mut nested, mut steps, mut simple) = (nested.into_iter(), Writers::new(ops), Vec::new());
    while let Some((at, is_simple)) = nested.next().map(|at| (at, false)).or_else(|| {
        let (at, complexity) = tables.most_complex_waiting(|view| complexity(view, &summary))?;
        Some((at, complexity == SIMPLE))
    }) {
        match tables.begin(at) {
            Some(kept) if is_simple => simple.push(kept),
            Some(kept) => steps.add_triggers(Maintainer::new(&kept, &summary, &mut tables)),
            None => {}
        }
    }
    let ops = projections::redirect(steps.into_ops().collect(), &tables.projections);
    let ops = maintain_simple(ops.to_vec(), simple, summary);
    declarations.into_iter().chain(tables.into_items(&ops)).chain(ops).collect()
}

/// Lists the views that a definition reads, each after those that its own does.
fn add_nested(view: View, tables: &mut Catalog, nested: &mut IndexSet<usize>) {
    let View(_, rows) = view.view();
    for read in views_in(rows) {
        if !tables.position(read).is_some_and(|at| nested.contains(&at)) {
            add_nested(read, tables, nested);
            tables.shared(read);
            nested.extend(tables.position(read));
        }
    }
}

/// The complexity of a view that reads one collection once, and nothing else that is written.
const SIMPLE: (usize, usize) = (1, 0);

/// A measure in which the views that a delta reads are below the view that it maintains.
fn complexity(view: View, summary: &WriteSummary) -> (usize, usize) {
    let View(_, rows) = view.view();
    let written = handle_reads(rows).into_iter().filter(|(_, part)| summary.is_written(*part));
    let relations = ViewDefinition::of(view)
        .nest
        .sources
        .into_iter()
        .filter(|source| summary.is_relation(source.collection));
    let relations = relations.count();
    let other_state =
        collect!(rows, viewed { stop View(..), StateVar(..) => () }).len().saturating_sub(relations);
    (relations, written.unique().count() + views_in(rows).len() + other_state)
}
