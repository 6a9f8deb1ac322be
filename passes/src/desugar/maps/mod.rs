//! Takes Maps. Leaves Sets of pairs whose keys differ.
//!
//! ```text
//! m[k]
//! First(For(x, m, When(x.0 == k, One(x.1))))
//! ```

mod writes;

use passmill_framework::pass;
use passmill_ir::Kind;
use passmill_ir::desugaring::inlined;
use passmill_ir::desugaring::mapless::{self, *};

use crate::desugar::build::rows::matching;
use writes::rewritten;

pass! {
    /// Represents a Map as the Set of its pairs.
    pub fn maps_to_sets: inlined -> mapless {
        MapType(key, value) => collection_type(Kind::Set, tuple_type([key, value])),
        before State(name, map @ MapType(..)) => [state(name, walk.go(map)), is_map(name, walk.go(map))],
        before Index(map, key) if passmill_ir::is_map(map) => {
            matching(walk.go(map), key_of, walk.go(key), |pair| get_part(pair, 1), first)
        }
        before Member(key, map) if passmill_ir::is_map(map) => matching(walk.go(map), key_of, walk.go(key), |pair| pair, exists),
        before Assign(..) | Mutate(..) => rewritten(this).map(|stmt| walk.go(stmt)),
    }
}

fn key_of(pair: Expr) -> Expr {
    get_part(pair, 0)
}
