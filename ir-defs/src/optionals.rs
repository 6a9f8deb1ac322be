//! An optional is a record of a flag and a value, which is the default while the flag is false. So it compares, hashes
//! and is stored as any record is, with `none` first. A handle is its own optional, as null stands for `none`.

use passmill_framework::{Branch, Name, convert};

use crate::any::forms::TypeShape;
use crate::any::*;
use crate::build::Operand;
use crate::{BinOp, type_of};

/// No name of a spec has a space.
const FLAG: &str = "is present";
const VALUE: &str = "value";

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

/// The value if the test holds, and else `none`. The value must then be the default.
pub fn optional<E: Operand>(test: E, value: E) -> E {
    if has_none(type_of(of(value))) { value } else { flagged(test, value) }
}

/// A value, of a type that has no `none`, as an optional.
pub fn present<E: Operand>(value: E) -> E {
    flagged(convert(bool(true)), value)
}

fn flagged<E: Operand>(flag: E, value: E) -> E {
    convert(make_record([field_value(FLAG.into(), of(flag)), field_value(VALUE.into(), of(value))]))
}

/// Whether an optional has a value.
pub fn has_value<E: Operand>(optional: E) -> E {
    let (optional, ty) = (of(optional), type_of(of(optional)));
    convert(match held_type(ty) {
        Some(_) => get_field(optional, FLAG.into()),
        None => binary(BinOp::Ne, optional, zero(ty)),
    })
}

/// An optional's value, or else the default.
pub fn value_of<E: Operand>(optional: E) -> E {
    match held_type(type_of(of(optional))) {
        Some(_) => convert(get_field(of(optional), VALUE.into())),
        None => optional,
    }
}

/// Of an optional record, or a target's own optional: whether it has a value, and the value, to be read only if so.
pub fn opened<E: Operand>(optional: E) -> Option<(E, E)> {
    match type_of(of(optional)).view() {
        OptionType(_) => Some((convert(is_present(of(optional))), convert(contents(of(optional))))),
        _ => held_type(type_of(of(optional))).map(|_| (has_value(optional), value_of(optional))),
    }
}

/// Such an optional, with another value of the same type if it has one.
pub fn map_optional<E: Operand>(optional: E, change: impl FnOnce(E) -> E) -> Option<E> {
    let ((test, value), ty) = (opened(optional)?, type_of(of(optional)));
    let wrap = if let OptionType(_) = ty.view() { filled } else { present };
    Some(convert(cond(of(test), wrap(of(change(value))), zero(ty))))
}
