//! Unnests a correlated `exists`, and reduces a join by a semi-join.

use passmill_framework::{Name, collect, free_names, freshen};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, Kind, type_of};

use super::comparison::Comparison;
use super::index_scan::{MOST_SIDES, by_smallest};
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
        let led_by = |(at, condition): (usize, &Expr)| {
            let (source, equalities) = self.as_key(*condition, nest)?;
            let mut led = nest.swapping(at, equalities);
            led.sources.push(source);
            // A search of other state is as large as the rows that it has before they meet these. Within a loop,
            // where each level would double the code, the first search leads.
            let counted = match source.collection.view() {
                Distinct(_, rows) if !mentions(source.collection, &names) && !self.guarded.get() => rows,
                _ => LoopNest { conditions: vec![*condition], ..nest.giving(int(1)) }.rows(),
            };
            Some((counted, led.rows()))
        };
        let ways: Vec<(Rows, Rows)> =
            (0..).zip(&nest.conditions).filter_map(led_by).take(MOST_SIDES).collect();
        let &(_, first) = ways.first()?;
        fired("exists-as-key");
        if ways.len() == 1 || nest.has_extern() {
            return Some(first);
        }
        let ways =
            Vec::from_iter(ways.into_iter().map(|(counted, rows)| (sum(freshen(ones(counted))), rows)));
        // Any other size would be a view of a join.
        let is_own = |way: &(Expr, Rows)| {
            collect!(way.0, viewed { For(_, source @ StateVar(..), _) => source }).len() == 1
        };
        let can_compare = ways.iter().all(is_own)
            && ways.iter().all(|(size, _)| !has_loop(self.expr(*size)))
            && self.may_split(nest);
        if can_compare { by_smallest(ways) } else { Some(first) }
    }

    /// Where the rows at one key are each tested for a row at another, both become sources, so that either can lead.
    pub(super) fn as_intersection(&self, nest: &LoopNest) -> Option<Rows> {
        let names = nest.names();
        (self.purpose == Purpose::Query && !nest.has_extern()).then_some(())?;
        self.access(nest, &names[..1]).filter(|access| !access.keys.is_empty())?;
        let joined = |condition: Expr| {
            let Exists(rows) = condition.view() else { return None };
            let own = self.plain_conditions(&LoopNest::of(freshen(rows)));
            let [source] = own.sources[..] else { return None };
            let keys = own.conditions.iter().filter_map(|it| Comparison::of(*it, &[source.name]));
            let keys: Vec<Comparison> = keys.filter(|key| key.op == BinOp::Eq).collect();
            // At most one row of a Set meets them all, so the join repeats nothing.
            let is_single = kind_of(source.collection) == Some(Kind::Set)
                && leaves(source.variable()).iter().all(|leaf| keys.iter().any(|key| key.inner == *leaf));
            let has_own_key = keys.iter().any(|key| !mentions(key.outer, &names) && !key.is_constant());
            let fits = is_single && has_own_key && mentions(condition, &names) && own.head().is_some();
            (fits && self.summary.is_relation(source.collection)).then_some((source, own.conditions))
        };
        let (at, (source, conditions)) =
            (0..).zip(&nest.conditions).find_map(|(at, it)| Some((at, joined(*it)?)))?;
        let mut nest = nest.swapping(at, conditions);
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
