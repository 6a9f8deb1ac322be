//! Brings the spellings of one meaning to one form, so that the rules meet only that.
//!
//! `let {ys = [x | x <- xs, not (x > n or p)]} in len ys > 0`
//! becomes `exists [1 | x <- xs, x <= n, not p]`.

use passmill_framework::{Branch, Has, Name, Pass, freshen, rewrite, substitute, uses};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind, row_type};

use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::{
    has_extern, has_loop, kind_of, larger_than, last_index, negation, ones, rows_of,
};

/// The largest value that is copied to each of its uses.
const SMALL: usize = 60;
/// The most that a value's copies come to. Without it, each `let` of a chain could double the rest.
const ALL_COPIES: usize = 8 * SMALL;

pub fn normalize() -> Pass<Item, Item> {
    let description = "Inlines names for small values, pushes `not` inwards, and spells each test of emptiness as `exists`.";
    Pass::each_item("normalize", description, normalized::<Item>)
}

pub fn normalized<B: Branch<Lang = Lang>>(node: B) -> B
where
    Lang: Has<B::Shape, Field = B>,
{
    rewrite!(node, viewed {
        Let(name, value, body) if should_inline(name, value, body) => substitute(body, name, value),
        With(name, value, rows) if should_inline(name, value, rows) => substitute(rows, name, value),
        Not(condition) => negation(condition),
        Binary(op @ (BinOp::Eq | BinOp::Ne), xs, Zero(CollectionType(..)))
        | Binary(op @ (BinOp::Eq | BinOp::Ne), Zero(CollectionType(..)), xs) => {
            let any = exists(ones(rows_of(xs)));
            if op == BinOp::Ne { any } else { not(any) }
        }
        // Repeats make no difference to a search.
        Exists(For(name, Distinct(_, rows), rest)) => exists(ones(for_(name, collect(Kind::List, rows), rest))),
        Exists(rows) => exists(ones(rows)),
        Binary(op, Sum(rows), Int(bound)) => emptiness(op, rows, bound),
        Binary(op, Int(bound), Sum(rows)) => emptiness(op.mirrored(), rows, bound),
        Sum(rows) => sum(conditions_from_head(rows)),
        Index(Reversed(list @ (Var(..) | StateVar(..))), position) => index(list, binary(BinOp::Sub, last_index(list), position)),
        Reversed(Sorted(ascending, elements)) => sorted(not(ascending), elements),
        For(name, Cond(test, yes, no), rows) if !larger_than(rows, SMALL) => {
            both(when(test, for_(name, yes, rows)), when(negation(test), for_(name, no, rows)))
        }
    })
}

fn should_inline(name: Name, value: Expr, scope: impl Branch) -> bool {
    match uses(scope, name) {
        0 | 1 => true,
        // A collection's uses become lookups. A scan that stays is better named than repeated.
        copies => {
            !larger_than(value, SMALL.min(ALL_COPIES / copies))
                && !has_extern(value)
                && (kind_of(value).is_some() || !has_loop(value))
        }
    }
}

/// `len xs > 0` and its kin, where the count is of one collection and so cannot wrap.
fn emptiness(op: BinOp, rows: Rows, bound: i32) -> Option<Expr> {
    let nest = LoopNest::of(rows);
    if nest.sources.len() != 1 || nest.head()? != int(1) {
        return None;
    }
    match (op, bound) {
        (BinOp::Gt | BinOp::Ne, 0) | (BinOp::Ge, 1) => Some(exists(rows)),
        (BinOp::Le | BinOp::Eq, 0) | (BinOp::Lt, 1) => Some(not(exists(rows))),
        _ => None,
    }
}

/// `sum [c ? n : 0 | ..]` as `sum [n | .., c]`.
fn conditions_from_head(rows: Rows) -> Rows {
    if as_guarded(&LoopNest::of(rows)).is_none() {
        return rows;
    }
    // Conditions move between the loops, so no variable may hide another.
    as_guarded(&LoopNest::of(freshen(rows))).map_or(rows, |nest| conditions_from_head(nest.rows()))
}

fn as_guarded(nest: &LoopNest) -> Option<LoopNest> {
    let nothing = zero(row_type(nest.tail));
    match nest.head()?.view() {
        Cond(test, yes, no) if no == nothing => Some(nest.giving(yes).and([test])),
        Cond(test, yes, no) if yes == nothing => Some(nest.giving(no).and([negation(test)])),
        _ => None,
    }
}
