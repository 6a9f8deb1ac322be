//! Takes `group`. Leaves the distinct keys, each with the rows that have it, both of which the planner can index.
//!
//! ```text
//! group {x -> x.k} xs   =>   [(k, [x | x <- xs, x.k == k]) | k <- distinct [x.k | x <- xs]]
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::desugaring::ascending;
use passmill_ir::desugaring::ungrouped;
use passmill_ir::{BinOp, Kind, element_type, type_of};

use crate::desugar::build::copies::reusing;

pass! {
    /// Says `group` by `distinct` and a filter.
    pub fn expand_groups: ascending -> ungrouped {
        GroupBy(name, xs, key) => reusing(xs, |xs| {
            let (own, element) = (fresh("key"), var(name, element_type(type_of(xs))));
            let has_it = when(binary(BinOp::Eq, key, var(own, type_of(key))), one(element));
            let pair = make_tuple([var(own, type_of(key)), collect(Kind::Bag, for_(name, xs, has_it))]);
            let pairs = for_(own, distinct(Kind::Set, for_(name, xs, one(key))), one(pair));
            coerce(collect(Kind::Set, pairs), map_type(type_of(key), collection_type(Kind::Bag, type_of(element))))
        }),
    }
}
