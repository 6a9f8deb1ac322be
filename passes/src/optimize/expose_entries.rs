//! Writes each change to a Map's entry so that views can tell what stays the same. The fields that ops write together
//! are read together, and the rest apart from them, so each such part has a column of its own.
//!
//! `m[k].n += 1;` becomes `if k in m { let n = m[k].n; let s = m[k].s; m.remove((k, {n, s})); m.add((k, {n: n + 1, s})); } else ..`.

use itertools::Itertools;
use passmill_framework::{
    List, Map, Name, collect, freshen, pass, rewrite, substitute, uses, with_own_names,
};
use passmill_ir::viewed::{self, *};
use passmill_ir::{given_parts, type_of};

use super::map_forms::*;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// Each part has code of its own in the table.
const MOST_PARTS: usize = 6;

/// For each leaf of a Map's values, the number of its part.
type Parts = Vec<usize>;

pass! {
    /// Writes each change to a Map's entry as the removal of a pair that is there, and the addition of one.
    pub fn expose_entries: viewed, with parts = parts_of_maps {
        let entry = |map: Expr, key: Expr| Entry::new(map, key, &parts);
        before Bind(..) if let Some((map, key, new)) = as_write(this) => {
            fired("map-entry");
            entry(map, key).write(new, &|part| walk.go(part))
        }
        before Delete(..) if let Some((map, key)) = as_removal(this) => {
            with_names(walk.go(key), |key| entry(map, key).if_there(|old| delete(map, make_tuple([key, old])), block([])))
        }
        // A view that holds such a lookup then follows only that field.
        before For(name, source, rest) => for_(name, walk.go(source), walk.go(rewrite!(rest, viewed {
            before GetField(..) | GetPart(..) if let Some((map, key, read)) = as_read(this) => {
                let entry = entry(map, key);
                (!entry.parts.is_empty()).then(|| first(entry_rows(map, key, read)))
            }
        }))),
        before GetField(..) | GetPart(..) | First(_) if let Some((map, key, read)) = as_read(this) => {
            let entry = entry(map, walk.go(key));
            (entry.count > 1).then(|| entry.read(&read))
        }
    }
}

/// The Map and the key of a read of an entry or of a field of one, and the same read of another value.
fn as_read(read: Expr) -> Option<(Expr, Expr, impl Fn(Expr) -> Expr)> {
    let (whole, read) = field_read(read);
    as_value(whole).map(|(map, key)| (map, key, read))
}

fn parts_of_maps(program: List<Item>) -> Map<Name, Parts> {
    let changes = |stmt: Stmt| {
        let (map, key, new) = as_write(stmt)?;
        let StateVar(name, _) = map.view() else { return None };
        let (_, old) = variable("old", type_of(new));
        let changed = leaves(with_old(new, map, key, old)).into_iter().zip(leaves(old));
        Some((name, changed.map(|(new, old)| new != old).collect_vec()))
    };
    let writes = collect!(program, viewed { Bind(..) => with_own_names(this, || changes(this)) });
    let parts = |writes: Vec<Vec<bool>>| {
        let writers =
            (0..writes[0].len()).map(|at| writes.iter().map(|write| write[at]).collect_vec()).collect_vec();
        let kinds = writers.iter().unique().collect_vec();
        let part = |own| kinds.iter().position(|kind| *kind == own).unwrap_or(0).min(MOST_PARTS - 1);
        writers.iter().map(part).collect()
    };
    let by_map = writes.into_iter().flatten().into_group_map().into_iter();
    by_map
        .sorted_by_key(|(name, _)| (name.as_str(), name.serial()))
        .map(|(name, writes)| (name, parts(writes)))
        .collect()
}

struct Entry {
    map: Expr,
    key: Expr,
    parts: Parts,
    count: usize,
}

impl Entry {
    fn new(map: Expr, key: Expr, known: &Map<Name, Parts>) -> Entry {
        let parts = if let StateVar(name, _) = map.view() { known.get(&name).cloned() } else { None }
            .unwrap_or_default();
        Entry { map, key, count: parts.iter().max().map_or(1, |last| last + 1), parts }
    }

    fn part_of(&self, value: Expr, part: usize) -> Expr {
        if self.count == 1 {
            return value;
        }
        pack(
            &leaves(value)
                .into_iter()
                .zip(&self.parts)
                .filter(|(_, own)| **own == part)
                .map(|(leaf, _)| leaf)
                .collect_vec(),
        )
    }

    /// A name for each part with the search that gives it, and the whole value in those names.
    fn opened(&self) -> (Vec<(Name, Expr)>, Expr) {
        let search = |part: usize| {
            let found = first(entry_rows(self.map, self.key, |value| self.part_of(value, part)));
            (variable("old", type_of(found)), found)
        };
        let searches = (0..self.count).map(search).collect_vec();
        let size = |part: usize| self.parts.iter().filter(|own| **own == part).count();
        let mut fields = (0..)
            .zip(&searches)
            .map(|(part, ((_, old), _))| unpack(*old, size(part)).into_iter())
            .collect_vec();
        let whole = match searches[..] {
            [((_, old), _)] => old,
            _ => assemble(
                value_at(self.map, self.key),
                &mut self.parts.iter().filter_map(|part| fields[*part].next()),
            ),
        };
        (searches.into_iter().map(|((name, _), search)| (name, search)).collect(), whole)
    }

    fn read(&self, read: &dyn Fn(Expr) -> Expr) -> Expr {
        let (searches, whole) = self.opened();
        searches.into_iter().fold(read(whole), |body, (name, search)| match uses(body, name) {
            0 | 1 => substitute(body, name, search),
            _ => let_(name, search, body),
        })
    }

    fn if_there(&self, then: impl FnOnce(Expr) -> Stmt, otherwise: Stmt) -> Stmt {
        let (searches, old) = self.opened();
        let is_there = exists(entry_rows(self.map, self.key, |_| int(1)));
        let replaced = searches.into_iter().rfold(then(old), |rest, (name, search)| bind(name, search, rest));
        if_(is_there, replaced, otherwise)
    }

    fn write(&self, new: Expr, read: &dyn Fn(Expr) -> Expr) -> Stmt {
        let entering = |old: Expr, before: Stmt| {
            let new = freshen(read(with_old(new, self.map, self.key, old)));
            with_names(new, |new| block([before, insert(self.map, make_tuple([self.key, new]))]))
        };
        self.if_there(
            |old| entering(old, delete(self.map, make_tuple([self.key, old]))),
            entering(zero(type_of(new)), block([])),
        )
    }
}

/// Names the parts of a value that must be computed, since views are out of step while they follow a write.
fn with_names(value: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let parts = if given_parts(value).is_some() { leaves(value) } else { vec![value] };
    let named =
        parts.iter().map(|part| (!is_plain(*part)).then(|| variable("new", type_of(*part)))).collect_vec();
    let mut plain = parts.iter().zip(&named).map(|(part, name)| name.map_or(*part, |(_, variable)| variable));
    let whole = if given_parts(value).is_some() {
        assemble(value, &mut plain)
    } else {
        plain.next().unwrap_or(value)
    };
    parts
        .iter()
        .zip(named)
        .rfold(then(whole), |rest, (part, name)| name.map_or(rest, |(name, _)| bind(name, *part, rest)))
}
