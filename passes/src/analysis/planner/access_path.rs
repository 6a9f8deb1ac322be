//! AccessPath paths. Sorts a comprehension's conditions by what an index can do with them: the filter of a partial
//! index, a key, a range, or a residual test.

use passmill_framework::{Name, exists};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, ColumnKind, type_of};

use super::Planner;
use super::maintainable::Position;
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;
use passmill_ir::spell_expr;

/// An inner expression, as written and as a view holds it.
#[derive(Clone, Copy)]
pub struct IndexKey {
    pub written: Expr,
    pub stored: Expr,
}

/// How to reach, by index, the rows of some of a comprehension's sources.
pub struct AccessPath {
    /// The sources that the index holds, and its filters.
    pub indexed: LoopNest,
    /// Each key, and the outer value that it must equal.
    pub keys: Vec<(IndexKey, Expr)>,
    pub range: Option<Range>,
    /// All that is left to do for each row that the index gives.
    pub residual: LoopNest,
    /// Whether a view of the held rows may call an extern on each, as nothing rules one out but its filters.
    takes_externs: bool,
    /// All that a view of them computes for its sources, filters and keys.
    computed: Vec<Expr>,
}

#[derive(Clone, Copy)]
pub struct Range {
    pub order: IndexKey,
    pub lower: Bound,
    pub upper: Bound,
}

/// A condition `inner op outer`, which an index on `inner` can serve.
#[derive(Clone, Copy)]
pub struct Comparison {
    pub op: BinOp,
    pub inner: Expr,
    pub outer: Expr,
}

impl Comparison {
    /// Reads a condition that compares something of the variables with something that has none of them.
    pub fn of(condition: Expr, names: &[Name]) -> Option<Comparison> {
        let Binary(op, left, right) = condition.view() else { return None };
        let found = match (op.is_comparison(), mentions(left, names), mentions(right, names)) {
            (true, true, false) => Comparison { op, inner: left, outer: right },
            (true, false, true) => Comparison { op: op.mirrored(), inner: right, outer: left },
            _ => return None,
        };
        Some(match found.op == BinOp::Ne && type_of(left) == bool_type() {
            true => Comparison { op: BinOp::Eq, outer: not(found.outer), ..found },
            false => found,
        })
    }

    /// Whether the outer side is the same in every call, which makes the condition a filter.
    pub fn is_constant(self) -> bool {
        !exists!(self.outer, viewed { Var(..) | StateVar(..) | Call(..) => true, Defined(..) | Cell(..) => true })
    }

    pub fn is_lower(self) -> bool {
        matches!(self.op, BinOp::Gt | BinOp::Ge)
    }

    pub fn is_bound(self) -> bool {
        !matches!(self.op, BinOp::Eq | BinOp::Ne)
    }

    pub fn is_strict(self) -> bool {
        matches!(self.op, BinOp::Gt | BinOp::Lt)
    }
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
        for (at, &condition) in nest.conditions.iter().enumerate() {
            let fits = |more: &Expr| self.is_affordable(so_far.iter().copied().chain([*more]));
            let comparison = Comparison::of(condition, &all);
            let held_side =
                comparison.filter(|found| !found.is_constant()).map_or(condition, |found| found.inner);
            // An index would compute the other side once, even if no row got as far.
            let calls_on_rows = |side: Expr| has_extern(side) && has_loop(side);
            let movable = !has_extern(condition)
                || rest.is_empty()
                    && bounds.is_empty()
                    && !comparison.is_some_and(|found| calls_on_rows(found.outer))
                    && (!has_extern(held_side) || calls_early && keys.is_empty());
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
                let indexed = comparison.filter(|comparison| !comparison.is_constant()).and_then(held);
                so_far.extend(indexed.map(|(_, held)| held.stored));
                match indexed {
                    Some((comparison, held)) if comparison.is_bound() => bounds.push((at, comparison, held)),
                    Some((comparison, held)) => keys.push((held, self.expr(comparison.outer))),
                    None => rest.push(at),
                }
            }
        }
        let range = self.choose_range(&bounds, &mut rest);
        rest.sort_unstable();
        // One order for all spellings lets them share a view.
        keys.sort_by_cached_key(|(key, _)| spell_expr(key.stored));
        if filters.len() > 1 && !filters.iter().any(|filter| has_extern(*filter)) {
            filters.sort_by_cached_key(|filter| (has_loop(*filter), spell_expr(*filter)));
        }
        Some(AccessPath {
            computed: so_far,
            takes_externs: calls_early && keys.is_empty() && range.is_none() && rest.is_empty(),
            indexed: LoopNest { sources, conditions: filters, tail: nest.tail },
            keys,
            range,
            residual: LoopNest {
                sources: others,
                conditions: rest.into_iter().map(|at| nest.conditions[at]).collect(),
                tail: nest.tail,
            },
        })
    }

    /// A value of each held row, as their view would compute it, if that can.
    pub(super) fn view_value(&self, access: &AccessPath, value: Expr, position: Position) -> Option<Expr> {
        (access.takes_externs || !has_extern(value)).then_some(())?;
        let stored = self.in_view(value, &access.indexed.sources, position)?;
        self.is_affordable(access.computed.iter().copied().chain([stored])).then_some(stored)
    }

    /// The range over the order with most bounds. The other bounds join `rest`.
    fn choose_range(&self, bounds: &[(usize, Comparison, IndexKey)], rest: &mut Vec<usize>) -> Option<Range> {
        let count = |order: Expr| bounds.iter().filter(|(_, other, _)| other.inner == order).count();
        let &(.., order) = bounds.iter().rev().max_by_key(|(_, bound, _)| count(bound.inner))?;
        let mut range = Range { order, lower: unbounded(), upper: unbounded() };
        for &(at, bound, _) in bounds {
            let side = if bound.is_lower() { &mut range.lower } else { &mut range.upper };
            if bound.inner != order.written || *side != unbounded() {
                rest.push(at);
            } else {
                *side = if bound.is_strict() { exclusive } else { inclusive }(self.expr(bound.outer));
            }
        }
        Some(range)
    }

    /// The access to all of a comprehension that has one collection of state, if nothing is left over.
    pub(super) fn whole_access(&self, nest: &LoopNest) -> Option<AccessPath> {
        let relations = nest.sources.iter().filter(|source| self.summary.is_relation(source.collection));
        (relations.count() == 1)
            .then(|| self.access(nest, &nest.names()))?
            .filter(|access| access.residual.conditions.is_empty())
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
            .any(|held| exists!(*held, viewed { stop View(..), Lookup(..) => true }))
        {
            fired("nested-total");
        }
        defined(self.definition(column_kind, order, value).view(), self.keys.iter().map(|(_, outer)| *outer))
    }

    /// The cell that counts the held rows at each value of `order`.
    pub fn ordered(&self, order: Expr) -> Cell {
        self.cell(ColumnKind::Ordered, Some(order), int(1))
    }

    /// The bounds, if the only range is over `order`.
    pub fn bounds_on(&self, order: Expr) -> Option<(Bound, Bound)> {
        match self.range {
            None => Some((unbounded(), unbounded())),
            Some(range) => (range.order.written == order).then_some((range.lower, range.upper)),
        }
    }
}
