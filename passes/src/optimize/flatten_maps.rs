//! A Map whose values are collections that ops change, or that are searched, becomes two relations: its keys, and its elements by key.
//!
//! `m[k].add(x);` becomes `m_keys.add(k); m.add((k, x));`, and `m[k]` becomes `[e.1 | e <- m, e.0 == k]`.

use itertools::Itertools;
use passmill_framework::{
    List, Map, Name, cases, collect, exists, freshen, pass, substitute, uses, with_own_names,
};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Kind, element_type, type_of};

use super::assign_in_place::Plain;
use super::edits::{Edit, Edited};
use super::map_forms::{as_edit, as_value};
use super::number_lists::{can_number, declarations, promised_costs};
use super::places::{Places, companion};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::planner::Comparison;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Keeps the elements of a Map's collections in one relation, beside its keys.
    pub fn flatten_maps: viewed, with chosen = chosen_maps, optional {
        let flat = |map: Expr| FlatMap::of(map).filter(|flat| chosen.contains_key(&flat.name));
        before State(name, ty) if let Some(flat) = flat(state_var(name, ty)) => {
            fired("flatten-map");
            declarations(&flat.variables())
        }
        before UniqueKey(name, ..) | IsMap(name, _) if chosen.contains_key(&name) => [],
        before Item(_) if chosen.is_empty() => this,
        before Bind(..) if let Some((map, key, edit)) = as_edit(this) => flat(map)?.edit(walk.go(key), edit.map(|part| walk.go(part))),
        before Insert(map, pair) => flat(map)?.insert(walk.go(pair)),
        before Delete(map, pair) => flat(map)?.remove(walk.go(get_part(pair, 0))),
        before Assign(map, pairs) => flat(map)?.assign(walk.go(pairs)),
        before First(_) if let Some((map, key)) = as_value(this) => flat(map)?.value(walk.go(key)),
        before For(entry, map, rest) => flat(map)?.by_elements(entry, rest, &|rows| walk.go(rows)),
        before StateVar(..) => flat(this)?.pairs(),
    }
}

fn chosen_maps(program: List<Item>) -> Map<Name, ()> {
    if !exists!(program, viewed { State(name, ty) => FlatMap::of(state_var(name, ty)).is_some() }) {
        return Map::from_iter([]);
    }
    let edited =
        collect!(program, viewed { Bind(..) => with_own_names(this, || as_edit(this)).map(|(map, ..)| map) });
    let loops = collect!(program, viewed { For(name, source, rest) => (name, source, rest) });
    let searched = loops.iter().filter_map(|&(name, source, rest)| match source.view() {
        StateVar(..) => {
            exists!(rest, viewed { For(own, set, test) => is_value(name, set) && is_search(own, set, test) })
                .then_some(source)
        }
        _ => is_search(name, source, rest).then(|| as_value(source)).flatten().map(|(map, _)| map),
    });
    // A view can be keyed by a whole value only while that is in one piece.
    let is_read_whole = |map: Expr| {
        loops.iter().filter(|(_, source, _)| *source == map).any(|&(entry, _, rest)| {
            let parts = collect!(rest, viewed { GetPart(Var(own, _), 0) if own == entry => (), For(_, set, _) if is_value(entry, set) => () });
            let is_lookup = cases!(rest, viewed {
                When(Binary(BinOp::Eq, GetPart(Var(own, _), 0), _), One(_)) => own == entry,
                _ => false,
            });
            !is_lookup && uses(rest, entry) > parts.len()
        })
    };
    let summary = WriteSummary::of(program);
    let searched = searched.unique().filter(|map| summary.is_map(*map) && !is_read_whole(*map));
    // Views could then follow each element, at a price to the ops.
    let searched = searched.filter(|map| promised_costs(program, *map).is_empty());
    edited.into_iter().flatten().chain(searched).filter_map(FlatMap::of).map(|flat| (flat.name, ())).collect()
}

fn is_value(entry: Name, value: Expr) -> bool {
    cases!(value, viewed { GetPart(Var(own, _), 1) => own == entry, _ => false })
}

/// Whether a loop over a Set wants only the elements with some key.
fn is_search(name: Name, source: Expr, rest: Rows) -> bool {
    let When(test, _) = rest.view() else { return false };
    kind_of(source) == Some(Kind::Set) && Comparison::of(test, &[name]).is_some_and(|it| it.op == BinOp::Eq)
}

/// The collection at one key, in a Bag or a Set of pairs.
struct AtKey(Plain, Expr);

impl Edited for AtKey {
    fn add(&self, end: End, element: Expr) -> Stmt {
        self.0.add(end, make_tuple([self.1, element]))
    }

    fn remove(&self, element: Expr) -> Stmt {
        self.0.remove(make_tuple([self.1, element]))
    }

    fn remove_end(&self, _: End) -> Stmt {
        unreachable!("only a List has ends")
    }
}

struct FlatMap {
    name: Name,
    keys: Expr,
    kind: Kind,
    element: Type,
}

impl FlatMap {
    fn of(map: Expr) -> Option<FlatMap> {
        cases!(map, viewed {
            StateVar(name, CollectionType(Kind::Set, TupleType([key, CollectionType(kind, element)]))) if can_number(map) => {
                Some(FlatMap { name, keys: state_var(companion(name, "keys"), collection_type(Kind::Set, key)), kind, element })
            }
            _ => None,
        })
    }

    fn key_type(&self) -> Type {
        element_type(type_of(self.keys))
    }

    fn places(&self, key: Expr) -> Option<Places> {
        (self.kind == Kind::List).then(|| Places::new(self.name, vec![key], self.element))
    }

    fn variables(&self) -> Vec<Expr> {
        let pairs =
            state_var(self.name, collection_type(self.kind, tuple_type([self.key_type(), self.element])));
        let elements =
            self.places(zero(self.key_type())).map_or(vec![pairs], |places| places.variables().to_vec());
        [elements, vec![self.keys]].concat()
    }

    fn elements(&self) -> Expr {
        self.variables()[0]
    }

    /// What `part` takes of each row at a key.
    fn at(&self, key: Expr, kind: Kind, part: impl FnOnce(Expr) -> Expr) -> Expr {
        let (name, row) = variable("entry", element_type(type_of(self.elements())));
        collect(kind, for_(name, self.elements(), when(equal(get_part(row, 0), key), one(part(row)))))
    }

    fn value(&self, key: Expr) -> Expr {
        let (name, own) = variable("key", self.key_type());
        let value = self.places(own).map_or_else(
            || self.at(own, self.kind, |row| get_part(row, 1)),
            |places| places.list(End::Least),
        );
        let_(name, key, value)
    }

    fn pairs(&self) -> Expr {
        let (name, key) = variable("key", self.key_type());
        collect(Kind::Set, for_(name, self.keys, one(make_tuple([key, self.value(key)]))))
    }

    /// A loop over the entries and their elements, or over those whose Set has some element, as one over the pairs.
    fn by_elements(&self, entry: Name, rest: Rows, flatten: &dyn Fn(Rows) -> Rows) -> Option<Rows> {
        let mut nest = LoopNest::of(freshen(rest));
        (self.kind != Kind::List && !nest.has_extern()).then_some(())?;
        let (name, pair) = variable("pair", element_type(type_of(self.elements())));
        let [key, element] = [0, 1].map(|at| get_part(pair, at));
        if let Some(each) = nest.sources.first().filter(|each| is_value(entry, each.collection)) {
            nest = nest.fixing(each.name, element);
        } else {
            let rows = [vec![entry], nest.names()].concat();
            let (at, wanted) = (0..).zip(&nest.conditions).find_map(|(at, test)| {
                let (set, wanted) = as_membership(*test)?;
                (self.kind == Kind::Set && is_value(entry, set) && !mentions(wanted, &rows))
                    .then_some((at, wanted))
            })?;
            nest.conditions[at] = equal(element, wanted);
        }
        Some(for_(
            name,
            self.elements(),
            substitute(flatten(nest.rows()), entry, make_tuple([key, self.value(key)])),
        ))
    }

    fn with_key(&self, key: Expr, then: impl FnOnce(Expr) -> Stmt) -> Stmt {
        let (name, own) = variable("key", self.key_type());
        bind(name, key, then(own))
    }

    fn edit(&self, key: Expr, edit: Edit) -> Stmt {
        self.with_key(key, |key| {
            let change = match self.places(key) {
                Some(places) => edit.statement(&places),
                None => edit.statement(&AtKey(Plain(self.elements()), key)),
            };
            block([change, Plain(self.keys).add(End::Greatest, key)])
        })
    }

    fn insert(&self, pair: Expr) -> Stmt {
        let (name, own) = variable("pair", type_of(pair));
        bind(name, pair, self.edit(get_part(own, 0), Edit::adding(get_part(own, 1))))
    }

    fn remove(&self, key: Expr) -> Stmt {
        self.with_key(key, |key| {
            let (name, row) = variable("entry", element_type(type_of(self.elements())));
            block([
                for_each(name, self.at(key, Kind::Bag, |row| row), delete(self.elements(), row)),
                delete(self.keys, key),
            ])
        })
    }

    fn assign(&self, pairs: Expr) -> Stmt {
        let [(name, all), (each, pair)] = [("pairs", type_of(pairs)), ("pair", element_type(type_of(pairs)))]
            .map(|(hint, ty)| variable(hint, ty));
        let [no_elements, no_keys] =
            [self.elements(), self.keys].map(|state| assign(state, zero(type_of(state))));
        bind(name, pairs, block([no_elements, no_keys, for_each(each, all, self.insert(pair))]))
    }
}
