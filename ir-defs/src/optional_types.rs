//! An optional is a record of a flag and a value, which is the default while the flag is false. So it compares, hashes
//! and is stored as any record is, with `none` first. A handle is its own optional, as null stands for `none`.

use passmill_framework::{Branch, Name, convert};

use crate::any::forms::TypeShape;
use crate::any::*;

/// No name of a spec has a space.
pub(crate) const FLAG: &str = "is present";
pub(crate) const VALUE: &str = "value";

/// What an optional record holds, if the type is one.
pub fn held_type<T: Branch<Shape = TypeShape>>(ty: T) -> Option<T> {
    let RecordType(fields) = of(ty).view() else { return None };
    let (FieldType(flag, _), FieldType(_, held)) = (fields.get(0)?.view(), fields.get(1)?.view());
    is_optional_flag(flag).then(|| convert(held))
}

/// Whether a field says if an optional has a value.
pub fn is_optional_flag(field: Name) -> bool {
    field.as_str() == FLAG
}

/// Whether a type has `none`.
pub fn has_none(ty: impl Branch<Shape = TypeShape>) -> bool {
    held_type(ty).is_some() || matches!(of(ty).view(), HandleType(_))
}

/// The type with `none`, which it may have already.
pub fn optional_type<T: Branch<Shape = TypeShape>>(held: T) -> T {
    match has_none(held) {
        true => held,
        false => {
            convert(record_type([field_type(FLAG.into(), bool_type()), field_type(VALUE.into(), of(held))]))
        }
    }
}
