//! Has a search give only the field that is read, so that the rest of its row is not copied.
//!
//! `first(for x in xs yield x).n` becomes `first(for x in xs yield x.n)`.

use passmill_framework::pass;
use passmill_ir::indexed::{self, *};

pass! {
    /// Has a search give only the field that is read.
    pub fn narrow_searches: indexed, optional {
        GetField(First(For(name, source, One(row))), field) => first(for_(name, source, one(get_field(row, field)))),
        GetPart(First(For(name, source, One(row))), at) => first(for_(name, source, one(get_part(row, at)))),
    }
}
