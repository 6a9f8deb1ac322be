//! Takes Maps. Leaves Sets of pairs whose keys differ.
//!
//! ```text
//! m[k]
//! First(For(x, m, When(x.0 == k, One(x.1))))
//! ```

mod writes;

use passmill_framework::{Name, fresh, pass};
use passmill_ir::desugaring::inlined;
use passmill_ir::desugaring::mapless::{self, *};
use passmill_ir::is_map;
use passmill_ir::{Keyword, Kind, any, element_type};

use crate::desugar::build::rows::matching;
use writes::rewritten;

pass! {
    /// Represents a Map as the Set of its pairs.
    pub fn maps_to_sets: inlined -> mapless {
        MapType(key, value) => collection_type(Kind::Set, tuple_type([key, value])),
        before State(name, map @ MapType(..)) => [state(name, walk.go(map)), keys_differ(name, walk.go(map))],
        before Index(map, key) if is_map(map) => {
            matching(walk.go(map), key_of, walk.go(key), |pair| any::get_part(pair, 1), any::first)
        }
        before Member(key, map) if is_map(map) => matching(walk.go(map), key_of, walk.go(key), |pair| pair, any::exists),
        before Assign(..) | Mutate(..) => rewritten(this).map(|stmt| walk.go(stmt)),
    }
}

/// The invariant that a Map in the state kept by its type.
fn keys_differ(name: Name, pairs: Type) -> Item {
    let pair = fresh("pair");
    let keys = for_(pair, state_var(name, pairs), one(get_part(var(pair, element_type(pairs)), 0)));
    invariant(Name::numbered(name.as_str(), 1), prefix(Keyword::Unique, collect(Kind::Bag, keys)))
}

fn key_of(pair: any::Expr) -> any::Expr {
    any::get_part(pair, 0)
}
