//! What `passmill_ir` says of optionals, for types and expressions that may still hold `Unknown` or `Wrong`.

use passmill_framework::Name;
use passmill_ir::inferring::*;
use passmill_ir::{BinOp, is_optional_flag};

use super::unify::fields;

/// The names of an optional's flag and value.
fn field_names() -> [Name; 2] {
    let RecordType(both) = passmill_ir::optional_type(int_type()).view() else {
        unreachable!("it is a record")
    };
    let mut names = fields(both).map(|(name, _)| name);
    [(); 2].map(|()| names.next().expect("it has two fields"))
}

pub fn held_type(ty: Type) -> Option<Type> {
    let RecordType(both) = ty.view() else { return None };
    let mut both = fields(both);
    both.next().filter(|(flag, _)| is_optional_flag(*flag)).and(both.next()).map(|(_, held)| held)
}

pub fn has_none(ty: Type) -> bool {
    held_type(ty).is_some() || matches!(ty.view(), HandleType(_))
}

pub fn optional_type(held: Type) -> Type {
    let [flag, value] = field_names();
    if has_none(held) { held } else { record_type([field_type(flag, bool_type()), field_type(value, held)]) }
}

/// A value, of a type that has no `none`, as an optional.
pub fn present(held: Expr) -> Expr {
    let [flag, value] = field_names();
    make_record([field_value(flag, bool(true)), field_value(value, held)])
}

/// Whether an optional of this type has a value, and that value.
pub fn opened(optional: Expr, ty: Type) -> (Expr, Expr) {
    match ty.view() {
        HandleType(_) => (binary(BinOp::Ne, optional, zero(ty)), optional),
        _ => field_names().map(|name| get_field(optional, name)).into(),
    }
}
