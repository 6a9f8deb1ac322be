//! `distinct` is the keys of a count. Those are a Set like any other, on which views can be built.

use passmill_ir::viewed::*;
use passmill_ir::{BinOp, ColumnKind, Kind, element_type, type_of};

use super::maintainable::Position;
use super::{Consumer, Planner, Purpose};
use crate::analysis::loop_nest::{LoopNest, Source};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;

impl Planner<'_> {
    /// The distinct rows, as rows over the keys of a count.
    pub(super) fn distinct(&self, consumer: Consumer, rows: Rows) -> Option<Rows> {
        let nest = self.propagate_equalities(LoopNest::of(rows));
        let names = nest.names();
        let in_order = consumer == Consumer::InOrder && nest.reads_list();
        if self.purpose == Purpose::Delta || in_order || has_extern(rows) {
            return None;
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
        let access = self
            .whole_access(&LoopNest { conditions: own, ..nest.clone() })
            .filter(|access| access.range.is_none())?;
        let values = leaves(self.view_value(&access, head, Position::Key)?);

        let mut count = access.definition(ColumnKind::Total, None, int(1));
        count.keys.extend(values);
        if count.is_flag() {
            // The rows of a Set differ already.
            return Some(rows);
        }
        let set = Some(count.key_set()).filter(|set| self.is_affordable([*set]))?;
        let (name, key) = variable("key", element_type(type_of(set)));
        let mut parts = unpack(key, count.keys.len()).into_iter();
        let same_keys: Vec<Expr> = access
            .keys
            .iter()
            .zip(&mut parts)
            .map(|((_, outer), part)| binary(BinOp::Eq, part, *outer))
            .collect();
        let value = assemble(head, &mut parts);
        let later = later.into_iter().map(|condition| replace(on_value(condition), &[(placeholder, value)]));
        fired("distinct");
        let keys =
            LoopNest { sources: vec![Source { name, collection: set }], conditions: outer, tail: one(value) };
        Some(keys.and(same_keys).and(later).rows())
    }

    /// The rows with a source that is a `distinct` replaced, if there is one that can be.
    pub(super) fn distinct_sources(&self, nest: &LoopNest) -> Option<Rows> {
        nest.sources.iter().enumerate().find_map(|(at, source)| {
            let Distinct(_, rows) = source.collection.view() else { return None };
            let mut nest = nest.clone();
            nest.sources[at].collection = collect(Kind::Bag, self.distinct(Consumer::AnyOrder, rows)?);
            Some(passmill_framework::freshen(nest.rows()))
        })
    }

    /// The distinct rows of a collection, each as the tuple of its leaves.
    pub(super) fn key_set_of(&self, source: Source) -> Expr {
        let keys = leaves(source.variable());
        let nest = LoopNest { sources: vec![source], conditions: Vec::new(), tail: one(int(1)) };
        ViewDefinition { column_kind: ColumnKind::Total, nest, keys, order: None, value: int(1) }.key_set()
    }
}
