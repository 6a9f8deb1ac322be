//! A Set from outside may have repeats, and a Map a key in several pairs.

use passmill_framework::{exists, fresh};
use passmill_ir::desugaring::inlined::{self, *};
use passmill_ir::{Kind, element_type};

pub fn can_repeat(ty: Type) -> bool {
    exists!(ty, inlined { CollectionType(Kind::Set, _) | MapType(..) => true })
}

/// The value, with each element of a Set once, and the last pair for each key of a Map.
pub fn without_repeats(value: Expr, ty: Type) -> Expr {
    let rows = || {
        let (name, element) = (fresh("x"), element_type(ty));
        for_(name, value, one(without_repeats(var(name, element), element)))
    };
    match ty.view() {
        _ if !can_repeat(ty) => value,
        CollectionType(Kind::Set, _) => distinct(Kind::Set, rows()),
        CollectionType(kind, _) => collect(kind, rows()),
        MapType(..) if can_repeat(element_type(ty)) => last_by_key(collect(Kind::List, rows()), ty),
        MapType(..) => last_by_key(value, ty),
        TupleType(parts) => {
            make_tuple((0..).zip(parts).map(|(at, ty)| without_repeats(get_part(value, at), ty)))
        }
        RecordType(fields) => make_record(
            (fields.iter().map(FieldType::view))
                .map(|FieldType(name, ty)| field_value(name, without_repeats(get_field(value, name), ty))),
        ),
        _ => value,
    }
}
