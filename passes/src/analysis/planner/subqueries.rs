//! Unnests a correlated `exists`, and reduces a join by a semi-join.

use passmill_framework::{Name, free_names, freshen};
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, Kind, type_of};

use super::access_path::Comparison;
use super::maintainable::Position;
use super::{Planner, Purpose};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

impl Planner<'_> {
    /// An `exists` that depends on both the row and the arguments, tied to one of them by equalities
    /// only, becomes a loop over the distinct values that would meet those:
    /// `p in x.tags` is `t <- distinct x.tags, t == p`, which an index by `t` serves.
    pub(super) fn unnest_exists(&self, nest: &LoopNest) -> Option<Rows> {
        let names = nest.names();
        let has_key = |condition: &Expr| {
            Comparison::of(*condition, &names).is_some_and(|key| key.op == BinOp::Eq && !key.is_constant())
        };
        if self.purpose == Purpose::Delta || nest.conditions.iter().any(has_key) {
            return None;
        }
        let (at, (source, equalities)) = (0..)
            .zip(&nest.conditions)
            .find_map(|(at, condition)| Some((at, self.as_key(*condition, nest)?)))?;
        fired("exists-as-key");
        let mut nest = nest.swapping(at, equalities);
        nest.sources.push(source);
        Some(nest.rows())
    }

    /// The source of distinct values, and the equalities on it, that stand for the condition.
    pub(super) fn as_key(&self, condition: Expr, nest: &LoopNest) -> Option<(Source, Vec<Expr>)> {
        let Exists(rows) = condition.view() else { return None };
        let names = nest.names();
        if has_extern(condition) || !mentions(condition, &names) || mentions_only(condition, &names) {
            return None;
        }
        let own = self.propagate_equalities(LoopNest::of(freshen(rows)));
        let own_names = own.names();
        let owned = own.sources.iter().any(|source| mentions(source.collection, &names));
        let is_foreign = |name: &Name| !own_names.contains(name) && names.contains(name) != owned;
        let foreign = |expr: Expr| free_names(expr).iter().any(is_foreign);
        let (ties, kept): (Vec<Expr>, Vec<Expr>) =
            own.conditions.iter().partition(|condition| foreign(**condition));
        let tie = |condition: Expr| {
            Comparison::of(condition, &own_names).filter(|tie| tie.op == BinOp::Eq && !foreign(tie.inner))
        };
        let ties = ties.into_iter().map(tie).collect::<Option<Vec<_>>>()?;
        own.head()
            .filter(|_| !ties.is_empty() && !own.sources.iter().any(|source| foreign(source.collection)))?;
        let values = pack(&ties.iter().map(|tie| tie.inner).collect::<Vec<_>>());
        let collection = distinct(Kind::Set, LoopNest { conditions: kept, ..own.giving(values) }.rows());
        if owned {
            self.in_view(collection, &nest.sources, Position::Key)?;
        }
        let (name, value) = variable("key", type_of(values));
        let equalities =
            unpack(value, ties.len()).into_iter().zip(ties).map(|(part, tie)| equal(part, tie.outer));
        Some((Source { name, collection }, equalities.collect()))
    }

    /// A filter on a join's first collection that keeps only the rows with a match in the others. A
    /// loop over those costs no more than the join's output.
    pub(super) fn semi_join_filter(&self, nest: &LoopNest, root: &[Name]) -> Option<Expr> {
        let component = nest.components(&[]).into_iter().find(|names| names.contains(&root[0]))?;
        let others: Vec<Name> = component.iter().copied().filter(|name| !root.contains(name)).collect();
        let mut matches = nest.restricted_to(&others, int(1));
        matches.conditions.retain(|condition| mentions_only(*condition, &component));
        let joins = matches.sources.iter().any(|source| self.summary.is_relation(source.collection));
        if self.purpose == Purpose::Delta || !joins || nest.has_extern() {
            return None;
        }
        let sources: Vec<Source> =
            nest.sources.iter().copied().filter(|source| root.contains(&source.name)).collect();
        let filter = self.in_view(exists(freshen(matches.rows())), &sources, Position::Value)?;
        fired("semi-join");
        Some(filter)
    }
}
