//! Turns the bounds among a comprehension's conditions into a range of one order.

use itertools::Itertools;
use passmill_ir::viewed::*;
use passmill_ir::{End, type_of};

use super::access_path::AccessPath;
use super::comparison::{Comparison, IndexKey, Limit, Range};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

impl AccessPath {
    /// Of the orders that pass a test, the one with most bounds.
    pub fn most_bounded(&self, test: impl Fn(IndexKey) -> bool) -> Option<IndexKey> {
        let count =
            |order: &IndexKey| self.limits.iter().filter(|it| it.order.written == order.written).count();
        self.limits.iter().rev().map(|limit| limit.order).filter(|order| test(*order)).max_by_key(count)
    }

    /// The most bounded of the orders that `order` starts with.
    pub fn bounded_start(&self, order: IndexKey) -> Option<IndexKey> {
        self.most_bounded(|start| leaves(order.written).starts_with(&leaves(start.written)))
    }

    /// The same rows, by a range of `first`, or of its pairs with `second`. The bounds that this leaves over are tests.
    pub fn by_order(&self, first: IndexKey, second: Option<IndexKey>) -> AccessPath {
        let start = self.bounded_start(first);
        let length = start.map_or(0, |start| leaves(start.written).len());
        let after = leaves(first.written)
            .into_iter()
            .skip(length)
            .chain(second.iter().flat_map(|it| leaves(it.written)));
        // A bound on a start must be filled up to a whole order. Where the rest has no greatest value, a constant
        // between the two gives the bound something to be above.
        let is_padded =
            start.is_some() && !after.clone().all(|leaf| farthest(type_of(leaf), End::Least).is_some());
        let whole = |side: fn(IndexKey) -> Expr| {
            let mut parts = leaves(side(first));
            parts.insert(length, int(0));
            let first = if is_padded { make_tuple(parts) } else { side(first) };
            second.map_or(first, |second| make_tuple([first, side(second)]))
        };
        let order = IndexKey { written: whole(|key| key.written), stored: whole(|key| key.stored) };
        let filled = |value: Expr, end: End| {
            let rest = leaves(order.stored).into_iter().skip(length);
            let rest = rest.map(|leaf| farthest(type_of(leaf), end).unwrap_or_else(|| zero(type_of(leaf))));
            match type_of(value) == type_of(order.stored) {
                true => value,
                false => assemble(order.stored, &mut leaves(value).into_iter().chain(rest)),
            }
        };
        let mut unused = self.limits.clone();
        let [lower, upper] = [true, false].map(|is_lower| {
            let Some(tightest) = start.and_then(|start| take_tightest(&mut unused, start, is_lower)) else {
                return unbounded();
            };
            let end = if is_lower == tightest.is_strict() { End::Greatest } else { End::Least };
            (if tightest.is_strict() { exclusive } else { inclusive })(filled(tightest.outer, end))
        });
        let mut access = AccessPath { range: Some(Range { order, lower, upper }), ..self.clone() };
        let is_unused = |condition: &Expr| unused.iter().any(|limit| limit.condition == *condition);
        access.residual.conditions =
            self.tests.iter().copied().filter(|test| is_unused(test) || !self.is_limit(*test)).collect();
        access
    }

    /// The same rows in the order of `first`, where the index also skips the runs of rows that a bound on
    /// something else rules out.
    pub fn sifted(&self, first: IndexKey) -> AccessPath {
        let plain = self.by_order(first, None);
        let is_left = |limit: &&Limit| {
            plain.residual.conditions.contains(&limit.condition)
                && can_peak(limit.order)
                && !has_extern(limit.condition)
                && self.bounded_start(first).is_none_or(|start| start.written != limit.order.written)
        };
        let Some(limit) = self.limits.iter().find(is_left) else { return plain };
        fired("sift");
        let mut access = self.by_order(first, Some(limit.order));
        access.residual.conditions.retain(|condition| *condition != limit.condition);
        let Comparison { op, outer, .. } = limit.comparison;
        access.range = access.range.map(|range| Range { lower: sifted(range.lower, op, outer), ..range });
        access
    }

    fn is_limit(&self, condition: Expr) -> bool {
        self.limits.iter().any(|limit| limit.condition == condition)
    }
}

/// Whether a tree can keep the least and the greatest of these beside its orders.
pub fn can_peak(second: IndexKey) -> bool {
    can_rank(type_of(second.stored))
}

/// Takes the first bound on one side of an order, together with those that are as strict.
fn take_tightest(limits: &mut Vec<Limit>, order: IndexKey, is_lower: bool) -> Option<Comparison> {
    let is_on_side =
        |limit: &Limit| limit.order.written == order.written && limit.comparison.is_lower() == is_lower;
    let first = limits.remove(limits.iter().position(is_on_side)?).comparison;
    let alike = limits.extract_if(.., |limit| is_on_side(limit) && limit.comparison.op == first.op);
    let outer = alike.collect_vec().into_iter().fold(first.outer, |tightest, next| {
        let [(a_name, a), (b_name, b)] = ["bound", "bound"].map(|hint| variable(hint, type_of(tightest)));
        let_(a_name, tightest, let_(b_name, next.comparison.outer, cond(binary(first.op, a, b), a, b)))
    });
    Some(Comparison { outer, ..first })
}

/// The least or the greatest value of a type, if it has both.
pub fn farthest(ty: Type, end: End) -> Option<Expr> {
    let is_least = end == End::Least;
    match ty.view() {
        BoolType => Some(bool(!is_least)),
        IntType => Some(int(if is_least { i32::MIN } else { i32::MAX })),
        LongType => Some(long(if is_least { i64::MIN } else { i64::MAX })),
        EnumType(cases) => Some(enum_case(cases.get(if is_least { 0 } else { cases.len() - 1 })?, ty)),
        _ => None,
    }
}
