//! Makes and opens optional values.

use passmill_framework::convert;

use crate::any::*;
use crate::build::Operand;
use crate::optional_types::{FLAG, VALUE, has_none, held_type};
use crate::{BinOp, type_of};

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
