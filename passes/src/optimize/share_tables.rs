//! Makes one table of those that an op reaches by the same key, so that one probe serves them all.
//!
//! `count[k] += 1; total[k] += x;` then changes two columns of one entry.

use ena::unify::{InPlaceUnificationTable, UnifyKey};
use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Pass, collect, exists, on_each, rewrite};
use passmill_ir::ColumnKind;
use passmill_ir::viewed::{self, *};

use super::all_ops::on_all_ops;
use crate::analysis::rules::fired;
use crate::analysis::terms::{replace, unpack};
use crate::analysis::views::{ViewDefinition, listed_count};

type IndexMap<K, V> = indexmap::IndexMap<K, V, rustc_hash::FxBuildHasher>;

/// A wider entry would cost more to move and to test for emptiness than a second probe does.
const MOST_COLUMNS: usize = 16;

/// A table, by its position.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Position(u32);

impl UnifyKey for Position {
    type Value = ();
    fn index(&self) -> u32 {
        self.0
    }
    fn from_index(index: u32) -> Position {
        Position(index)
    }
    fn tag() -> &'static str {
        "table"
    }
}

pub fn share_tables() -> Pass<Item, Item> {
    let description = "Makes one table of those that an op reaches by the same key.";
    on_all_ops("share-tables", description, |_| (), |items, ()| share(items)).optional()
}

fn share(items: List<Item>) -> Vec<Item> {
    let tables: IndexMap<Name, Item> =
        collect!(items, viewed { stop Table(name, ..) => (name, this), stop Op(..) }).into_iter().collect();
    let hosts = choose_hosts(items, &tables);
    let guests = hosts.iter().map(|(guest, host)| (*host, tables[guest])).into_group_map();
    let merged = move |name: Name, keys, distribution| {
        let origin: Origin = guests[&name].iter().map(|&guest| Origin::of(guest)).collect();
        let guests = guests[&name].iter().filter_map(|guest| match guest.view() {
            Table(_, comment, .., columns) => Some((comment, columns)),
            _ => None,
        });
        let (comments, columns): (Vec<_>, Vec<_>) = guests.unzip();
        origin.give_to(table(
            name,
            comments.iter().join("\n").as_str().into(),
            keys,
            distribution,
            columns.into_iter().flatten(),
        ))
    };
    let moved = move |_, item: Item| match item.view() {
        Table(name, _, keys, distribution, _) => {
            (hosts[&name] == name).then(|| merged(name, keys, distribution))
        }
        Holds(table, column, view) => Some(holds(hosts[&table], column, view)),
        _ => Some(rewrite!(item, viewed {
            Cell(table, column, keys) => cell(hosts[&table], column, keys),
            Update(table, keys, changes) => update(hosts[&table], keys, changes),
        })),
    };
    on_each(items, moved).flatten().collect()
}

/// For each table, the first of those that it is merged with.
fn choose_hosts(items: List<Item>, tables: &IndexMap<Name, Item>) -> IndexMap<Name, Name> {
    let mut classes = InPlaceUnificationTable::<Position>::new();
    let positions: IndexMap<Name, Position> =
        tables.keys().map(|name| (*name, classes.new_key(()))).collect();
    let held: IndexMap<View, Name> =
        collect!(items, viewed { stop Holds(table, _, view) => (view, table), stop Op(..) })
            .into_iter()
            .collect();
    let table_of = |cell: Cell| match cell.view() {
        Cell(table, ..) => table,
        Defined(view, _) => held[&view],
    };
    // An update may move a table's entries, so none is made while a loop runs over one of them.
    let pairs = collect!(items, viewed {
        ForEach(_, source, body) => {
            let read = collect!(source, viewed { stop View(..), Members(cell, _) | Walk(cell, ..) => table_of(cell) });
            read.into_iter().cartesian_product(collect!(body, viewed { Update(table, ..) => table }))
        }
    });
    let mut apart = vec![Vec::new(); tables.len()];
    for (read, written) in pairs.into_iter().flatten().unique() {
        apart[positions[&read].0 as usize].push(positions[&written]);
        apart[positions[&written].0 as usize].push(positions[&read]);
    }
    let distribution = |name: Name| {
        if let Table(.., distribution, _) = tables[&name].view() { Some(distribution) } else { None }
    };
    let mut widths = vec![1; tables.len()];
    let is_count = |table: &Item| exists!(*table, viewed { Total(_, IntType | LongType) => true });
    let mut only_counts = tables.values().map(is_count).collect_vec();
    // A table that is walked takes in only totals of its own rows, which add no key to it.
    let walked: IndexMap<Name, View> = (held.iter())
        .filter_map(|(view, table)| {
            listed_count(*view).filter(|count| held[count] == *table).map(|count| (*table, count))
        })
        .collect();
    let mut is_closed = tables.keys().map(|table| walked.contains_key(table)).collect_vec();
    for (host, count) in &walked {
        let guests =
            held.iter().filter(|(view, _)| sums_rows_of(**view, *count)).map(|(_, table)| positions[table]);
        for guest in guests.take(MOST_COLUMNS) {
            if !std::mem::replace(&mut is_closed[guest.0 as usize], true) {
                classes.union(positions[host], guest);
            }
        }
    }
    let ops = items.iter().filter(|item| matches!(item.view(), Op(..)));
    // Tables that an op only reads by one key are merged if they hold just counts, whose entries stay small.
    for (is_read, op) in [false, true].into_iter().cartesian_product(ops.collect_vec()) {
        let reached = collect!(op, viewed {
            stop View(..),
            Update(table, keys, _) | Cell(table, _, keys) if !is_read => (keys, table),
            Defined(view, keys) if is_read => (keys, held[&view]),
        });
        let mut first_at: IndexMap<_, Name> = IndexMap::default();
        for (keys, table) in reached.into_iter().filter(|(keys, _)| !keys.is_empty()).unique() {
            if is_closed[positions[&table].0 as usize]
                || is_read && !only_counts[classes.find(positions[&table]).0 as usize]
            {
                continue;
            }
            let other = *first_at.entry((keys, distribution(table))).or_insert(table);
            let pair = [table, other].map(|name| classes.find(positions[&name]));
            let [one, another] = pair.map(|root| root.0 as usize);
            let clashes = apart[one].iter().any(|&other| classes.find(other) == pair[1]);
            let width = widths[one] + widths[another];
            if pair[0] == pair[1] || clashes {
                continue;
            } else if width > MOST_COLUMNS {
                first_at.insert((keys, distribution(table)), table);
            } else {
                fired("share-table");
                classes.union(pair[0], pair[1]);
                let root = classes.find(pair[0]).0 as usize;
                (widths[root], only_counts[root]) = (width, only_counts[one] && only_counts[another]);
                apart[root] = [one, another].map(|at| std::mem::take(&mut apart[at])).concat();
            }
        }
    }
    let mut hosts: IndexMap<u32, Name> = IndexMap::default();
    positions.iter().map(|(name, at)| (*name, *hosts.entry(classes.find(*at).0).or_insert(*name))).collect()
}

/// Whether the view is a total of some of the rows that a count has, by the same keys.
fn sums_rows_of(view: View, count: View) -> bool {
    let [mut total, count] = [view, count].map(ViewDefinition::of);
    // A total over the keys of another count has rows where that one does.
    if let [source] = total.nest.sources[..]
        && let KeysOf(inner, _) = source.collection.view()
        && total.nest.sources != count.nest.sources
    {
        let inner = ViewDefinition::of(inner);
        let parts = unpack(source.variable(), inner.keys.len()).into_iter().zip(inner.keys).collect_vec();
        total.keys.iter_mut().for_each(|key| *key = replace(*key, &parts));
        total.nest = inner.nest;
    }
    (total.column_kind, &total.keys, &total.nest.sources)
        == (ColumnKind::Total, &count.keys, &count.nest.sources)
        && count.nest.conditions.iter().all(|condition| total.nest.conditions.contains(condition))
}
