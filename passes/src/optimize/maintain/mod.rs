//! Gives each view a table, and has every op keep it right.
//!
//! `xs.insert(x);` becomes `xs_by_key[x.key].count += 1; xs.insert(x);`.
//!
//! Views are taken one at a time. Each puts its updates right beside every write that it reads, so a
//! later view's updates lie inside an earlier one's, and an earlier one's code always finds the later
//! views in step. That fixes the order: a view comes after those that its definition reads, and before
//! those that its updates read.

mod delta;
mod follow;
mod memberships;
mod probe_groups;
mod steps;
mod tables;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use passmill_framework::{Branch, List, Name, Pass, collect, remembered};
use passmill_ir::Distribution;
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashSet;

use super::facts::{Facts, handle_reads};
use super::nest::Nest;
use super::ops::on_all_ops;
use super::view::Definition;
use follow::Follower;
use memberships::{count_occurrences, rows_read};
use steps::Steps;
use tables::{Kept, Tables};

/// How many of a table's users its comment names.
const USERS_NAMED: usize = 3;

pub fn maintain_views() -> Pass<Item, Item> {
    on_all_ops("maintain-views", "Gives each view a table, and has every op keep it right.", wanted, maintain)
}

fn views_in(node: impl Branch<Lang = Lang>) -> Vec<View> {
    collect!(node, viewed { stop View(..) => this })
}

/// A method's read of a view, and what it expects of the view's groups.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Request {
    user: Name,
    view: View,
    distribution: Distribution,
}

/// The views that are asked for, and those that their definitions read.
fn views_of(requests: &[Request]) -> Vec<View> {
    requests.iter().flat_map(|request| collect!(request.view, viewed { View(..) => this })).collect()
}

fn wanted(methods: List<Item>) -> Vec<Request> {
    let mut users: IndexMap<View, Vec<Name>> = IndexMap::new();
    for method in methods {
        let (Query(name, ..) | Op(name, ..)) = method.view() else { continue };
        for &view in remembered(method, views_in).iter().unique() {
            users.entry(view).or_default().push(name);
        }
    }
    let lone = read_for_one_member(methods);
    let distribution =
        |view: View| if lone.contains(&view) { Distribution::MostlyUnique } else { Distribution::Unknown };
    let requests = users.into_iter().flat_map(|(view, names)| {
        let distribution = distribution(view);
        names.into_iter().take(USERS_NAMED).map(move |user| Request { user, view, distribution })
    });
    requests.collect()
}

/// The groups that `the` reads, or that lead from an order to its rows.
fn read_for_one_member(methods: List<Item>) -> FxHashSet<View> {
    let group = |rows: Rows| {
        let source = Nest::of(rows).sources.first()?.collection;
        matches!(source.view(), Members(..)).then(|| views_in(source).first().copied())?
    };
    let read = move |method: Item| {
        collect!(method, viewed {
            stop View(..),
            First(rows) => group(rows),
            For(_, Walk(..), rows) => group(rows),
        })
    };
    methods.iter().flat_map(|method| remembered(method, read).to_vec()).flatten().collect()
}

fn maintain(items: List<Item>, by_queries: Vec<Request>) -> Vec<Item> {
    let facts = Facts::of(items);
    let mut tables = Tables::new(items);
    let (ops, declarations): (Vec<Item>, Vec<Item>) =
        items.iter().partition(|item| matches!(item.view(), Op(..)));
    let kept = views_of(&by_queries);
    let read = rows_read(&[&kept[..], &views_of(&wanted(items))].concat());
    let mut ops: Vec<_> = ops.into_iter().map(|op| count_occurrences(op, &read, &facts)).collect();
    let probing = probe_groups::probe_groups(ops.iter().map(|counted| counted.op).collect(), &kept);
    ops.iter_mut().zip(probing).for_each(|(counted, op)| counted.op = op);
    let mut watched = IndexSet::new();
    for Request { user, view, distribution } in by_queries.into_iter().chain(wanted(probing)) {
        add_watched(view, &mut tables, &mut watched);
        tables.want(view, user, distribution);
    }
    let (mut watched, mut steps) = (watched.into_iter(), Steps::new(ops));
    while let Some(kept) =
        watched.next().or_else(|| tables.most_complex_waiting(|view| complexity(view, &facts)))
    {
        let kept: Kept = tables.begin(kept);
        steps.follow(Follower::new(&kept, &facts, &mut tables));
    }
    let ops: List<Item> = steps.into_ops().collect();
    declarations.into_iter().chain(tables.items(ops)).chain(ops).collect()
}

/// Lists the views that a definition reads, each after those that its own does.
fn add_watched(view: View, tables: &mut Tables, watched: &mut IndexSet<usize>) {
    let View(_, rows) = view.view();
    for read in views_in(rows) {
        if !tables.position(read).is_some_and(|at| watched.contains(&at)) {
            add_watched(read, tables, watched);
            tables.shared(read);
            watched.extend(tables.position(read));
        }
    }
}

/// A measure in which the views that an update reads are below the view that it updates.
fn complexity(view: View, facts: &Facts) -> (usize, usize) {
    let View(_, rows) = view.view();
    let written = handle_reads(rows).into_iter().filter(|(_, part)| facts.is_written(*part));
    let relations = Definition::as_written(view)
        .nest
        .sources
        .into_iter()
        .filter(|source| facts.is_relation(source.collection));
    (relations.count(), written.unique().count() + views_in(rows).len())
}
