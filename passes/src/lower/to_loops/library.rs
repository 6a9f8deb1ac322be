//! Takes the operations that need a whole collection at once, and leaves calls of functions that do them.
//!
//! ```text
//! sorted true (distinct xs)   =>   sortedIntBag(distinctIntBag(xs), true)
//! ```

use passmill_framework::{fresh, pass};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::hashing::{LONGEST_SCAN, for_unmatched, with_table};
use passmill_ir::lowering::appending;
use passmill_ir::lowering::streaming::{self, *};
use passmill_ir::{End, Kind, element_type, row_type, type_of};

use super::closure::closure;
use crate::lower::helpers::{DISTINCT, Helpers, SORTED, SORTED_BY_KEY, WITHOUT, helped};
use crate::lower::sorting::{merge_sort, merge_sort_by};
use crate::lower::type_names::aliases;

pass! {
    /// Sorts, subtracts and drops repeats by calls.
    pub fn call_library: appending -> streaming, with ref aliases = aliases, sharing, giving [Item] {
        Distinct(kind, rows) => helped(aliases, |helpers| without_repeats(kind, rows, helpers)),
        Without(xs, ys) => helped(aliases, |helpers| {
            let types @ [ty, _] = [type_of(xs), type_of(ys)];
            helpers.call((WITHOUT, &types), [("xs", xs), ("ys", ys)], ty, |[xs, ys]| {
                building(zero(ty), |result| for_unmatched(xs, ys, assign(result, zero(ty)), |x| insert(result, x)))
            })
        }),
        Sorted(ascending, xs) => helped(aliases, |helpers| {
            let ty = collection_type(Kind::List, element_type(type_of(xs)));
            helpers.call((SORTED, &[type_of(xs)]), [("xs", xs), ("ascending", ascending)], ty, |[xs, ascending]| {
                building(zero(ty), |result| block([visiting("x", xs, |x| insert(result, x)), merge_sort(result, ascending)]))
            })
        }),
        SortedRows(from, pairs) => helped(aliases, |helpers| {
            let (pairs, name) = (collect(Kind::List, pairs), fresh("pair"));
            let (ty, arguments) = (type_of(pairs), [("pairs", pairs), ("ascending", bool(from == End::Least))]);
            let sorted = helpers.call((SORTED_BY_KEY, &[ty]), arguments, ty, |[pairs, ascending]| {
                building(pairs, |result| merge_sort_by(result, ascending, |pair| get_part(pair, 0)))
            });
            collect(Kind::List, for_(name, sorted, one(get_part(var(name, element_type(ty)), 1))))
        }),
        Reach(name, starts, next) => closure(name, starts, next),
        LastByKey(pairs, ty) => helped(aliases, |helpers| {
            helpers.call(("last_pairs", &[type_of(pairs), ty]), [("pairs", pairs)], ty, |[pairs]| last_pairs(pairs, ty, helpers))
        }),
    }
}

fn without_repeats(kind: Kind, rows: Rows, helpers: &Helpers<Item>) -> Expr {
    let (xs, ty) = (stored(rows), collection_type(kind, row_type(rows)));
    helpers.call((DISTINCT, &[type_of(xs), ty]), [("xs", xs)], ty, |[xs]| drop_repeats(xs, ty))
}

/// From the back, a pair is the first with its key just when that key is the next of the distinct ones.
fn last_pairs(pairs: Expr, ty: Type, helpers: &Helpers<Item>) -> Stmt {
    let keys = for_("pair".into(), reversed(pairs), one(get_part(var("pair".into(), element_type(ty)), 0)));
    binding("keys", without_repeats(Kind::List, keys, helpers), |keys| {
        building(zero(ty), |result| {
            visiting("pair", reversed(pairs), |pair| {
                let next = length(result);
                let is_last =
                    next.op(Lt, length(keys)).op(And, get_part(pair, 0).op(Eq, element(keys, next)));
                provided(is_last, insert(result, pair))
            })
        })
    })
}

/// The rows as a collection: the very one that they run over, if they do no more.
fn stored(rows: Rows) -> Expr {
    let kind = match rows.view() {
        For(_, source, _) if let CollectionType(kind, _) = type_of(source).view() => kind,
        _ => Kind::List,
    };
    let same = collect(kind, rows);
    if let Collect(..) = same.view() { collect(Kind::List, rows) } else { same }
}

fn drop_repeats(xs: Expr, ty: Type) -> Stmt {
    // A small Set that a client passes seldom has repeats, and is then just copied.
    let unchanged = declaring("repeats", int(0), |repeats| {
        let compare = counting("i", int(1), length(xs), |i| {
            counting("j", int(0), i, |j| {
                provided(element(xs, i).op(Eq, element(xs, j)), increase(repeats, 1))
            })
        });
        block([compare, provided(repeats.op(Eq, int(0)), return_(Some(xs)))])
    });
    let shortcut = (type_of(xs) == ty).then(|| provided(length(xs).op(Le, int(LONGEST_SCAN)), unchanged));
    block(shortcut.into_iter().chain([hash_out_repeats(xs, ty)]))
}

fn hash_out_repeats(xs: Expr, ty: Type) -> Stmt {
    building(zero(ty), |result| {
        with_table(xs, length(xs), |table| {
            let keep_firsts = visiting("x", xs, |x| {
                table.with_slot(result, x, |slot| {
                    let held = element(table.slots, slot);
                    provided(held.op(Eq, int(0)), block([insert(result, x), assign(held, length(result))]))
                })
            });
            block([table.restart(assign(result, zero(ty))), keep_firsts])
        })
    })
}
