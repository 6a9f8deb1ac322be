//! A test of a running sum, such as `4 * sum [b.size | b <- bids, b.price > x.price] < limit`, holds for one range
//! of `x.price`, and one descent of the index finds where that starts. This is the idea of RPAI (Abeysinghe, He and
//! Rompf, SIGMOD 2022). It needs the running sum to grow, so the plan checks that no amount is negative and no sum wraps.

use passmill_framework::{Name, any_free, cases, collect, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, End, type_of};

use super::Planner;
use super::comparison::Comparison;
use super::maintainable::Position;
use super::ranges::farthest;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

/// With no amount above this, the sum of as many rows as a collection holds fits in a Long.
const GREATEST_AMOUNT: i32 = i32::MAX;

/// `scale * sum(rows) op limit`, where one of the rows' conditions is `bound`, and nothing else varies.
struct RunningSum {
    op: BinOp,
    scale: i64,
    limit: Expr,
    rows: LoopNest,
    bound: Comparison,
}

/// What stands for such a test.
struct Threshold {
    test: Expr,
    values: Vec<(Name, Expr)>,
    is_safe: Expr,
}

impl Planner<'_> {
    /// The plan of an expression that has such tests.
    pub(super) fn by_thresholds(&self, expr: Expr) -> Option<Expr> {
        let sums = collect!(expr, viewed {
            stop View(..),
            Binary(op @ (BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge), left, right) => {
                let varies = |part: Expr| any_free(part, |name| env.binds(name));
                let found = running_sum(op, left, right, &varies).or_else(|| running_sum(op.mirrored(), right, left, &varies));
                found.map(|found| (this, found))
            }
        });
        let (mut replaced, mut known) = (Vec::new(), Vec::<(Expr, Expr, Threshold)>::new());
        for (test, found) in sums.into_iter().flatten() {
            // A query that is called twice has the same test twice, on other variables.
            let (place, stand_in) =
                (found.bound.outer, var(Name::numbered("place", 0), type_of(found.bound.outer)));
            let shape = passmill_framework::canonical(replace(test, &[(place, stand_in)]));
            if !known.iter().any(|(own, ..)| *own == shape) {
                known.extend(self.threshold(&found, stand_in).map(|threshold| (shape, stand_in, threshold)));
            }
            let same = known.iter().find(|(own, ..)| *own == shape);
            replaced.extend(same.map(|(_, stand_in, it)| (test, replace(it.test, &[(*stand_in, place)]))));
        }
        (!known.is_empty()).then_some(())?;
        fired("threshold");
        let values = known.iter().flat_map(|(.., it)| &it.values).rev();
        let by_range = self.plan(freshen(replace(expr, &replaced)));
        let by_range = values.fold(by_range, |body, (name, value)| let_(*name, *value, body));
        Some(cond(all_of(known.iter().map(|(.., it)| it.is_safe)), by_range, self.plan(expr)))
    }

    fn threshold(&self, found: &RunningSum, place: Expr) -> Option<Threshold> {
        let RunningSum { op, scale, limit, ref rows, bound } = *found;
        let (amount, ty) = (rows.head()?, type_of(place));
        let (least, greatest) = (farthest(ty, End::Least)?, farthest(ty, End::Greatest)?);
        let as_long = |value: Expr| if type_of(value) == int_type() { widen(value) } else { value };
        let access = self.whole_access(rows).filter(|access| access.range.is_none())?;
        let order = self.view_value(&access, bound.inner, Position::Key)?;
        let cell = access.cell(
            ColumnKind::Ordered,
            Some(order),
            self.view_value(&access, as_long(amount), Position::Value)?,
        );
        let whole = between(cell, unbounded(), unbounded(), long_type());

        let is_odd = any_of([
            binary(BinOp::Lt, amount, zero(type_of(amount))),
            binary(BinOp::Gt, as_long(amount), long(GREATEST_AMOUNT.into())),
        ]);
        let any_odd = self.expr(exists(freshen(rows.and([is_odd]).giving(int(1)).rows())));
        let most = binary(BinOp::Div, as_long(farthest(type_of(amount), End::Greatest)?), long(scale));
        let is_safe = all_of([not(any_odd), binary(BinOp::Le, whole, most)]);

        let mut values = Vec::new();
        let mut named = |hint: &str, value: Expr| {
            let (name, variable) = variable(hint, type_of(value));
            values.push((name, value));
            variable
        };
        let [whole, limit] = [named("whole", whole), named("limit", as_long(self.expr(limit)))];
        // The test, or its opposite, is `sum <= allowed`.
        let gap = long(matches!(op, BinOp::Lt | BinOp::Ge).into());
        let share = named("share", binary(BinOp::Div, binary(BinOp::Sub, limit, gap), long(scale)));
        let allowed = cond(
            binary(BinOp::Lt, limit, gap),
            long(-1),
            cond(binary(BinOp::Lt, share, whole), share, whole),
        );
        // That, or its opposite, says that the sum from the least order is at least `wanted`.
        let wanted = match bound.is_lower() {
            true => binary(BinOp::Sub, whole, allowed),
            false => binary(BinOp::Add, allowed, long(1)),
        };
        let wanted = named("wanted", wanted);
        let reached = named("reached", nth(cell, binary(BinOp::Sub, wanted, long(1)), ty));
        let (is_always, is_ever) = (binary(BinOp::Le, wanted, long(0)), binary(BinOp::Le, wanted, whole));
        let (is_ever, start) = match bound.op {
            BinOp::Le | BinOp::Gt => (is_ever, reached),
            _ => (
                all_of([is_ever, binary(BinOp::Lt, reached, greatest)]),
                binary(BinOp::Add, reached, number(ty, 1)),
            ),
        };
        let (is_ever, start) = (
            named("is_reached", any_of([is_always, is_ever])),
            named("start", cond(is_always, least, start)),
        );
        let test = match bound.is_lower() == matches!(op, BinOp::Lt | BinOp::Le) {
            true => all_of([is_ever, binary(BinOp::Ge, place, start)]),
            false => {
                let last = cond(is_ever, binary(BinOp::Sub, start, number(ty, 1)), greatest);
                all_of([
                    any_of([not(is_ever), binary(BinOp::Gt, start, least)]),
                    binary(BinOp::Le, place, last),
                ])
            }
        };
        (!has_loop(is_safe)).then_some(Threshold { test, values, is_safe })
    }
}

fn running_sum(op: BinOp, side: Expr, limit: Expr, varies: &dyn Fn(Expr) -> bool) -> Option<RunningSum> {
    let (scale, rows) = cases!(side, viewed {
        Sum(rows) => (1, rows),
        Binary(BinOp::Mul, Int(scale), Sum(rows)) | Binary(BinOp::Mul, Sum(rows), Int(scale)) => (scale.into(), rows),
        Binary(BinOp::Mul, Long(scale), Sum(rows)) | Binary(BinOp::Mul, Sum(rows), Long(scale)) => (scale, rows),
        _ => return None,
    });
    let mut rows = LoopNest::of(rows);
    let at = rows.conditions.iter().position(|condition| varies(*condition))?;
    let bound = Comparison::of(rows.conditions.remove(at), &rows.names())?;
    let fits = scale > 0 && bound.is_bound() && is_integer(type_of(side)) && is_integer(type_of(bound.inner));
    let is_fixed = [limit, bound.inner, sum(rows.rows())].into_iter().all(|part| !varies(part));
    (fits && is_fixed && !has_extern(side) && !has_extern(limit)).then_some(RunningSum {
        op,
        scale,
        limit,
        rows,
        bound,
    })
}
