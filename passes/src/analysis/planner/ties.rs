//! Reads the spellings of "after this row", in an order with tie-breakers, as one bound on a tuple.

use passmill_framework::{cases, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, type_of};

use super::comparison::Comparison;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// `x > p or (x == p and y > q)` as `(x, y) > (p, q)`.
pub fn lexicographic(condition: Expr, read: &impl Fn(Expr) -> Option<Comparison>) -> Option<Comparison> {
    let Binary(BinOp::Or | BinOp::And, ..) = condition.view() else {
        return read(condition).filter(|it| it.is_bound());
    };
    let sides = operands(BinOp::Or, condition);
    let first = sides.iter().find_map(|side| read(*side).filter(|it| it.is_strict()))?;
    let is_first = |op: BinOp, test: Expr| {
        read(test).is_some_and(|it| (it.op, it.inner, it.outer) == (op, first.inner, first.outer))
    };
    let tied = |side: &Expr| {
        let (tie, rest): (Vec<Expr>, Vec<Expr>) =
            operands(BinOp::And, *side).into_iter().partition(|it| is_first(BinOp::Eq, *it));
        (!tie.is_empty()).then(|| all_of(rest))
    };
    let rest =
        sides.iter().filter(|side| !is_first(first.op, **side)).map(tied).collect::<Option<Vec<_>>>()?;
    let rest = lexicographic(any_of(rest), read).filter(|rest| rest.is_lower() == first.is_lower())?;
    let pair = |first, rest| make_tuple([leaves(first), leaves(rest)].concat());
    Some(Comparison {
        op: rest.op,
        inner: pair(first.inner, rest.inner),
        outer: pair(first.outer, rest.outer),
    })
}

/// `x == p ? y > q : x > p`, and beside `x >= p` both `x > p or y > q` and `x != p or y > q`, as
/// `x > p or (x == p and y > q)`.
pub fn with_ties(
    condition: Expr,
    nest: &LoopNest,
    read: &impl Fn(Expr) -> Option<Comparison>,
) -> Option<Expr> {
    let is_on = |test: Expr, bound: &Comparison| {
        read(test).is_some_and(|it| (it.inner, it.outer) == (bound.inner, bound.outer))
    };
    let (bound, rest) = cases!(condition, viewed {
        Cond(tie @ Binary(BinOp::Eq, ..), rest, first) | Cond(tie @ Binary(BinOp::Ne, ..), first, rest) => {
            (read(first).filter(|it| it.is_bound() && is_on(tie, it))?, rest)
        }
        Binary(BinOp::Or, first, rest) => {
            let own = read(first)?;
            let agrees = |it: &Comparison| own.op == BinOp::Ne || own.is_strict() && own.is_lower() == it.is_lower();
            let mut bounds = nest.conditions.iter().filter_map(|other| read(*other));
            (bounds.find(|it| it.is_bound() && is_on(first, it) && agrees(it))?, rest)
        }
        _ => return None,
    });
    let beyond = binary(if bound.is_lower() { BinOp::Gt } else { BinOp::Lt }, bound.inner, bound.outer);
    Some(any_of([beyond, all_of([equal(bound.inner, bound.outer), rest])]))
}

/// `desc x` orders by `-1 - x`, so the bounds on `x` are put in those terms too.
pub fn along(key: Expr, nest: LoopNest) -> LoopNest {
    let opposite = |value: Expr| binary(BinOp::Sub, number(type_of(value), -1), value);
    let (parts, names) = (leaves(key), nest.names());
    let turned = |condition: Expr| match condition.view() {
        Binary(BinOp::Eq, ..) => condition,
        _ => rewrite!(condition, viewed {
            before Rows(_) => this,
            before Binary(..) if let Some(it) = Comparison::of(this, &names) && is_integer(type_of(it.inner)) && !it.is_constant() => {
                parts.contains(&opposite(it.inner)).then(|| binary(it.op.mirrored(), opposite(it.inner), opposite(it.outer)))
            }
        }),
    };
    let descends = parts.iter().any(|part| matches!(part.view(), Binary(BinOp::Sub, ..)));
    if descends {
        LoopNest { conditions: nest.conditions.iter().copied().map(turned).collect(), ..nest }
    } else {
        nest
    }
}
