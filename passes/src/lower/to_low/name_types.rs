//! Takes records, tuples and enums that have no names, and leaves an `Alias` for each, before its first use
//! and after those of its parts.
//!
//! ```text
//! state edges : Bag<(Int, Int)>   =>   type IntIntPair = (Int, Int)  state edges : Bag<(Int, Int)>
//! ```

use indexmap::IndexSet;
use passmill_framework::{Branch, List, Pass, collect};
use passmill_ir::any::{self, *};
use passmill_ir::{low, type_of};
use rustc_hash::FxBuildHasher;

use crate::lower::build::narrow;
use crate::lower::type_names::{alias_of, aliases, name_for, needs_name};

pub fn name_types() -> Pass<low::Item, low::Item> {
    let run = |item: low::Item, aliases: List<low::Item>| {
        let (mut types, aliases) = (IndexSet::default(), of(aliases));
        note_types(of(item), &mut types);
        let named =
            |ty| narrow(alias(alias_of(ty, aliases).unwrap_or_else(|| name_for("", &[ty], aliases)), ty));
        Ok(types.into_iter().filter(|&ty| needs_name(ty)).map(named).chain([item]).collect::<Vec<_>>())
    };
    Pass::with_context("name-types", "Names each record, tuple and enum.", aliases, run).sharing()
}

fn note_types(code: impl Branch<Lang = Lang>, types: &mut IndexSet<Type, FxBuildHasher>) {
    let found = collect!(code, any {
        stop Var(..) | StateVar(..),
        MakeTuple(_) | MakeRecord(_) => type_of(this),
        stop Type(ty) => ty,
    });
    found.into_iter().for_each(|ty| note_type(ty, types));
}

fn has_named_part(ty: Type) -> bool {
    passmill_framework::exists!(ty, any { RecordType(_) | TupleType(_) | EnumType(_) => true })
}

fn note_type(ty: Type, types: &mut IndexSet<Type, FxBuildHasher>) {
    // The type of a call that gives nothing is the empty tuple, which no target sees.
    if has_named_part(ty)
        && !types.contains(&ty)
        && !matches!(ty.view(), TupleType(parts) if parts.is_empty())
    {
        collect!(ty, any { stop Type(part) if part != ty => part })
            .into_iter()
            .for_each(|part| note_type(part, types));
        types.insert(ty);
    }
}
