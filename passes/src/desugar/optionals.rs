//! Takes what makes and opens optionals. Leaves their flags and values. A search that finds nothing gives the default,
//! which is what an absent optional holds.
//!
//! ```text
//! min? xs   =>   { is present : exists xs, value : min xs }
//! e ?? d    =>   e.is present ? e.value : d
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::build::letting;
use passmill_ir::desugaring::definite;
use passmill_ir::desugaring::longhand;
use passmill_ir::{Keyword, has_value, optional, type_of, value_of};

use crate::desugar::build::copies::reusing;

pass! {
    /// Says each optional by its flag and its value.
    pub fn expand_optionals: longhand -> definite {
        TryPrefix(keyword, xs) => reusing(xs, |xs| optional(prefix(Keyword::Exists, xs), prefix(keyword, xs))),
        TryArgBest(end, name, xs, key) => reusing(xs, |xs| optional(prefix(Keyword::Exists, xs), arg_best(end, name, xs, key))),
        TryIndex(map, key) => reusing(map, |map| letting(fresh("key"), key, |key| optional(member(key, map), index(map, key)))),
        OrElse(found @ MakeRecord(_), otherwise) if type_of(found) != type_of(otherwise) => {
            if otherwise == zero(type_of(otherwise)) { value_of(found) } else { cond(has_value(found), value_of(found), otherwise) }
        }
        OrElse(found, otherwise) => letting(fresh("found"), found, |found| {
            cond(has_value(found), if type_of(found) == type_of(otherwise) { found } else { value_of(found) }, otherwise)
        }),
    }
}
