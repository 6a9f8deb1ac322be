//! Which joins a view may hold, and what a join's conditions imply about each of its collections.

use itertools::Itertools;
use passmill_framework::Name;
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, ColumnKind, Kind, type_of};

use super::access_path::AccessPath;
use super::maintainable::Position;
use super::{Consumer, Planner, Purpose};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::views_in;

/// A write to a join of this many collections has up to `2^n - 1` terms.
const MOST_JOINED: usize = 4;
/// Where equalities tie different collections together, a write has one term, and each edge needs few views.
const MOST_JOINED_BY_KEYS: usize = 10;

impl Planner<'_> {
    /// The variables that run over collections of state.
    pub(super) fn roots(&self, nest: &LoopNest) -> Vec<Name> {
        let roots = nest.sources.iter().filter(|source| self.summary.is_relation(source.collection));
        roots.map(|root| root.name).collect()
    }

    /// What each row adds to a count that must not come back to 0. A join can have 2^32 rows.
    pub(super) fn unit(&self, nest: &LoopNest) -> Expr {
        if self.roots(nest).len() > 1 { long(1) } else { int(1) }
    }

    /// Whether the deltas of the join take little enough code.
    pub(super) fn is_small_join(&self, nest: &LoopNest) -> bool {
        let count = self.roots(nest).len();
        let repeats =
            nest.sources.len() - nest.sources.iter().map(|source| source.collection).unique().count();
        count <= MOST_JOINED || count <= MOST_JOINED_BY_KEYS && repeats <= 2 && is_equijoin(nest)
    }

    /// Whether one row decides all the keys, so that there are no more keys than rows.
    pub(super) fn has_few_keys(&self, nest: &LoopNest, keys: Expr) -> bool {
        self.roots(nest).into_iter().any(|root| mentions_only(keys, &nest.owned_by(root)))
    }

    /// The access to all of a join, if nothing is left over.
    pub(super) fn join_access(&self, nest: &LoopNest) -> Option<AccessPath> {
        (!self.roots(nest).is_empty() && self.is_small_join(nest))
            .then(|| self.access(nest, &nest.names()))?
            .filter(|access| access.residual.conditions.is_empty())
    }

    /// The join without the sources that another can stand for, which only repeat its rows.
    pub(super) fn minimized(&self, nest: LoopNest) -> LoopNest {
        let folded = nest.sources.iter().permutations(2).find_map(|pair| {
            let (kept, spare) = (pair[0], pair[1]);
            (kept.collection == spare.collection && self.summary.is_relation(kept.collection))
                .then_some(())?;
            let rest = nest.fixing(spare.name, kept.variable());
            let is_implied = rest.tail == nest.tail
                && rest.sources.iter().all(|source| nest.sources.contains(source))
                && rest.conditions.iter().all(|condition| nest.conditions.contains(condition));
            is_implied.then_some(LoopNest {
                conditions: rest.conditions.iter().copied().unique().collect(),
                ..rest
            })
        });
        folded.map_or(nest, |smaller| self.minimized(smaller))
    }

    /// `(a.x == 1 and b.y == 2) or (a.x == 3 and b.y == 4)` lets only two kinds of `a` into an index.
    pub(super) fn implied_filters(&self, nest: &LoopNest) -> Vec<Expr> {
        let owners = self.roots(nest).into_iter().map(|root| nest.owned_by(root)).collect_vec();
        let implied = |(&condition, owned): (&Expr, &Vec<Name>)| {
            let is_own = |part: &Expr| {
                mentions(*part, owned) && mentions_only(*part, owned) && views_in(*part).is_empty()
            };
            let sides = operands(BinOp::Or, condition);
            (sides.len() > 1 && !mentions_only(condition, owned) && !has_extern(condition))
                .then(|| {
                    any_of(
                        sides
                            .into_iter()
                            .map(|side| all_of(operands(BinOp::And, side).into_iter().filter(is_own))),
                    )
                })
                .filter(|filter| *filter != bool(true) && !nest.conditions.contains(filter))
        };
        nest.conditions.iter().cartesian_product(&owners).filter_map(implied).collect()
    }

    /// The rows of a long chain of joins that takes no argument, kept whole. To list them by following the chain
    /// would take a lookup for each link.
    pub(super) fn stored_join(&self, nest: &LoopNest, consumer: Consumer) -> Option<Rows> {
        let is_chain = self.roots(nest).len() > 2 && nest.sources.iter().map(|it| it.collection).all_unique();
        (is_chain && is_equijoin(nest) && consumer == Consumer::AnyOrder && self.purpose == Purpose::Query)
            .then_some(())?;
        let access =
            self.join_access(nest).filter(|access| access.keys.is_empty() && access.range.is_none())?;
        let row = self.view_value(&access, nest.head()?, Position::Value)?;
        fired("stored-join");
        let all = collection_type(Kind::Bag, type_of(row));
        Some(rows_of(members(access.cell(ColumnKind::Group, None, row), all)))
    }
}

/// Whether equalities alone connect all the sources.
pub(super) fn is_equijoin(nest: &LoopNest) -> bool {
    let mut equalities = nest.clone();
    equalities.conditions.retain(|condition| matches!(condition.view(), Binary(BinOp::Eq, ..)));
    equalities.components(&[]).len() == 1
}
