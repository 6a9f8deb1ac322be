//! A value as the list of its parts that are not tuples or records.

use passmill_framework::{Branch, convert as narrow};

use crate::any::*;
use crate::{given_parts, type_of};

/// The parts of a tuple or record, and of those in it; any other value is its only part.
pub fn parts<E: Branch<Shape = forms::ExprShape>>(value: E) -> Vec<E> {
    direct_parts(value).map_or_else(|| vec![value], |direct| direct.into_iter().flat_map(parts).collect())
}

/// A value of the type that `like` has, made of the next few of `parts`.
pub fn assemble<E: Branch<Shape = forms::ExprShape>>(like: E, parts: &mut impl Iterator<Item = E>) -> E {
    narrow(join(type_of(of(like)), &mut parts.map(of)))
}

/// The fields of a tuple or record, as expressions. Any other value has none.
pub fn direct_parts<E: Branch<Shape = forms::ExprShape>>(value: E) -> Option<Vec<E>> {
    if let Some(given) = given_parts(value) {
        return Some(given);
    }
    let (value, own) = (of(value), narrow::<E, Expr>);
    match type_of(value).view() {
        TupleType(types) => Some((0..types.len() as u32).map(|at| own(get_part(value, at))).collect()),
        RecordType(fields) => {
            let fields = fields.iter().map(FieldType::view);
            Some(fields.map(|FieldType(name, _)| own(get_field(value, name))).collect())
        }
        _ => None,
    }
}

fn join(ty: Type, parts: &mut dyn Iterator<Item = Expr>) -> Expr {
    match ty.view() {
        TupleType(types) => make_tuple(types.iter().map(|ty| join(ty, parts))),
        RecordType(fields) => make_record(
            fields.iter().map(FieldType::view).map(|FieldType(name, ty)| field_value(name, join(ty, parts))),
        ),
        _ => parts.next().expect("a part for each of the type's"),
    }
}
