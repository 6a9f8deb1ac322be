//! Takes Maps. Leaves Sets of pairs whose keys differ.
//!
//! ```text
//! m[k]
//! First(For(x, m, When(x.0 == k, One(x.1))))
//! ```

use passmill_framework::{List, Name, Pass, fresh, rewrite};
use passmill_ir::desugaring::{inlined, mapless};
use passmill_ir::{Keyword, Kind, any, element_type};

use super::map_writes::{is_map, rewritten};
use super::rows::matching;

pub fn maps_to_sets() -> Pass<inlined::Item, mapless::Item> {
    let run = |item: inlined::Item, _| Ok([without_maps(item)].into_iter().chain(keys_differ(item)));
    let nothing = |_| List::<inlined::Item>::from([]);
    Pass::with_context("maps-to-sets", "Represents a Map as the Set of its pairs.", nothing, run)
}

fn without_maps(item: inlined::Item) -> mapless::Item {
    rewrite!(item, inlined -> mapless {
        MapType(key, value) => mapless::collection_type(Kind::Set, mapless::tuple_type([key, value])),
        before Index(map, key) if is_map(any::of(map)) => {
            matching(walk.go(map), key_of, walk.go(key), |pair| any::get_part(pair, 1), any::first)
        }
        before Member(key, map) if is_map(any::of(map)) => {
            matching(walk.go(map), key_of, walk.go(key), |pair| pair, any::exists)
        }
        before Assign(..) | Mutate(..) => rewritten(any::of(this)).map(|stmt| walk.go(inlined::of(stmt))),
    })
}

/// The invariant that a Map in the state kept by its type.
fn keys_differ(item: inlined::Item) -> Option<mapless::Item> {
    use mapless::*;
    let inlined::State(name, ty) = item.view() else { return None };
    let inlined::MapType(..) = ty.view() else { return None };
    let State(_, pairs) = without_maps(item).view() else { return None };
    let pair = fresh("pair");
    let keys = for_(pair, state_var(name, pairs), one(get_part(var(pair, element_type(pairs)), 0)));
    Some(invariant(Name::numbered(name.as_str(), 1), prefix(Keyword::Unique, collect(Kind::Bag, keys))))
}

fn key_of(pair: any::Expr) -> any::Expr {
    any::get_part(pair, 0)
}
