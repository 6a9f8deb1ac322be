//! Takes the functions that `call-library` wrote for any target, and leaves ones that hand the work to an interpreter's
//! own sort and hash map, where those suit the elements.
//!
//! ```text
//! fn sorted(xs, ascending) { ..merge sort.. }   =>   fn sorted(xs, ascending) { let result = sort(xs); .. }
//! fn distinct(xs) { ..open addressing.. }       =>   fn distinct(xs) { var seen = {}; for x in xs { .. } }
//! ```

use passmill_framework::{exists, pass};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::{
    Access, ArrayOp, BitOp, Capabilities, DictKeys, Kind, can_rank, element_type, is_optional_flag, type_of,
};

use crate::lower::helpers::{DISTINCT, Helpers, SORTED, SORTED_BY_KEY, WITHOUT, with_helpers};
use crate::lower::scalar_codes::{canonical_bits, position};
use crate::lower::type_names::aliases;

pass! {
    /// Sorts, subtracts and drops repeats by the target's library.
    pub fn use_library(target: Capabilities): tableless, with ref aliases = aliases, sharing, optional {
        before Function { name, access: Access::Private, params, output: Returns(ty), body, .. } if let CollectionType(_, item) = ty.view() => {
            let given = Vec::from_iter(params.iter().map(Param::view).map(|Param(name, ty)| var(name, ty)));
            let is = |verb, types: &[Type]| name == aliases.name_for(verb, types);
            let is_key = target.dict_keys(item) != DictKeys::Refused;
            let ranks = |key: fn(Expr) -> Expr| target.native_tuples && has_code(type_of(key(var(name, item))));
            let (whole, first) = (|item| item, |pair| get_part(pair, 0));
            with_helpers(this, aliases, |helpers| match given[..] {
                [xs] if is_key && is(DISTINCT, &[type_of(xs), ty]) => distinct(xs, ty),
                [xs, ys] if is_key && is(WITHOUT, &[ty, type_of(ys)]) => without(xs, ys),
                [xs, ascending] if is(SORTED, &[type_of(xs)]) && target.is_native_order(item) => sorted(xs, ascending),
                [xs, ascending] if is(SORTED, &[type_of(xs)]) && ranks(whole) => sorted_by(xs, ascending, whole, helpers),
                [xs, ascending] if is(SORTED_BY_KEY, &[ty]) && ranks(first) => sorted_by(xs, ascending, first, helpers),
                _ => body,
            }).collect::<Vec<_>>()
        }
        before Function { .. } => this,
    }
}

fn with_counts(xs: Expr, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
    declaring("counts", zero(dict_type(element_type(type_of(xs)), int_type())), body)
}

fn distinct(xs: Expr, ty: Type) -> Stmt {
    with_counts(xs, |counts| {
        building(zero(ty), |result| {
            visiting("x", xs, |x| {
                block([
                    dict_set(counts, x, int(1)),
                    provided(length(counts).op(Gt, length(result)), insert(result, x)),
                ])
            })
        })
    })
}

/// Each of `ys` cancels the first of `xs` that is like it.
fn without(xs: Expr, ys: Expr) -> Stmt {
    with_counts(xs, |counts| {
        let count = |x| dict_get(counts, x, int(0));
        let tally = visiting("y", ys, |y| dict_set(counts, y, unwrapped(Add, count(y), int(1))));
        let keep_rest = building(zero(type_of(xs)), |result| {
            visiting("x", xs, |x| {
                binding("left", count(x), |left| {
                    if_(
                        left.op(Eq, int(0)),
                        insert(result, x),
                        dict_set(counts, x, unwrapped(Sub, left, int(1))),
                    )
                })
            })
        });
        block([tally, keep_rest])
    })
}

fn sorted(xs: Expr, ascending: Expr) -> Stmt {
    binding("ordered", on_array(ArrayOp::Sort, [xs]), |ordered| {
        let reversed = building(zero(type_of(ordered)), |result| {
            counting("i", int(0), length(ordered), |i| {
                insert(result, element(ordered, from_back(ordered, i)))
            })
        });
        block([provided(ascending, return_(Some(ordered))), reversed])
    })
}

/// Sorts each key's code with a rank that breaks ties. It is stable either way: a descending sort ranks from the
/// back, and is read from the back.
fn sorted_by(xs: Expr, ascending: Expr, key: fn(Expr) -> Expr, helpers: &Helpers<Item>) -> Stmt {
    let place = |i| cond(ascending, i, from_back(xs, i));
    let each = |body: &dyn Fn(Expr) -> Stmt| counting("i", int(0), length(xs), body);
    let with_rank = |i| make_tuple([code(key(element(xs, i)), helpers), place(i)]);
    let list_of = |item| zero(collection_type(Kind::List, type_of(item)));
    declaring("ranked", list_of(with_rank(int(0))), |ranked| {
        block([
            each(&|i| insert(ranked, with_rank(i))),
            assign(ranked, on_array(ArrayOp::Sort, [ranked])),
            building(list_of(element(xs, int(0))), |result| {
                each(&|i| {
                    binding("rank", get_part(element(ranked, place(i)), 1), |rank| {
                        insert(result, element(xs, place(rank)))
                    })
                })
            }),
        ])
    })
}

fn has_code(ty: Type) -> bool {
    can_rank(ty) && !exists!(ty, tableless { FieldType(name, _) => is_optional_flag(name) })
}

/// A value that the library orders as a spec does the key.
fn code(key: Expr, helpers: &Helpers<Item>) -> Expr {
    match type_of(key).view() {
        _ if let Some(parts) = parts(key) => make_tuple(parts.into_iter().map(|part| code(part, helpers))),
        BoolType | EnumType(_) => position(key),
        FloatType | DoubleType => {
            let all = canonical_bits(key, helpers);
            let (ty, unsigned) =
                (type_of(all), if type_of(all) == int_type() { int(i32::MAX) } else { long(i64::MAX) });
            // The further a negative number is from zero, the greater its other bits are.
            helpers.call(("signed", &[ty]), [("bits", all)], ty, |[all]| {
                return_(Some(cond(all.op(Lt, zero(ty)), bits(BitOp::Xor, all, unsigned), all)))
            })
        }
        _ => key,
    }
}

fn from_back(all: Expr, at: Expr) -> Expr {
    unwrapped(Sub, unwrapped(Sub, length(all), int(1)), at)
}
