//! Counts and sums, read from views that ops keep up to date.

use itertools::Itertools;
use passmill_framework::freshen;
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, ColumnKind, type_of};

use super::Planner;
use super::joins::is_equijoin;
use super::maintainable::Position;
use super::waste::waste;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

const MOST_TERMS: usize = 16;

/// A product of factors, to add or to subtract.
#[derive(Clone)]
struct Term {
    negative: bool,
    factors: Vec<Expr>,
}

impl Planner<'_> {
    /// The sum of the rows, without a loop over them.
    pub(super) fn total(&self, nest: &LoopNest) -> Option<Expr> {
        let is_integer = is_integer(type_of(nest.head()?));
        // Floats do not distribute, and a difference of two would lose precision.
        let factorized = is_integer.then(|| self.factorized(nest)).flatten();
        factorized.or_else(|| self.one_total(nest)).or_else(|| is_integer.then(|| self.complement(nest))?)
    }

    pub(super) fn any_match(&self, nest: &LoopNest) -> Option<Expr> {
        nest.head()?;
        let components = nest.components(&[]);
        if components.len() > 1 && !nest.has_extern() {
            return Some(all_of(
                components.iter().map(|names| self.expr(exists(nest.restricted_to(names, int(1)).rows()))),
            ));
        }
        // A range is better walked to its first row, for which its tree needs no sums.
        let count = self.total(&nest.giving(self.unit(nest)))?;
        (!matches!(count.view(), Between(..)) || nest.sources.len() > 1).then(|| non_zero(count))
    }

    /// The sum as one read of one view.
    pub(super) fn one_total(&self, nest: &LoopNest) -> Option<Expr> {
        let access = self.join_access(nest)?;
        let amount = self.view_value(&access, nest.head()?, Position::Value)?;
        let order = access.range.map(|range| range.order.stored);
        // With keys from two collections, the view could have an entry for each pair of rows.
        let keys = make_tuple(access.keys.iter().map(|(key, _)| key.stored).chain(order));
        // Where no equality leads from a changed row to the keys, it would change the entry of each.
        let is_local = access.keys.is_empty() || is_equijoin(nest);
        (is_local && self.has_few_keys(nest, keys) || self.is_listed(&access)).then_some(())?;
        fired(if self.roots(nest).len() > 1 { "join-total" } else { "total" });
        Some(match access.range {
            None => lookup(access.cell(ColumnKind::Total, None, amount), type_of(amount)),
            Some(range) => {
                fired("range-total");
                between(
                    access.cell(ColumnKind::Ordered, order, amount),
                    range.lower,
                    range.upper,
                    type_of(amount),
                )
            }
        })
    }

    /// Takes outer factors out of a sum, and makes a sum over a product a product of sums:
    /// `sum [a * b - p | a <- xs, b <- ys]` is `sum xs * sum ys - p * len xs * len ys`.
    fn factorized(&self, nest: &LoopNest) -> Option<Expr> {
        let (head, names) = (nest.head()?, nest.names());
        let separate = nest.components(&[]);
        let is_factor = |expr: Expr| {
            !mentions(expr, &names)
                || separate.iter().any(|own| mentions_only(expr, own))
                    && self.in_view(expr, &nest.sources, Position::Value).is_some()
        };
        let terms = expand(head, &is_factor).filter(|_| !nest.has_extern())?;
        let unit = number(type_of(head), 1);
        let product = |factors: Vec<Expr>| {
            factors.into_iter().fold(unit, |product, next| binary(BinOp::Mul, product, next))
        };
        let is_outer = |factor: &Expr| !mentions(*factor, &names) && *factor != unit;
        if matches!(&terms[..], [only] if !only.negative && !only.factors.iter().any(is_outer) && nest.components(&only.factors).len() == 1)
        {
            return None;
        }
        let mut result = zero(type_of(head));
        for Term { negative, factors } in terms {
            let mut sums: Vec<Expr> =
                factors.iter().copied().filter(is_outer).map(|outer| self.expr(outer)).collect();
            for own in nest.components(&factors) {
                let head =
                    product(factors.iter().copied().filter(|factor| mentions(*factor, &own)).collect());
                sums.push(self.expr(sum(freshen(nest.restricted_to(&own, head).rows()))));
            }
            // A factor that is 0 spares the scans.
            let (scans, others): (Vec<Expr>, Vec<Expr>) = sums.iter().partition(|sum| has_loop(**sum));
            let term = match (scans.is_empty(), product(others)) {
                (false, scale) if scale != unit => {
                    let (name, known) = variable("factor", type_of(head));
                    let whole = product([vec![known], scans].concat());
                    let_(name, scale, cond(non_zero(known), whole, zero(type_of(head))))
                }
                _ => product(sums),
            };
            result = binary(if negative { BinOp::Sub } else { BinOp::Add }, result, term);
        }
        // Several scans of one collection are worse than one, but better than a scan of a product.
        (separate.len() > 1 || !has_loop(result)).then(|| {
            fired("factorize");
            result
        })
    }

    /// The sum under a condition is the whole sum, less that under its opposite: `x != p` needs no scan.
    fn complement(&self, nest: &LoopNest) -> Option<Expr> {
        let names = nest.names();
        let rest = self.access(nest, &names).filter(|_| !nest.has_extern())?.residual.conditions;
        let is_negative =
            |condition: &&Expr| matches!(condition.view(), Not(_) | Binary(BinOp::Ne | BinOp::Or, ..));
        let condition = *rest
            .iter()
            .filter(is_negative)
            .find(|condition| self.is_sargable(negation(**condition), nest, &names))?;
        let at =
            nest.conditions.iter().position(|other| *other == condition).filter(|_| self.may_split(nest))?;
        let planned =
            |nest: LoopNest| Some(self.expr(sum(freshen(nest.rows())))).filter(|total| waste(*total) == 0);
        let difference = binary(
            BinOp::Sub,
            planned(nest.swapping(at, []))?,
            planned(nest.swapping(at, [negation(condition)]))?,
        );
        fired("complement");
        Some(difference)
    }

    /// The spans that are open at a point are those that have started, less those that have ended.
    pub(super) fn open_spans(&self, nest: &LoopNest) -> Option<Expr> {
        (is_integer(type_of(nest.head()?)) && !nest.has_extern()).then_some(())?;
        let access = self.access(nest, &nest.names()).filter(|access| access.tests.len() == 2)?;
        let [a, b] = access.limits[..] else { return None };
        let [start, end] = if a.comparison.is_lower() { [b, a] } else { [a, b] };
        let [started, not_ended] = [start, end].map(|limit| limit.comparison);
        let is_point = started.outer == not_ended.outer && !started.is_lower() && not_ended.is_lower();
        (is_point && self.may_split(nest)).then_some(())?;
        let mut spans = nest.and([binary(started.op, started.inner, not_ended.inner)]);
        spans.conditions.retain(|condition| !access.tests.contains(condition));
        let total = |bound: Expr| self.one_total(&spans.and([bound]));
        let difference = binary(BinOp::Sub, total(start.condition)?, total(negation(end.condition))?);
        fired("open-spans");
        Some(difference)
    }
}

/// The expression as a sum of products. Integers wrap, so this is exact.
fn expand(expr: Expr, is_factor: &impl Fn(Expr) -> bool) -> Option<Vec<Term>> {
    let negated = |terms: Vec<Term>| {
        terms.into_iter().map(|term| Term { negative: !term.negative, ..term }).collect_vec()
    };
    let terms = match expr.view() {
        Negate(operand) if !is_factor(expr) => negated(expand(operand, is_factor)?),
        Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), left, right) if !is_factor(expr) => {
            let (left, right) = (expand(left, is_factor)?, expand(right, is_factor)?);
            let times = |(a, b): (Term, Term)| Term {
                negative: a.negative != b.negative,
                factors: [a.factors, b.factors].concat(),
            };
            match op {
                BinOp::Add => [left, right].concat(),
                BinOp::Sub => [left, negated(right)].concat(),
                _ => left.into_iter().cartesian_product(right).map(times).collect(),
            }
        }
        _ => vec![Term { negative: false, factors: vec![expr] }],
    };
    (terms.len() <= MOST_TERMS).then_some(terms)
}
