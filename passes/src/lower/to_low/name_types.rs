//! Takes records, tuples and enums that have no names, and leaves an `Alias` for each, before its first use
//! and after those of its parts.
//!
//! ```text
//! state edges : Bag<(Int, Int)>   =>   type IntIntPair = (Int, Int)  state edges : Bag<(Int, Int)>
//! ```

use passmill_framework::{collect, exists, pass};
use passmill_ir::low::{self, *};
use passmill_ir::{parts_first, type_of};

use crate::lower::type_names::aliases;

pass! {
    /// Names each record, tuple and enum.
    pub fn name_types: low, with aliases = aliases, sharing {
        before Item(_) => {
            let types = parts_first(written_types(this), has_named_part);
            types.filter_map(|ty| Some(alias(aliases.name_of(ty)?, ty))).chain([this])
        }
    }
}

fn written_types(item: Item) -> Vec<Type> {
    collect!(item, low {
        stop Var(..) | StateVar(..) | FieldOf(..),
        MakeTuple(_) | MakeRecord(_) => type_of(this),
        stop RecordType(_) | TupleType(_) | EnumType(_) => this,
    })
}

fn has_named_part(ty: Type) -> bool {
    // The type of a call that gives nothing is the empty tuple, which no target sees.
    exists!(ty, low { RecordType(_) | TupleType(_) | EnumType(_) => true })
        && !matches!(ty.view(), TupleType(parts) if parts.is_empty())
}
