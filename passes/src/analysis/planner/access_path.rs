//! Access paths. Sorts a comprehension's conditions by what an index can do with them: the filter of a partial
//! index, a key, a range, or a residual test.

use itertools::Itertools;
use passmill_framework::{Name, exists};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind};

use super::comparison::{Comparison, IndexKey, Limit, Range};
use super::maintainable::Position;
use super::{Planner, Purpose};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::{ViewDefinition, views_in};
use crate::analysis::write_summary::handle_read;
use passmill_ir::spell_expr;

/// How to reach, by index, the rows of some of a comprehension's sources.
#[derive(Clone)]
pub struct AccessPath {
    /// The sources that the index holds, and its filters.
    pub indexed: LoopNest,
    /// Each key, and the outer value that it must equal.
    pub keys: Vec<(IndexKey, Expr)>,
    pub range: Option<Range>,
    /// The conditions that are neither filters nor keys, and the bounds among those.
    pub tests: Vec<Expr>,
    pub limits: Vec<Limit>,
    /// All that is left to do for each row that the index gives.
    pub residual: LoopNest,
    /// Whether a view of the held rows may call an extern on each, as nothing rules one out but its filters.
    pub takes_externs: bool,
    /// All that a view of them computes for its sources, filters and keys.
    pub computed: Vec<Expr>,
}

impl Planner<'_> {
    /// The access to the sources of these names, if an index can hold them.
    pub(super) fn access(&self, nest: &LoopNest, names: &[Name]) -> Option<AccessPath> {
        let (chosen, others): (Vec<Source>, Vec<Source>) =
            nest.sources.iter().partition(|source| names.contains(&source.name));
        let mut sources = Vec::new();
        for source in &chosen {
            let stored = match self.summary.is_relation(source.collection) {
                true => source.collection,
                false if has_extern(source.collection) => return None,
                false => self.in_view(source.collection, &sources, Position::Key)?,
            };
            sources.push(Source { collection: stored, ..*source });
        }
        let all = nest.names();
        let calls_early = nest.has_extern() && self.may_call_early(nest);
        let (mut filters, mut keys, mut bounds, mut rest) = (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        let mut so_far: Vec<Expr> = sources.iter().map(|source| source.collection).collect();
        let whole_row = whole_row(nest, &chosen);
        for (at, &condition) in nest.conditions.iter().enumerate() {
            if let Some(key) = Comparison::equality(condition, &all)
                .filter(|it| it.is_constant() && whole_row.contains(&it.inner))
            {
                keys.push((IndexKey { written: key.inner, stored: key.inner }, key.outer));
                continue;
            }
            let fits = |more: &Expr| self.is_affordable(so_far.iter().copied().chain([*more]));
            let comparison = Comparison::of(condition, &all);
            let held_side =
                comparison.filter(|found| !found.is_constant()).map_or(condition, |found| found.inner);
            // An index would compute the other side once, even if no row got as far.
            let calls_on_rows = |side: Expr| has_extern(side) && has_loop(side);
            let movable = !has_extern(condition)
                || rest.is_empty()
                    && !comparison.is_some_and(|found| calls_on_rows(found.outer))
                    && (!has_extern(held_side) || calls_early && keys.is_empty() && bounds.is_empty());
            let as_filter = || match comparison {
                Some(comparison) if !comparison.is_constant() => None,
                // A view needs rows, from which to read its keys.
                _ => self
                    .in_view(condition, &sources, Position::Value)
                    .filter(|held| *held != bool(false) && fits(held)),
            };
            let held = |comparison: Comparison| {
                let stored = self
                    .in_view(comparison.inner, &sources, Position::Key)
                    .filter(|stored| comparison.op != BinOp::Ne && fits(stored))?;
                Some((comparison, IndexKey { written: comparison.inner, stored }))
            };
            if !movable {
                rest.push(at);
            } else if let Some(filter) = as_filter() {
                so_far.push(filter);
                filters.push(filter);
            } else {
                // A delta's view cannot have a filter on a field that ops write, but it can have that as a key.
                let is_own_field = |it: &Comparison| {
                    self.purpose == Purpose::Delta
                        && handle_read(it.inner)
                            .is_some_and(|(handle, _)| chosen.iter().any(|own| own.variable() == handle))
                };
                let indexed = comparison.filter(|comparison| !comparison.is_constant());
                let indexed = indexed
                    .or_else(|| Comparison::equality(condition, &all).filter(is_own_field))
                    .and_then(held);
                so_far.extend(indexed.map(|(_, held)| held.stored));
                match indexed {
                    Some((comparison, order)) if comparison.is_bound() => {
                        let comparison = Comparison { outer: self.expr(comparison.outer), ..comparison };
                        bounds.push((at, Limit { condition, comparison, order }));
                    }
                    Some((comparison, held)) => keys.push((held, self.expr(comparison.outer))),
                    None => rest.push(at),
                }
            }
        }
        let takes_externs = calls_early && keys.is_empty() && bounds.is_empty() && rest.is_empty();
        rest.extend(bounds.iter().map(|(at, _)| at));
        rest.sort_unstable();
        let tests: Vec<Expr> = rest.into_iter().map(|at| nest.conditions[at]).collect();
        if sources.len() > 1 {
            let held = LoopNest { sources: sources.clone(), conditions: filters.clone(), tail: nest.tail };
            filters.extend(self.implied_filters(&held));
        }
        // One order for all spellings lets them share a view.
        keys.sort_by_cached_key(|(key, _)| spell_expr(key.stored));
        if filters.len() > 1 && !filters.iter().any(|filter| has_extern(*filter)) {
            let all = filters.clone();
            filters.sort_by_cached_key(|filter| {
                (has_loop(*filter), tardiness(*filter, &all), spell_expr(*filter))
            });
        }
        let access = AccessPath {
            computed: so_far,
            takes_externs,
            indexed: LoopNest { sources, conditions: filters, tail: nest.tail },
            keys,
            range: None,
            limits: bounds.into_iter().map(|(_, limit)| limit).collect(),
            residual: LoopNest { sources: others, conditions: tests.clone(), tail: nest.tail },
            tests,
        };
        Some(access.most_bounded(|_| true).map(|order| access.by_order(order, None)).unwrap_or(access))
    }

    /// A value of each held row, as their view would compute it, if that can.
    pub(super) fn view_value(&self, access: &AccessPath, value: Expr, position: Position) -> Option<Expr> {
        (access.takes_externs || !has_extern(value)).then_some(())?;
        let stored = self.in_view(value, &access.indexed.sources, position)?;
        self.is_affordable(access.computed.iter().copied().chain([stored])).then_some(stored)
    }

    /// The access to all of a comprehension that has one collection of state, if nothing is left over.
    pub(super) fn whole_access(&self, nest: &LoopNest) -> Option<AccessPath> {
        (self.roots(nest).len() == 1).then(|| self.join_access(nest))?
    }
}

/// The parts of a row, if equalities give each of them. Constants among those are keys like the others, so that
/// every search for a whole row has the same view.
fn whole_row(nest: &LoopNest, sources: &[Source]) -> Vec<Expr> {
    let [source] = sources else { return Vec::new() };
    let names = nest.names();
    let given: Vec<Comparison> =
        nest.conditions.iter().filter_map(|it| Comparison::equality(*it, &names)).collect();
    let mut parts = leaves(source.variable());
    let is_whole = parts.iter().all(|part| given.iter().any(|it| it.inner == *part))
        && given.iter().map(|it| it.inner).all_unique()
        && given.iter().any(|it| !it.is_constant() && parts.contains(&it.inner))
        && !nest.has_extern();
    parts.retain(|_| is_whole);
    parts
}

/// How late a filter is best tested. There are no statistics, so an equality is taken to rule out most rows, and
/// then a range with two ends. A lookup costs more than any of those, and a semi-join goes first among lookups.
fn tardiness(filter: Expr, all: &[Expr]) -> u8 {
    let subject = |filter: &Expr| if let Binary(_, left, _) = filter.view() { Some(left) } else { None };
    match filter.view() {
        Binary(BinOp::Ne, _, zero) if zero == int(0) && !views_in(filter).is_empty() => 3,
        _ if !views_in(filter).is_empty() => 4,
        Binary(BinOp::Eq, ..) => 0,
        Binary(op, left, _)
            if op.is_comparison() && all.iter().filter(|it| subject(it) == Some(left)).count() > 1 =>
        {
            1
        }
        _ => 2,
    }
}

impl AccessPath {
    pub fn definition(&self, column_kind: ColumnKind, order: Option<Expr>, value: Expr) -> ViewDefinition {
        let keys = self.keys.iter().map(|(key, _)| key.stored).collect();
        ViewDefinition { column_kind, nest: self.indexed.clone(), keys, order, value }
    }

    /// The cell for the outer values, in a view of the held rows.
    pub fn cell(&self, column_kind: ColumnKind, order: Option<Expr>, value: Expr) -> Cell {
        if self
            .computed
            .iter()
            .chain([&value])
            .any(|held| exists!(*held, viewed { stop View(..), Lookup(..) | Extreme(..) => true }))
        {
            fired("nested-total");
        }
        defined(self.definition(column_kind, order, value).view(), self.keys.iter().map(|(_, outer)| *outer))
    }

    /// The cell that counts the held rows at each value of `order`.
    pub fn ordered(&self, order: Expr) -> Cell {
        self.cell(ColumnKind::Ordered, Some(order), int(1))
    }
}
