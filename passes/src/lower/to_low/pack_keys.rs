//! Takes dicts whose keys an adversary could choose to collide, since the target hashes a number as itself. Leaves
//! dicts of the bytes of those numbers, which it hashes with a secret.
//!
//! ```text
//! get(numbers, (x, y), -1)      =>   get(numbers, packed((x, y)), -1)
//! get(numbers, (x, name), -1)   =>   get(numbers, (packed(x), name), -1)
//! ```

use passmill_framework::{exists, pass};
use passmill_ir::build::*;
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::{is_packable, packed_type, part_types, type_of};

use crate::lower::helpers::{Helpers, helped};
use crate::lower::type_names::aliases;

/// Keys of Bools and enums with no more values than this stay as they are, since so few cannot make a probe long.
const HARMLESS: usize = 64;

pass! {
    /// Gives keys of numbers a form whose hash no client can foresee.
    pub fn pack_keys: tableless, with ref aliases = aliases, sharing, giving [Item] {
        let is_exposed = |key: Expr| can_be_chosen(type_of(key));
        DictType(key, value) if can_be_chosen(key) => dict_type(packed_form(key), value),
        DictGet(dict, key, otherwise) if is_exposed(key) => helped(aliases, |helpers| dict_get(dict, packed(key, helpers), otherwise)),
        OnDict(op, [dict, key]) if is_exposed(key) => helped(aliases, |helpers| on_dict(op, [dict, packed(key, helpers)])),
        DictSet(dict, key, value) if is_exposed(key) => helped(aliases, |helpers| dict_set(dict, packed(key, helpers), value)),
        DictDelete(dict, key) if is_exposed(key) => helped(aliases, |helpers| dict_delete(dict, packed(key, helpers))),
    }
}

fn can_be_chosen(key: Type) -> bool {
    foreseeable_values(key) > HARMLESS
}

/// How many values the parts have whose hashes are known beforehand. Those of Strings and handles are not.
fn foreseeable_values(ty: Type) -> usize {
    match ty.view() {
        IntType | LongType => usize::MAX,
        BoolType => 2,
        EnumType(cases) => cases.len(),
        CollectionType(_, element) if has_numbers(element) => usize::MAX,
        _ => part_types(ty).into_iter().map(foreseeable_values).fold(1, usize::saturating_mul),
    }
}

fn has_numbers(ty: Type) -> bool {
    exists!(ty, tableless { IntType | LongType | BoolType | EnumType(_) => true })
}

fn packed_form(ty: Type) -> Type {
    match ty.view() {
        _ if !has_numbers(ty) => ty,
        _ if is_packable(ty) => packed_type(),
        CollectionType(kind, element) => collection_type(kind, packed_form(element)),
        _ => tuple_type(part_types(ty).into_iter().map(packed_form)),
    }
}

fn packed(value: Expr, helpers: &Helpers<Item>) -> Expr {
    let ty = type_of(value);
    let by_parts = |value| make_tuple(parts(value).into_iter().flatten().map(|part| packed(part, helpers)));
    match ty.view() {
        _ if !has_numbers(ty) => value,
        _ if is_packable(ty) => convert(value, packed_type()),
        RecordType(_) | TupleType(_) if is_literal(value) || value.is_cheap() => by_parts(value),
        _ => {
            helpers.call(("packed", &[ty]), [("value", value)], packed_form(ty), |[value]| match ty.view() {
                CollectionType(..) => building(zero(packed_form(ty)), |result| {
                    visiting("x", value, |x| insert(result, packed(x, helpers)))
                }),
                _ => return_(Some(by_parts(value))),
            })
        }
    }
}
