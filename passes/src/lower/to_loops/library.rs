//! Takes the operations that need a whole collection at once, and leaves calls of functions that do them.
//!
//! ```text
//! sorted true (distinct xs)   =>   sortedIntBag(distinctIntBag(xs), true)
//! ```

use passmill_framework::{pass, rewrite};
use passmill_ir::BinOp::*;
use passmill_ir::any::*;
use passmill_ir::{Kind, any, imperative, type_of};

use crate::lower::helpers::{Helpers, with_helpers};
use crate::lower::type_names::aliases;
use passmill_ir::build::*;
use passmill_ir::hashing::{FEW, for_unmatched, with_table};

pass! {
    /// Sorts, subtracts and drops repeats by calls.
    pub fn call_library: imperative, with aliases = aliases, sharing {
        before Function { body, .. } => with_helpers(this, &aliases, |helpers| with_calls(of(body), helpers)),
    }
}

fn with_calls(body: Stmt, helpers: &Helpers) -> Stmt {
    rewrite!(body, any {
        before Distinct(_, rows) => {
            let (xs, result) = (stored(walk.go(rows)), type_of(this));
            helpers.call(("distinct", &[type_of(xs), result]), [("xs", xs)], result, |[xs]| drop_repeats(xs, result))
        }
        Without(xs, ys) => {
            let types = [type_of(xs), type_of(ys)];
            helpers.call(("without", &types), [("xs", xs), ("ys", ys)], types[0], |[xs, ys]| {
                building(types[0], |result| for_unmatched(xs, ys, assign(result, zero(types[0])), |x| insert(result, x)))
            })
        }
        Sorted(ascending, xs) => {
            let (arguments, result) = ([("xs", xs), ("ascending", ascending)], type_of(this));
            helpers.call(("sorted", &[type_of(xs)]), arguments, result, |[xs, ascending]| {
                building(result, |result| {
                    block([visiting("x", xs, |x| insert(result, x)), merge_sort(result, ascending)])
                })
            })
        }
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

fn building(ty: Type, fill: impl FnOnce(Expr) -> Stmt) -> Stmt {
    declaring("result", zero(ty), |result| block([fill(result), return_(Some(result))]))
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
    let shortcut = (type_of(xs) == ty).then(|| provided(length(xs).op(Le, int(FEW)), unchanged));
    block(shortcut.into_iter().chain([hash_out_repeats(xs, ty)]))
}

fn hash_out_repeats(xs: Expr, ty: Type) -> Stmt {
    building(ty, |result| {
        with_table(xs, length(xs), |table| {
            let keep_firsts = visiting("x", xs, |x| {
                table.with_slot(result, x, |slot| {
                    let held = element(table.slots, slot);
                    provided(held.op(Eq, int(0)), block([insert(result, x), assign(held, length(result))]))
                })
            });
            block([assign(result, zero(ty)), keep_firsts])
        })
    })
}

/// Merges runs of twice the width each round. It is stable.
fn merge_sort(xs: Expr, ascending: Expr) -> Stmt {
    binding("count", length(xs), |count| {
        let capped = |at: Expr| cond(at.op(Lt, count), at, count);
        declaring("width", int(1), |width| {
            let round = declaring("merged", zero(type_of(xs)), |merged| {
                let two_runs = declaring("left", length(merged), |left| {
                    binding("middle", capped(left.op(Add, width)), |middle| {
                        binding("end", capped(middle.op(Add, width)), |end| {
                            merge(xs, [left, middle, end], ascending, merged)
                        })
                    })
                });
                block([while_(length(merged).op(Lt, count), two_runs), assign(xs, take(merged))])
            });
            while_(width.op(Lt, count), block([round, assign(width, width.op(Mul, int(2)))]))
        })
    })
}

fn merge(xs: Expr, [left, middle, end]: [Expr; 3], ascending: Expr, merged: Expr) -> Stmt {
    declaring("right", middle, |right| {
        let (a, b) = (element(xs, left), element(xs, right));
        let overtakes = right.op(Lt, end).op(And, cond(ascending, b.op(Lt, a), a.op(Lt, b)));
        let advance = |at| block([insert(merged, take(element(xs, at))), increase(at, 1)]);
        while_(
            length(merged).op(Lt, end),
            if_(left.op(Eq, middle).op(Or, overtakes), advance(right), advance(left)),
        )
    })
}
