//! A value as the list of its parts that are not tuples or records.

use crate::build::{self, Operand, direct_parts};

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
