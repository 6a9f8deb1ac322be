//! Takes dicts whose keys a target would compare or hash wrongly, and leaves dicts of their canonical forms, which are
//! alike just when the keys are equal. A Bag or Set becomes a sorted List, a Float its bits, and an optional
//! a pair. Where the target's map takes no records, the whole then becomes a String.
//!
//! ```text
//! get(numbers, tags, -1)        =>   get(numbers, sort(tags), -1)
//! get(numbers, (x, tags), -1)   =>   get(numbers, (hashFloat(x), sort(tags)), -1)
//! ```

use passmill_framework::pass;
use passmill_ir::build::*;
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::{ArrayOp, Capabilities, DictKeys, Kind, is_canonical, type_of};

use crate::lower::helpers::{Helpers, helped};
use crate::lower::scalar_codes::{canonical_bits, position};
use crate::lower::sorting::merge_sort;
use crate::lower::type_names::aliases;

pass! {
    /// Gives keys a form in which the target's own hash map is blind to the order of a Bag or Set.
    pub fn wrap_keys(target: Capabilities): tableless, with ref aliases = aliases, sharing, giving [Item] {
        let wraps = |key: Type| target.dict_keys(key) == DictKeys::Wrapped;
        let wrapped = |key: Expr, helpers: &Helpers<Item>| Wrapper { target, helpers }.wrapped(key);
        DictType(key, value) if wraps(key) => dict_type(wrapped_type(key, target), value),
        DictGet(dict, key, otherwise) if wraps(type_of(key)) => {
            helped(aliases, |helpers| dict_get(dict, wrapped(key, helpers), otherwise))
        }
        DictSet(dict, key, value) if wraps(type_of(key)) => helped(aliases, |helpers| dict_set(dict, wrapped(key, helpers), value)),
        DictDelete(dict, key) if wraps(type_of(key)) => helped(aliases, |helpers| dict_delete(dict, wrapped(key, helpers))),
    }
}

fn wrapped_type(key: Type, target: Capabilities) -> Type {
    let canonical = canonical_type(key);
    if target.dict_keys(canonical) == DictKeys::Native { canonical } else { string_type() }
}

fn canonical_type(ty: Type) -> Type {
    match ty.view() {
        _ if is_canonical(ty) => ty,
        FloatType => int_type(),
        DoubleType => long_type(),
        CollectionType(_, element) if is_case(element) => collection_type(Kind::List, int_type()),
        CollectionType(_, element) => collection_type(Kind::List, canonical_type(element)),
        _ => tuple_type(parts(zero(ty)).into_iter().flatten().map(type_of).map(canonical_type)),
    }
}

/// These are sorted as their positions.
fn is_case(ty: Type) -> bool {
    matches!(ty.view(), BoolType | EnumType(_))
}

#[derive(Clone, Copy)]
struct Wrapper<'a> {
    target: Capabilities,
    helpers: &'a Helpers<'a, Item>,
}

impl Wrapper<'_> {
    fn wrapped(self, key: Expr) -> Expr {
        let (canonical, ty) = (self.canonical(key), wrapped_type(type_of(key), self.target));
        if type_of(canonical) == ty { canonical } else { convert(canonical, ty) }
    }

    fn canonical(self, value: Expr) -> Expr {
        let ty = type_of(value);
        let by_parts =
            |value| make_tuple(parts(value).into_iter().flatten().map(|part| self.canonical(part)));
        let body = |[value]: [Expr; 1]| match ty.view() {
            CollectionType(kind, _) => self.canonical_elements(kind, value),
            _ => return_(Some(by_parts(value))),
        };
        match ty.view() {
            _ if is_canonical(ty) => value,
            FloatType | DoubleType => canonical_bits(value, self.helpers),
            CollectionType(_, element) if self.target.is_native_order(element) => {
                on_array(ArrayOp::Sort, [value])
            }
            RecordType(_) | TupleType(_) if is_literal(value) || value.is_cheap() => by_parts(value),
            _ => self.helpers.call(("canonical", &[ty]), [("value", value)], canonical_type(ty), body),
        }
    }

    fn canonical_elements(self, kind: Kind, xs: Expr) -> Stmt {
        let ty = canonical_type(type_of(xs));
        building(zero(ty), |result| {
            let fill = visiting("x", xs, |x| {
                insert(result, if is_case(type_of(x)) { position(x) } else { self.canonical(x) })
            });
            let sort = match kind {
                Kind::List => block([]),
                _ if self.target.is_native_order(passmill_ir::element_type(ty)) => {
                    assign(result, on_array(ArrayOp::Sort, [result]))
                }
                _ => merge_sort(result, bool(true)),
            };
            block([fill, sort])
        })
    }
}
