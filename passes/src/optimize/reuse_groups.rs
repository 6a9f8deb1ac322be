//! Answers reads from a group that holds the same rows whole, which saves a table and the copies of its keys.
//!
//! Beside `Members(rows[id])`, `row in rows` becomes a search of the group at `row.id`. If `id` is unique,
//! `Members(roles[id])` becomes `[row.role | row <- Members(rows[id])]`, and `Lookup(count[id])` becomes its length.

use itertools::Itertools;
use passmill_framework::{List, Map, Outlined, collect, on_each, pass, substitute, summarized};
use passmill_ir::viewed::{self, *};
use passmill_ir::{ColumnKind, Kind, type_of};
use rustc_hash::FxHashMap;

use super::maintain_views::{is_unique, probe_groups};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::{ViewDefinition, views_in};

pass! {
    /// Answers reads from a group that holds the same rows whole.
    pub fn reuse_groups: viewed, with (hosts, kept) in with_their_groups, optional {
        before View(..) => this,
        before Item(_) if hosts.is_empty() && kept.is_empty() => this,
        Query(name, doc, access, params, assumptions, body) => probed(query(name, doc, access, params, assumptions, body), kept),
        Op(name, doc, access, params, assumptions, body) => probed(op(name, doc, access, params, assumptions, body), kept),
        Lookup(Defined(count, keys), _) => Some(length(rows_at(*hosts.get(&count)?, keys))),
        Members(Defined(narrow, keys), _) => {
            let host = *hosts.get(&narrow)?;
            let (own, wanted) = (ViewDefinition::of(host), ViewDefinition::of(narrow));
            let (name, member) = variable("row", type_of(own.value));
            let given = own.keys.into_iter().zip(keys).chain(leaves(own.value).into_iter().zip(leaves(member))).collect_vec();
            let row = own.nest.sources[0].variable();
            let row = if own.value == row { member } else { assemble(row, &mut leaves(row).into_iter().map(|leaf| replace(leaf, &given))) };
            let value = substitute(wanted.value, wanted.nest.sources[0].name, row);
            Some(viewed::collect(Kind::Bag, for_(name, rows_at(host, keys), one(value))))
        }
    }
}

fn probed(method: Item, kept: List<View>) -> Vec<Item> {
    probe_groups([method].into(), &kept.to_vec()).to_vec()
}

fn rows_at(group: View, keys: List<Expr>) -> Expr {
    fired("reuse-group");
    members(defined(group, keys), collection_type(Kind::Bag, type_of(ViewDefinition::of(group).value)))
}

/// The group that stands for each view that an item reads, and the views that may answer its tests.
type Groups = (Map<View, View>, List<View>);

fn with_their_groups(program: List<Item>) -> Vec<(Item, Groups)> {
    let outline = |item: Item| match item.view() {
        Query(..) | Op(..) => (views_in(item).into_iter().unique().collect(), None),
        UniqueKey(..) => (Vec::new(), Some(item)),
        _ => (Vec::new(), None),
    };
    program.iter().zip(summarized(program, outline, groups).iter().cloned()).collect()
}

/// The views that an item reads; or the item, if it says of a key that it is unique.
type Outline = (Vec<View>, Option<Item>);

fn groups(items: &[Outlined<Item, Outline>]) -> Vec<Groups> {
    let hints = items.iter().filter_map(|item| item.1).collect_vec();
    let views = items.iter().flat_map(|item| item.0.iter().copied()).unique().collect_vec();
    let reads: Map<View, Read> = on_each(views, |_, view| (view, Read::of(view))).collect();
    let all = || reads.values();
    let has_unique_key = |read: &&Read| {
        let ViewDefinition { nest, keys, .. } = ViewDefinition::of(read.view);
        is_unique(nest.sources[0], &keys, &hints)
    };
    let unique = || all().filter(|read| read.is_keyed_group).filter(has_unique_key);
    let by_count: FxHashMap<View, View> =
        unique().filter(|read| read.is_whole).filter_map(|read| Some((read.count?, read.view))).collect();
    // Any of those groups knows the count, but only a whole one has the rows.
    let sizes: FxHashMap<View, View> = unique().filter_map(|read| Some((read.count?, read.view))).collect();
    let host = |read: &Read| {
        let host = by_count.get(&read.count?).or_else(|| sizes.get(&read.view));
        host.copied().filter(|host| *host != read.view)
    };

    // A view that another's definition reads has a table in any case. A unique key makes the shortest search.
    let groups = all().filter(|read| read.is_keyed_group && host(read).is_none());
    let groups = groups.sorted_by_key(|read| read.count.is_none_or(|count| !by_count.contains_key(&count)));
    let nested = all().flat_map(|read| &read.nested).map(|view| (source_of(*view), *view));
    let kept = groups.map(|read| (read.source, read.view)).chain(nested).into_group_map();
    let context = |views: &[View]| {
        let own = || views.iter().map(|view| &reads[view]);
        let hosts = own().filter_map(|read| Some((read.view, host(read)?))).collect();
        let tested = own().filter(|read| read.is_flag).filter_map(|read| kept.get(&read.source));
        (hosts, tested.flatten().copied().collect())
    };
    items.iter().map(|item| context(&item.0)).collect()
}

/// A view that a method reads.
struct Read {
    view: View,
    source: Expr,
    /// The count of its rows by its keys, if a group of those rows could stand for it.
    count: Option<View>,
    is_keyed_group: bool,
    is_whole: bool,
    is_flag: bool,
    nested: Vec<View>,
}

impl Read {
    fn of(view: View) -> Read {
        let (View(kind, rows), own) = (view.view(), ViewDefinition::of(view));
        let is_plain = !has_extern(own.value) && !has_loop(own.value) && views_in(own.value).is_empty();
        let is_derived = own.nest.sources.len() == 1
            && (kind == ColumnKind::Group && is_plain || (kind, own.value) == (ColumnKind::Total, int(1)));
        Read {
            view,
            source: source_of(view),
            is_keyed_group: kind == ColumnKind::Group && !own.keys.is_empty(),
            is_whole: own.holds_whole(own.nest.sources[0]),
            is_flag: own.is_flag(),
            nested: collect!(rows, viewed { View(..) => this }),
            count: is_derived
                .then(|| ViewDefinition { column_kind: ColumnKind::Total, value: int(1), ..own }.view()),
        }
    }
}

fn source_of(view: View) -> Expr {
    ViewDefinition::of(view).nest.sources[0].collection
}
