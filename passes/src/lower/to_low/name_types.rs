//! Takes records, tuples and enums that have no names, and leaves an `Alias` for each, before its first use
//! and after those of its parts. One that a client meets is named after its parts, and any other after what holds it.
//!
//! ```text
//! state edges : Bag<(Int, Int)>   =>   type EdgesRow = (Int, Int)  state edges : Bag<(Int, Int)>
//! ```

use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::{List, Outlined, Pass, collect, exists, summarized};
use passmill_ir::build::declaration;
use passmill_ir::low::{self, *};
use passmill_ir::{add_parts_first, type_of};

use crate::lower::type_names::aliases_by_job;

pub fn name_types() -> Pass<Item, Item> {
    Pass::whole_program("name-types", "Names each record, tuple and enum.", |program: List<Item>| {
        let aliases = summarized(program, |item| (declaration(item), written_types(item)), new_aliases);
        let items =
            program.iter().zip(&*aliases).flat_map(|(item, before)| before.iter().copied().chain([item]));
        Ok(items.collect_vec())
    })
    .sharing()
}

/// Those that go before each item.
fn new_aliases(items: &[Outlined<Item, (Item, Vec<Type>)>]) -> Vec<Vec<Item>> {
    let (aliases, mut met) = (aliases_by_job(items.iter().map(|item| item.0).collect()), IndexSet::default());
    let before = |item: &Outlined<_, (_, Vec<Type>)>| {
        let known = met.len();
        item.1.iter().for_each(|&ty| add_parts_first(ty, has_named_part, &mut met));
        met[known..].iter().filter_map(|&ty| Some(alias(aliases.name_of(ty)?, ty))).collect()
    };
    items.iter().map(before).collect()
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
