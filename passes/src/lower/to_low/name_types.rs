//! Takes records, tuples and enums that have no names, and leaves an `Alias` for each, before its first use
//! and after those of its parts.
//!
//! ```text
//! state edges : Bag<(Int, Int)>   =>   type IntIntPair = (Int, Int)  state edges : Bag<(Int, Int)>
//! ```

use passmill_framework::{List, Pass, collect, exists};
use passmill_ir::any::{self, *};
use passmill_ir::{low, parts_first, type_of};

use crate::lower::build::narrow;
use crate::lower::type_names::{alias_of, aliases, name_for, needs_name};

pub fn name_types() -> Pass<low::Item, low::Item> {
    let run = |item: low::Item, aliases: List<low::Item>| {
        let written = collect!(of(item), any {
            stop Var(..) | StateVar(..),
            MakeTuple(_) | MakeRecord(_) => type_of(this),
            stop RecordType(_) | TupleType(_) | EnumType(_) => this,
        });
        let aliases = of(aliases);
        let named =
            |ty| narrow(alias(alias_of(ty, aliases).unwrap_or_else(|| name_for("", &[ty], aliases)), ty));
        let types = parts_first(written, has_named_part).filter(|&ty| needs_name(ty));
        Ok(types.map(named).chain([item]).collect::<Vec<_>>())
    };
    Pass::with_context("name-types", "Names each record, tuple and enum.", aliases, run).sharing()
}

fn has_named_part(ty: Type) -> bool {
    // The type of a call that gives nothing is the empty tuple, which no target sees.
    exists!(ty, any { RecordType(_) | TupleType(_) | EnumType(_) => true })
        && !matches!(ty.view(), TupleType(parts) if parts.is_empty())
}
