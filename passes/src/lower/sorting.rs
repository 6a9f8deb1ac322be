//! Sorts a List in place, in any imperative language.

use passmill_ir::BinOp::*;
use passmill_ir::any::generic::*;
use passmill_ir::build::*;
use passmill_ir::type_of;

/// Merges runs of twice the width each round. It is stable.
pub fn merge_sort<E: Operand>(xs: E, ascending: E) -> E::Stmt {
    merge_sort_by(xs, ascending, |x| x)
}

/// Likewise, by a part of each element.
pub fn merge_sort_by<E: Operand>(xs: E, ascending: E, key: fn(E) -> E) -> E::Stmt {
    binding("count", length(xs), |count| {
        let capped = |at: E| cond(at.op(Lt, count), at, count);
        declaring("width", int(1), |width: E| {
            let round = declaring("merged", zero(type_of(xs)), |merged: E| {
                let two_runs = declaring("left", length(merged), |left| {
                    binding("middle", capped(left.op(Add, width)), |middle| {
                        binding("end", capped(middle.op(Add, width)), |end| {
                            merge(xs, [left, middle, end], ascending, key, merged)
                        })
                    })
                });
                block([while_(length(merged).op(Lt, count), two_runs), assign(xs, take(merged))])
            });
            while_(width.op(Lt, count), block([round, assign(width, width.op(Mul, int(2)))]))
        })
    })
}

fn merge<E: Operand>(
    xs: E,
    [left, middle, end]: [E; 3],
    ascending: E,
    key: fn(E) -> E,
    merged: E,
) -> E::Stmt {
    declaring("right", middle, |right| {
        let (a, b) = (key(element(xs, left)), key(element(xs, right)));
        let overtakes = right.op(Lt, end).op(And, cond(ascending, b.op(Lt, a), a.op(Lt, b)));
        let advance = |at: E| -> E::Stmt { block([insert(merged, take(element(xs, at))), increase(at, 1)]) };
        while_(
            length(merged).op(Lt, end),
            if_(left.op(Eq, middle).op(Or, overtakes), advance(right), advance(left)),
        )
    })
}
