//! The fields of records and tuples, in any typed language.

use passmill_framework::{Branch, Name, convert as narrow};

use crate::any::*;
use crate::type_of;

/// What a `MakeTuple` or a `MakeRecord` is given, in order.
pub fn given_parts<E: Branch<Shape = forms::ExprShape>>(value: E) -> Option<Vec<E>> {
    let own = narrow::<E, Expr>;
    match of(value).view() {
        MakeTuple(parts) => Some(parts.iter().map(own).collect()),
        MakeRecord(fields) => {
            Some(fields.iter().map(FieldValue::view).map(|FieldValue(_, value)| own(value)).collect())
        }
        _ => None,
    }
}

/// Where a field is among those of a value, if that is a record which has it.
pub fn field_position(record: impl Branch<Shape = forms::ExprShape>, name: Name) -> Option<usize> {
    let RecordType(fields) = type_of(of(record)).view() else { return None };
    fields.iter().map(FieldType::view).position(|FieldType(field, _)| field == name)
}

/// The types of a tuple's parts or of a record's fields. Any other type has none.
pub fn part_types<T: Branch<Shape = forms::TypeShape>>(ty: T) -> Vec<T> {
    match of(ty).view() {
        TupleType(parts) => parts.iter().map(narrow).collect(),
        RecordType(fields) => fields.iter().map(FieldType::view).map(|FieldType(_, ty)| narrow(ty)).collect(),
        _ => Vec::new(),
    }
}
