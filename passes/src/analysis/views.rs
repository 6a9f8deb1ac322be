//! A view's definition, taken apart and put together.

use passmill_framework::{Branch, collect, fresh, rename_binders};
use passmill_ir::viewed::{self, *};
use passmill_ir::{ColumnKind, Kind, given_parts, type_of};
use rustc_hash::FxHashSet;

use super::loop_nest::{LoopNest, Source};
use super::terms::{kind_of, leaves, pack};

pub struct ViewDefinition {
    pub column_kind: ColumnKind,
    /// Its sources and filters.
    pub nest: LoopNest,
    pub keys: Vec<Expr>,
    pub order: Option<Expr>,
    /// The number to add, or the member.
    pub value: Expr,
}

impl ViewDefinition {
    /// The definition with variables of its own.
    pub fn freshened(whole: View) -> ViewDefinition {
        let View(column_kind, rows) = whole.view();
        ViewDefinition::of_nest(column_kind, LoopNest::of(rename_binders(rows, |_| fresh("row"))))
    }

    pub fn of(whole: View) -> ViewDefinition {
        let View(column_kind, rows) = whole.view();
        ViewDefinition::of_nest(column_kind, LoopNest::of(rows))
    }

    /// Reads the keys, order and value from the nest's head.
    pub fn of_nest(column_kind: ColumnKind, nest: LoopNest) -> ViewDefinition {
        let mut keys = nest.head().and_then(given_parts).expect("a view's rows are tuples");
        let value = keys.pop().expect("a view's rows hold a value");
        let order = if column_kind == ColumnKind::Ordered { keys.pop() } else { None };
        ViewDefinition { column_kind, nest, keys, order, value }
    }

    pub fn view(&self) -> View {
        let head = make_tuple(self.keys.iter().copied().chain(self.order).chain([self.value]));
        view(self.column_kind, self.nest.giving(head).rows())
    }

    /// Whether it counts the rows of a Set by their whole value, so that each count is 0 or 1.
    pub fn is_flag(&self) -> bool {
        (self.column_kind, self.value) == (ColumnKind::Total, int(1)) && self.tells_rows_apart()
    }

    /// Whether its rows are those of a Set, and each is all there in its keys and its value.
    pub fn tells_rows_apart(&self) -> bool {
        matches!(self.nest.sources[..], [source] if kind_of(source.collection) == Some(Kind::Set) && self.holds_whole(source))
    }

    /// Whether a source's row is all there in its keys and its value.
    pub fn holds_whole(&self, source: Source) -> bool {
        let kept: FxHashSet<Expr> = self.keys.iter().copied().chain(leaves(self.value)).collect();
        leaves(source.variable()).iter().all(|leaf| kept.contains(leaf))
    }

    /// The Set of the keys that a count has.
    pub fn key_set(&self) -> Expr {
        keys_of(self.view(), collection_type(Kind::Set, type_of(pack(&self.keys))))
    }
}

/// The views that a node reads, without those that their definitions read.
pub fn views_in(node: impl Branch<Lang = Lang>) -> Vec<View> {
    collect!(node, viewed { stop View(..) => this })
}

/// The count of whose keys the view is a plain list.
pub fn listed_count(view: View) -> Option<View> {
    let ViewDefinition { column_kind, nest, keys, value, .. } = ViewDefinition::of(view);
    let ([source], [], []) = (&nest.sources[..], &nest.conditions[..], &keys[..]) else { return None };
    let KeysOf(count, _) = source.collection.view() else { return None };
    (column_kind == ColumnKind::Group && value == source.variable()).then_some(count)
}
