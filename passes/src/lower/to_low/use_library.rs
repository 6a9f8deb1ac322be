//! Takes the functions that `call-library` wrote for any target, and leaves ones that hand the work to an interpreter's
//! own sort and hash map, where those suit the elements.
//!
//! ```text
//! fn sorted(xs, ascending) { ..merge sort.. }   =>   fn sorted(xs, ascending) { let result = sort(xs); .. }
//! fn distinct(xs) { ..open addressing.. }       =>   fn distinct(xs) { var seen = {}; for x in xs { .. } }
//! ```

use passmill_framework::pass;
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::{Access, ArrayOp, Capabilities, DictKeys, Kind, element_type, type_of};

use crate::lower::type_names::aliases;

pass! {
    /// Sorts, subtracts and drops repeats by the target's library.
    pub fn use_library(target: Capabilities): tableless, with aliases = aliases, optional {
        before Function { name, access: Access::Private, params, output: Returns(ty), .. } if let CollectionType(_, item) = ty.view() => {
            let given = Vec::from_iter(params.iter().map(Param::view).map(|Param(name, ty)| var(name, ty)));
            let is = |verb, types: &[Type]| name == aliases.name_for(verb, types);
            let is_key = target.dict_keys(item) != DictKeys::Refused;
            match given[..] {
                [xs] if is_key && is("distinct", &[type_of(xs), ty]) => with_body(this, distinct(xs, ty)),
                [xs, ys] if is_key && is("without", &[ty, type_of(ys)]) => with_body(this, without(xs, ys)),
                [xs, ascending] if target.is_native_order(item) && is("sorted", &[type_of(xs)]) => with_body(this, sorted(xs, ascending)),
                [pairs, ascending] if is("sorted_by_key", &[ty]) && target.is_native_order(ranked_type(item)) => {
                    with_body(this, sorted_by_key(pairs, ascending))
                }
                _ => this,
            }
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

/// A pair's key, and a rank that breaks ties.
fn ranked_type(pair: Type) -> Type {
    tuple_type([type_of(get_part(var("pair".into(), pair), 0)), int_type()])
}

/// It is stable either way: a descending sort ranks the pairs from the back, and is read from the back.
fn sorted_by_key(pairs: Expr, ascending: Expr) -> Stmt {
    let place = |i| cond(ascending, i, from_back(pairs, i));
    let each = |body: &dyn Fn(Expr) -> Stmt| counting("i", int(0), length(pairs), body);
    declaring(
        "ranked",
        zero(collection_type(Kind::List, ranked_type(element_type(type_of(pairs))))),
        |ranked| {
            block([
                each(&|i| insert(ranked, make_tuple([get_part(element(pairs, i), 0), place(i)]))),
                assign(ranked, on_array(ArrayOp::Sort, [ranked])),
                building(zero(type_of(pairs)), |result| {
                    each(&|i| {
                        binding("rank", get_part(element(ranked, place(i)), 1), |rank| {
                            insert(result, element(pairs, place(rank)))
                        })
                    })
                }),
            ])
        },
    )
}

fn from_back(all: Expr, at: Expr) -> Expr {
    unwrapped(Sub, unwrapped(Sub, length(all), int(1)), at)
}
