//! A value as the list of its parts that are not tuples or records.

use crate::any::generic::{get_field, get_part};
use crate::any::{self, FieldTypeView::*, TypeView::*};
use crate::build::{self, Operand};
use crate::type_of;

/// The parts of a tuple or record, and of those in it; any other value is its only part.
pub fn parts<E: Operand>(value: E) -> Vec<E> {
    direct_parts(value).map_or_else(|| vec![value], |direct| direct.into_iter().flat_map(parts).collect())
}

/// A value of the type that `like` has, made of the next few of `parts`.
pub fn assemble<E: Operand>(like: E, parts: &mut dyn Iterator<Item = E>) -> E {
    match direct_parts(like) {
        Some(direct) => build::assemble(like, direct.into_iter().map(|part| assemble(part, parts))),
        None => parts.next().expect("a part for each of the type's"),
    }
}

/// The fields of a tuple or record, as expressions. Any other value has none.
pub fn direct_parts<E: Operand>(value: E) -> Option<Vec<E>> {
    match type_of(any::of(value)).view() {
        TupleType(types) => Some((0..types.len() as u32).map(|at| get_part(value, at)).collect()),
        RecordType(fields) => Some(
            fields
                .iter()
                .map(any::FieldType::view)
                .map(|FieldType(name, _)| get_field(value, name))
                .collect(),
        ),
        _ => None,
    }
}
