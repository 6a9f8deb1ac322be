//! `distinct` is the keys of a count. Those are a Set like any other, on which views can be built.

use itertools::Itertools;
use passmill_framework::{freshen, substitute};
use passmill_ir::viewed::*;
use passmill_ir::{BinOp, ColumnKind, Kind, element_type, spell_expr, type_of};

use super::access_path::AccessPath;
use super::comparison::Comparison;
use super::maintainable::Position;
use super::{Consumer, Planner, Purpose};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;

impl Planner<'_> {
    /// The distinct rows, as rows over the keys of a count.
    pub(super) fn distinct(&self, consumer: Consumer, rows: Rows) -> Option<Rows> {
        let nest = LoopNest::of(rows);
        let in_order = consumer == Consumer::InOrder && (nest.reads_list() || nest.head().is_none());
        if self.purpose == Purpose::Delta || in_order || has_extern(rows) {
            return None;
        }
        let nest = self.without_name(&nest).map_or(nest, LoopNest::of);
        let nest = self.distinct_sources(&nest).map_or(nest, LoopNest::of);
        let nest = self.minimized(nest);
        // A listed count has the conditions as they were written.
        let is_grouped = self.roots(&nest).len() > 1 && !self.listed.borrow().is_empty();
        let nest = if is_grouped { self.plain_conditions(&nest) } else { self.propagate_equalities(nest) };
        let names = nest.names();
        if let Some(one_factor) = self.distinct_of_product(&nest) {
            return Some(one_factor);
        }
        let (own, outer): (Vec<Expr>, Vec<Expr>) =
            nest.conditions.iter().partition(|condition| mentions(**condition, &names));
        let head = nest.head()?;
        // What reads the row only through its value can as well be tested on the distinct values.
        let placeholder = variable("value", type_of(head)).1;
        let on_value = |condition: Expr| {
            replace(
                condition,
                &leaves(head)
                    .into_iter()
                    .zip(leaves(placeholder))
                    .filter(|(leaf, _)| mentions(*leaf, &names))
                    .collect::<Vec<_>>(),
            )
        };
        let is_later =
            |condition: &Expr| !mentions_only(*condition, &names) && !mentions(on_value(*condition), &names);
        let (later, own): (Vec<Expr>, Vec<Expr>) = own.into_iter().partition(is_later);
        let access = self.join_access(&LoopNest { conditions: own, ..nest.clone() })?;
        if access.range.is_some() {
            return self.distinct_in_range(&nest, &access);
        }
        let values = leaves(self.view_value(&access, head, Position::Key)?);

        let joins = self.roots(&nest).len() > 1;
        let mut count = access.definition(ColumnKind::Total, None, self.unit(&nest));
        count.keys.extend(values.iter().copied());
        // In the order of a sum's keys, so that both share a table.
        count.keys = count.keys.into_iter().unique().sorted_by_cached_key(|key| spell_expr(*key)).collect();
        if joins && !self.has_few_keys(&nest, make_tuple(count.keys.iter().copied())) {
            // Such a view may outgrow the state, so it must be no larger than what each call would build.
            (access.keys.is_empty() && later.is_empty() || self.is_listed(&access)).then_some(())?;
        }
        if count.is_flag() {
            // The rows of a Set differ already.
            return Some(nest.rows());
        }
        let set = count.key_set();
        let (name, key) = variable("key", element_type(type_of(set)));
        let stored: Vec<(Expr, Expr)> =
            count.keys.iter().copied().zip(unpack(key, count.keys.len())).collect();
        let part = |held: Expr| replace(held, &stored);
        let same_keys = access.keys.iter().map(|(key, outer)| equal(part(key.stored), *outer)).collect_vec();
        let value = assemble(head, &mut values.into_iter().map(part));
        if joins {
            fired("grouped-join");
        }
        self.listed.borrow_mut().push(count.view());
        let later = later.into_iter().map(|condition| replace(on_value(condition), &[(placeholder, value)]));
        fired("distinct");
        let keys =
            LoopNest { sources: vec![Source { name, collection: set }], conditions: outer, tail: one(value) };
        Some(keys.and(same_keys).and(later).rows())
    }

    /// Whether a query lists all the keys that this access is by.
    pub(super) fn is_listed(&self, access: &AccessPath) -> bool {
        let listed = self.listed.borrow();
        access.range.is_none() && listed.contains(&access.definition(ColumnKind::Total, None, long(1)).view())
    }

    /// A sum for one of the groups that a query lists, in one piece like their count.
    pub(super) fn listed_total(&self, nest: &LoopNest) -> Option<Expr> {
        (self.roots(nest).len() > 1 && !self.listed.borrow().is_empty()).then_some(())?;
        let nest = self.plain_conditions(nest);
        self.join_access(&nest).filter(|access| self.is_listed(access))?;
        self.one_total(&nest)
    }

    /// A factor of a product that the value does not read need only have a row.
    fn distinct_of_product(&self, nest: &LoopNest) -> Option<Rows> {
        let head = nest.head()?;
        let (read, others): (Vec<_>, Vec<_>) =
            nest.components(&[head]).into_iter().partition(|names| mentions(head, names));
        let ([read], [_, ..]) = (&read[..], &others[..]) else { return None };
        let values = self.distinct(Consumer::AnyOrder, nest.restricted_to(read, head).rows())?;
        let tests = others.iter().map(|names| exists(nest.restricted_to(names, int(1)).rows()));
        let outer = nest.conditions.iter().copied().filter(|condition| !mentions(*condition, &nest.names()));
        Some(when(all_of(outer.chain(tests)), values))
    }

    /// Either tries each value for a row in the range, or walks the range, whichever is fewer just then.
    fn distinct_in_range(&self, nest: &LoopNest, access: &AccessPath) -> Option<Rows> {
        let (head, names, order) = (nest.head()?, nest.names(), access.range?.order.written);
        let is_bound = |condition: &Expr| {
            Comparison::of(*condition, &names).is_some_and(|it| it.inner == order && !it.is_constant())
        };
        let mut unbounded = nest.clone();
        unbounded.conditions.retain(|condition| !is_bound(condition));
        (self.roots(nest).len() == 1 && unbounded.conditions.len() < nest.conditions.len()).then_some(())?;
        let values = collect(Kind::Bag, self.distinct(Consumer::AnyOrder, freshen(unbounded.rows()))?);
        let counts =
            [length(freshen(values)), sum(freshen(nest.giving(int(1)).rows()))].map(|count| self.expr(count));
        (!counts.iter().any(|count| has_loop(*count)) && self.may_split(nest)).then_some(())?;
        fired("distinct-in-range");
        let (name, value) = variable("value", type_of(head));
        let has_row = self.expr(exists(freshen(nest.and([equal(head, value)]).giving(int(1)).rows())));
        let tried = self.rows(for_(name, values, when(has_row, one(value))), Consumer::AnyOrder);
        let walked = distinct(Kind::Bag, self.rows(freshen(nest.rows()), Consumer::AnyOrder));
        Some(rows_of(cond(binary(BinOp::Lt, counts[0], counts[1]), collect(Kind::Bag, tried), walked)))
    }

    /// The rows with a source that is a `distinct` replaced, if there is one that can be.
    pub(super) fn distinct_sources(&self, nest: &LoopNest) -> Option<Rows> {
        nest.sources.iter().enumerate().find_map(|(at, source)| {
            let Distinct(_, rows) = source.collection.view() else { return None };
            if let Some(narrower) = self.keyed_inside(nest, at) {
                return Some(narrower);
            }
            let values = self.distinct(Consumer::AnyOrder, rows)?;
            let own = LoopNest::of(values);
            let mut nest = nest.clone();
            match own.head() {
                // Each use of the value is then a part of the key, which a lookup by that key can tell.
                Some(value)
                    if !has_loop(value) && !has_extern(make_tuple(nest.conditions.iter().copied())) =>
                {
                    nest = nest.fixing(source.name, value).and(own.conditions);
                    nest.sources.splice(at..at, own.sources);
                }
                _ => nest.sources[at].collection = collect(Kind::Bag, values),
            }
            Some(freshen(nest.rows()))
        })
    }

    /// Moves an argument's key into the `distinct` over a join that it selects from, whose other values are not wanted.
    fn keyed_inside(&self, nest: &LoopNest, at: usize) -> Option<Rows> {
        let Source { name, collection } = nest.sources[at];
        let Distinct(kind, rows) = collection.view() else { return None };
        let (own, names) = (LoopNest::of(rows), nest.names());
        let is_key = |condition: &Expr| {
            let key = Comparison::of(*condition, &names).filter(|it| it.op == BinOp::Eq && !it.is_constant());
            key.is_some_and(|it| mentions_only(it.inner, &[name])) && !has_loop(*condition)
        };
        let key = nest
            .conditions
            .iter()
            .position(is_key)
            .filter(|_| self.roots(&own).len() > 1 && !nest.has_extern())?;
        let mut nest = nest.clone();
        let key = substitute(nest.conditions.remove(key), name, own.head()?);
        nest.sources[at].collection = distinct(kind, own.and([key]).rows());
        Some(freshen(nest.rows()))
    }

    /// The distinct rows of a collection, each as the tuple of its leaves.
    pub(super) fn key_set_of(&self, source: Source) -> Expr {
        let keys = leaves(source.variable());
        let nest = LoopNest { sources: vec![source], conditions: Vec::new(), tail: one(int(1)) };
        ViewDefinition { column_kind: ColumnKind::Total, nest, keys, order: None, value: int(1) }.key_set()
    }
}
