//! The first page of rows that no one index has in order.

use passmill_framework::freshen;
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, End, Kind, element_type, type_of};

use super::order::sorted_pairs;
use super::{Consumer, Planner};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

impl Planner<'_> {
    /// It is among the first rows of each index that has some of them.
    pub(super) fn merged_page(&self, list: Expr, from: Option<Expr>, to: Expr) -> Option<Expr> {
        let (pairs, ascending) =
            sorted_pairs(list).filter(|_| !has_extern(list) && !self.is_in_order(list))?;
        let Bool(ascending) = ascending.view() else { return None };
        let end = if ascending { End::Least } else { End::Greatest };
        let (name, count) = variable("count", int_type());
        let candidates = sorted_rows(end, self.rows(freshen(pairs), Consumer::Top(end, count)));
        Some(let_(name, self.expr(to), slice(candidates, from.map(|from| self.expr(from)), Some(count))))
    }

    /// Some of the rows, among which are so many with the best keys.
    pub(super) fn top_candidates(&self, end: End, count: Expr, nest: &LoopNest) -> Option<Rows> {
        let Some(first_rows) = self.first_rows(end, nest, get_part(nest.head()?, 0), count) else {
            return self.top_of_range(end, count, nest);
        };
        fired("merged-page");
        Some(rows_of(first_rows))
    }

    /// Where a range of something else has m of n rows, a walk along the order fills a page in about `count * n / m`
    /// steps. If that is fewer than m, it gets m steps to try before the range is read.
    fn top_of_range(&self, end: End, count: Expr, nest: &LoopNest) -> Option<Rows> {
        let access = self.whole_access(nest).filter(|access| access.range.is_some())?;
        let (pair, mut all) = (nest.head()?, nest.clone());
        all.conditions.retain(|condition| !access.tests.contains(condition));
        let [m, n] = [nest, &all].map(|nest| self.expr(sum(freshen(nest.giving(int(1)).rows()))));
        (!has_loop(m) && !has_loop(n) && self.may_split(nest)).then_some(())?;
        let (within_name, within) = variable("within", int_type());
        let marked = all.giving(make_tuple([pair, all_of(access.tests.iter().copied())]));
        let tried = self.first_rows(end, &marked, get_part(pair, 0), within)?;
        fired("page-in-range");
        let (name, row) = variable("tried", element_type(type_of(tried)));
        let page = collect(Kind::List, for_(name, tried, when(get_part(row, 1), one(get_part(row, 0)))));
        let product = |a, b| binary(BinOp::Mul, widen(a), widen(b));
        let is_wide = binary(BinOp::Gt, product(within, within), product(count, n));
        let (found_name, found) = variable("found", type_of(page));
        let is_short = binary(BinOp::Lt, length(found), count);
        let read = self.rows(freshen(nest.rows()), Consumer::AnyOrder);
        let either = both(when(is_short, read), when(not(is_short), rows_of(found)));
        let page = cond(is_wide, slice(page, None, Some(count)), zero(type_of(page)));
        Some(with(within_name, m, with(found_name, page, either)))
    }
}
