//! A Map of records that hold collections becomes a Map of the other fields, and one for each collection. A write to a
//! field then copies no collection, and `flatten-maps` can take those that ops change.
//!
//! `users[k].tags.add(t);` becomes `users.tags[k].add(t); users[k] = users[k];`.

use passmill_framework::{List, Map, Name, cases, collect, exists, pass};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Kind, element_type, type_of};

use super::map_forms::*;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

pass! {
    /// Keeps each collection in a Map's records in a Map of its own.
    pub fn split_maps: viewed, with chosen = partly_written, optional {
        let split = |map: Expr| SplitMap::of(map).filter(|split| chosen.contains_key(&split.name));
        before State(name, ty) if let Some(split) = split(state_var(name, ty)) => {
            fired("split-map");
            split.declarations()
        }
        before UniqueKey(name, ..) | IsMap(name, _) if chosen.contains_key(&name) => [],
        before Item(_) if chosen.is_empty() => this,
        before Bind(..) if let Some((map, key, new)) = as_write(this) => split(map)?.write(key, new, &|part| walk.go(part)),
        before Insert(map, pair) => split(map)?.insert(walk.go(pair)),
        before Delete(map, pair) => split(map)?.remove(walk.go(get_part(pair, 0))),
        before Assign(map, pairs) => split(map)?.assign(walk.go(pairs)),
        before First(_) if let Some((map, key)) = as_value(this) => split(map)?.value(walk.go(key)),
        before StateVar(..) => split(this)?.pairs(),
    }
}

/// The Maps in which an op keeps a collection of an entry that it writes, and that none rebuilds from themselves.
fn partly_written(program: List<Item>) -> Map<Name, ()> {
    let reads = |value: Expr, map: Expr| exists!(value, viewed { StateVar(..) => this == map });
    let is_rebuilt =
        |map: Expr| exists!(program, viewed { Assign(lvalue, pairs) => lvalue == map && reads(pairs, map) });
    let written = collect!(program, viewed {
        Bind(..) if let Some((map, _, new)) = as_write(this) && let Some(split) = SplitMap::of(map) => {
            let keeps = leaves(new).into_iter().any(|leaf| kind_of(leaf).is_some() && reads(leaf, map));
            (keeps && !is_rebuilt(map)).then_some((split.name, ()))
        }
    });
    written.into_iter().flatten().collect()
}

struct SplitMap {
    name: Name,
    /// Any record of the type.
    record: Expr,
    /// It has every key, with the fields that are no collections.
    fields: Expr,
    /// A key that one of these lacks has an empty collection.
    collections: Vec<Expr>,
}

impl SplitMap {
    fn of(whole: Expr) -> Option<SplitMap> {
        let (name, key, record) = cases!(whole, viewed {
            StateVar(name, CollectionType(Kind::Set, TupleType([key, ty @ (RecordType(_) | TupleType(_))]))) => (name, key, var(name, ty)),
            _ => return None,
        });
        let map = |name: Name, value: Expr| {
            state_var(name, collection_type(Kind::Set, tuple_type([key, type_of(value)])))
        };
        let (fields, collections) = taken_apart(record);
        let named = |(at, leaf): (usize, &Expr)| {
            let word = name_hint(*leaf);
            let is_taken = collections[..at].iter().any(|earlier| name_hint(*earlier) == word);
            // No name in a spec has a dot.
            let text = format!(
                "{}.{word}{}",
                name.as_str(),
                if is_taken { format!(".{at}") } else { String::new() }
            );
            map(Name::numbered(&text, name.serial()), *leaf)
        };
        let collections: Vec<Expr> = collections.iter().enumerate().map(named).collect();
        (!collections.is_empty()).then(|| SplitMap { name, record, fields: map(name, fields), collections })
    }

    fn maps(&self) -> impl Iterator<Item = Expr> {
        [self.fields].into_iter().chain(self.collections.clone())
    }

    /// Each Map, with its part of a record.
    fn shares(&self, record: Expr) -> impl Iterator<Item = (Expr, Expr)> {
        let (fields, collections) = taken_apart(record);
        self.maps().zip([fields].into_iter().chain(collections))
    }

    fn declarations(&self) -> Vec<Item> {
        let declared = |map: Expr| {
            let StateVar(name, ty) = map.view() else { return None };
            let (own, pair) = variable("pair", element_type(ty));
            Some([
                state(name, ty),
                is_map(name, ty),
                unique_key(name, param(own, type_of(pair)), get_part(pair, 0)),
            ])
        };
        self.maps().filter_map(declared).flatten().collect()
    }

    fn record(&self, key: Expr, fields: Expr) -> Expr {
        let mut fields = leaves(fields).into_iter();
        let mut collections = self.collections.iter().map(|map| value_at(*map, key));
        let part = |leaf: Expr| if kind_of(leaf).is_some() { collections.next() } else { fields.next() };
        assemble(self.record, &mut leaves(self.record).into_iter().filter_map(part))
    }

    fn value(&self, key: Expr) -> Expr {
        self.record(key, value_at(self.fields, key))
    }

    fn pairs(&self) -> Expr {
        let (name, pair) = variable("pair", element_type(type_of(self.fields)));
        let key = get_part(pair, 0);
        collect(
            Kind::Set,
            for_(name, self.fields, one(make_tuple([key, self.record(key, get_part(pair, 1))]))),
        )
    }

    fn write(&self, key: Expr, new: Expr, read: &dyn Fn(Expr) -> Expr) -> Stmt {
        let (key, new) = (read(key), read(new));
        let shares = self.shares(new).collect::<Vec<_>>();
        let mut changed = shares[1..].iter().filter(|&&(map, part)| as_value(part) != Some((map, key)));
        // A second collection could be computed from the first as it was.
        let (first, None) = (changed.next(), changed.next()) else {
            let (name, entry) = variable("entry", type_of(new));
            return bind(name, new, block(self.shares(entry).map(|(map, part)| write_at(map, key, part))));
        };
        let (name, fields) = variable("fields", type_of(shares[0].1));
        let collection = first.map(|&(map, part)| write_at(map, key, part));
        bind(name, shares[0].1, block(collection.into_iter().chain([write_at(self.fields, key, fields)])))
    }

    fn insert(&self, pair: Expr) -> Stmt {
        let (name, own) = variable("pair", type_of(pair));
        bind(
            name,
            pair,
            block(self.shares(get_part(own, 1)).map(|(map, part)| write_at(map, get_part(own, 0), part))),
        )
    }

    fn remove(&self, key: Expr) -> Stmt {
        let (name, own) = variable("key", type_of(key));
        bind(name, key, block(self.maps().map(|map| remove_at(map, own))))
    }

    fn assign(&self, pairs: Expr) -> Stmt {
        let [(name, all), (each, pair)] = [("pairs", type_of(pairs)), ("pair", element_type(type_of(pairs)))]
            .map(|(hint, ty)| variable(hint, ty));
        let share = |part| collect(Kind::Set, for_(each, all, one(make_tuple([get_part(pair, 0), part]))));
        bind(name, pairs, block(self.shares(get_part(pair, 1)).map(|(map, part)| assign(map, share(part)))))
    }
}

/// A record's other fields as one value, and its collections.
fn taken_apart(record: Expr) -> (Expr, Vec<Expr>) {
    let (collections, fields): (Vec<Expr>, Vec<Expr>) =
        leaves(record).into_iter().partition(|leaf| kind_of(*leaf).is_some());
    (if fields.is_empty() { bool(true) } else { pack(&fields) }, collections)
}
