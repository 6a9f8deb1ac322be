//! Takes records, tuples and enums that have no names, and leaves an `Alias` for each, before its first use
//! and after those of its parts. One that a client meets is named after its parts, and any other after what holds it.
//!
//! ```text
//! state edges : Bag<(Int, Int)>   =>   type EdgesRow = (Int, Int)  state edges : Bag<(Int, Int)>
//! ```

use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::{List, Pass, collect, exists, remembered_each};
use passmill_ir::low::{self, *};
use passmill_ir::{add_parts_first, type_of};

use crate::lower::type_names::aliases_by_job;

pub fn name_types() -> Pass<Item, Item> {
    Pass::whole_program("name-types", "Names each record, tuple and enum.", |program: List<Item>| {
        let (aliases, mut met, mut items) = (aliases_by_job(program), IndexSet::default(), Vec::new());
        for (item, types) in program.iter().zip(remembered_each(program, written_types)) {
            let known = met.len();
            types.iter().for_each(|&ty| add_parts_first(ty, has_named_part, &mut met));
            items.extend(
                met[known..].iter().filter_map(|&ty| Some(alias(aliases.name_of(ty)?, ty))).chain([item]),
            );
        }
        Ok(items)
    })
    .sharing()
}

fn written_types(item: Item) -> Vec<Type> {
    let types = collect!(item, low {
        stop Var(..) | StateVar(..) | FieldOf(..),
        MakeTuple(_) | MakeRecord(_) => type_of(this),
        stop RecordType(_) | TupleType(_) | EnumType(_) => this,
    });
    types.into_iter().dedup().collect()
}

fn has_named_part(ty: Type) -> bool {
    // The type of a call that gives nothing is the empty tuple, which no target sees.
    exists!(ty, low { RecordType(_) | TupleType(_) | EnumType(_) => true })
        && !matches!(ty.view(), TupleType(parts) if parts.is_empty())
}
