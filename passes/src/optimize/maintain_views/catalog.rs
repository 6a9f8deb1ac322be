//! The catalog of materialized views, and the tables that hold them: their names, columns and comments.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, cases, collect, on_each, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{ColumnKind, Distribution, Sign, exact_type_of, given_parts, is_floating, type_of};
use rustc_hash::{FxHashMap, FxHashSet};

use super::multiplicities::Multiplicity;
use super::projections::{Projection, covers, rows_of_group, union};
use crate::analysis::loop_nest::Source;
use crate::analysis::rules::fired;
use crate::analysis::shared_queries::as_written;
use crate::analysis::terms::{leaves, name_hint};
use crate::analysis::views::{ViewDefinition, views_in};
use passmill_ir::spell_view;

/// A view, and where it is kept.
#[derive(Clone)]
pub struct MaterializedView {
    pub view: View,
    pub table: Name,
    pub column: Name,
    /// The clauses that it serves.
    pub origin: Origin,
    users: Vec<Name>,
    /// Whether its groups are likely to have one member each.
    is_mostly_unique: bool,
    /// Whether its triggers have been placed.
    has_triggers: bool,
    /// Whether only deltas read it.
    is_auxiliary: bool,
}

pub struct Catalog {
    kept: Vec<MaterializedView>,
    /// How many have been measured; and of those that may be waiting, the complexity and position.
    measured: usize,
    waiting: BinaryHeap<((usize, usize), Reverse<usize>)>,
    /// Where the first and the latest copy of each view are.
    copies: FxHashMap<View, (usize, usize)>,
    /// Where the groups of the same rows at the same keys are.
    groups: FxHashMap<View, Vec<usize>>,
    /// By column, the auxiliary groups that are not kept.
    pub projections: FxHashMap<Name, Projection>,
    serials: FxHashMap<String, u32>,
    states: FxHashMap<Name, Origin>,
    /// That of the view whose triggers are being placed, which its auxiliary views serve too.
    serving: Option<Origin>,
    numbered: Vec<Name>,
    unique_keys: Vec<Item>,
    maps: Vec<Expr>,
    /// For updates of a total whose key is a row of a Set: whether the row is in the Set at that moment.
    /// Equal updates that differ in this say nothing.
    pub presence: FxHashMap<Stmt, Option<Multiplicity>>,
}

impl Catalog {
    pub fn new(items: List<Item>) -> Catalog {
        let mut serials = FxHashMap::default();
        let states = collect!(items, viewed { stop State(name, _) => (name, Origin::of(this)), stop Op(..) });
        for (name, _) in &states {
            let serial = serials.entry(name.as_str().to_owned()).or_default();
            *serial = name.serial().max(*serial);
        }
        let numbered = collect!(items, viewed { stop Numbered(name) => name, stop Op(..) });
        Catalog {
            kept: Vec::new(),
            measured: 0,
            waiting: BinaryHeap::new(),
            copies: FxHashMap::default(),
            groups: FxHashMap::default(),
            projections: FxHashMap::default(),
            serials,
            states: states.into_iter().collect(),
            serving: None,
            numbered,
            unique_keys: collect!(items, viewed { stop UniqueKey(..) => this, stop Op(..) }),
            maps: collect!(items, viewed { stop IsMap(name, ty) => state_var(name, ty), stop Op(..) }),
            presence: FxHashMap::default(),
        }
    }

    pub fn position(&self, view: View) -> Option<usize> {
        self.copies.get(&view).map(|(first, _)| *first)
    }

    /// The copy of the view that methods and definitions read.
    pub fn shared(&mut self, view: View) -> &MaterializedView {
        let at = self.position(view).unwrap_or_else(|| self.add(view, None));
        &self.kept[at]
    }

    /// Records that a method reads the view.
    pub fn request(&mut self, view: View, user: Name, distribution: Distribution, origin: Origin) {
        let at = self.position(view).unwrap_or_else(|| self.add(view, Some(user)));
        self.kept[at].users.push(user);
        self.kept[at].origin |= origin;
        self.kept[at].is_mostly_unique |= distribution == Distribution::MostlyUnique;
    }

    /// A copy for a delta query to read: one whose own triggers are yet to be placed.
    pub fn auxiliary(&mut self, view: View) -> &MaterializedView {
        let at = self.waiting_copy(view);
        &self.kept[at]
    }

    fn waiting_copy(&mut self, view: View) -> usize {
        let waiting =
            self.copies.get(&view).map(|(_, latest)| *latest).filter(|at| !self.kept[*at].has_triggers);
        waiting.unwrap_or_else(|| {
            let at = self.add(view, None);
            self.kept[at].is_auxiliary = true;
            at
        })
    }

    pub fn most_complex_waiting(
        &mut self,
        complexity: impl Fn(View) -> (usize, usize),
    ) -> Option<(usize, (usize, usize))> {
        let new = std::mem::replace(&mut self.measured, self.kept.len())..self.kept.len();
        self.waiting.extend(new.map(|at| (complexity(self.kept[at].view), Reverse(at))));
        std::iter::from_fn(|| self.waiting.pop())
            .map(|(complexity, Reverse(at))| (at, complexity))
            .find(|(at, _)| !self.kept[*at].has_triggers)
    }

    /// The view whose triggers are to be placed, unless a wider group takes its place.
    pub fn begin(&mut self, at: usize) -> Option<MaterializedView> {
        self.serving = Some(self.kept[at].origin);
        self.share_groups(self.kept[at].view);
        (!std::mem::replace(&mut self.kept[at].has_triggers, true)).then(|| self.kept[at].clone())
    }

    /// Groups that are all still waiting are in step wherever any of them is read, so one can stand for another.
    fn share_groups(&mut self, view: View) {
        let View(ColumnKind::Group, _) = view.view() else { return };
        let waiting = self.groups[&rows_of_group(view)].iter().filter(|at| !self.kept[**at].has_triggers);
        // A member that holds a lookup is replaced when a delta changes that, which may be in a loop over the group.
        let (auxiliary, requested): (Vec<usize>, Vec<usize>) = waiting
            .filter(|at| views_in(ViewDefinition::of(self.kept[**at].view).value).is_empty())
            .partition(|at| self.kept[**at].is_auxiliary);
        let mut unserved = Vec::new();
        for narrow in auxiliary {
            match requested.iter().find(|wide| covers(self.kept[**wide].view, self.kept[narrow].view)) {
                Some(&wide) => self.project(narrow, wide),
                None => unserved.push(narrow),
            }
        }
        if unserved.len() > 1 {
            let wide = self.waiting_copy(union(&unserved.iter().map(|at| self.kept[*at].view).collect_vec()));
            unserved
                .into_iter()
                .filter(|narrow| *narrow != wide)
                .for_each(|narrow| self.project(narrow, wide));
        }
    }

    fn project(&mut self, narrow: usize, wide: usize) {
        fired("wider-group");
        self.kept[narrow].has_triggers = true;
        let (narrow, wide) = (self.kept[narrow].clone(), &mut self.kept[wide]);
        wide.origin |= narrow.origin;
        let projection =
            Projection { narrow: narrow.view, wide: wide.view, table: wide.table, column: wide.column };
        self.projections.insert(narrow.column, projection);
    }

    fn add(&mut self, view: View, user: Option<Name>) -> usize {
        let definition = ViewDefinition::of(view);
        let first = definition.nest.sources[0];
        let of_map = |at| self.maps.contains(&first.collection).then(|| get_part(first.variable(), at));
        let word = |value: Expr| match value.view() {
            _ if Some(value) == of_map(0) => "key".to_owned(),
            other if Some(value) == of_map(1) || matches!(other, Var(..)) => "value".to_owned(),
            _ => name_hint(value),
        };
        let mut source = name_hint(first.collection);
        if let Some(user) = user.filter(|_| !definition.nest.conditions.is_empty()) {
            source = format!("{source}_for_{}", as_written(user));
        }
        let keys = definition.keys.iter().map(|key| word(*key)).unique().take(3).join("_");
        let table = if keys.is_empty() { source } else { format!("{source}_by_{keys}") };
        let role = match (definition.column_kind, definition.order) {
            (ColumnKind::Group, _) if self.is_by_map_key(&definition) => given_parts(definition.value)
                .unwrap_or(vec![definition.value])
                .into_iter()
                .take(2)
                .map(word)
                .join("_"),
            (ColumnKind::Group, _) => "members".to_owned(),
            (_, Some(order)) => format!("{}_order", word(order)),
            _ if definition.is_flag() => "present".to_owned(),
            _ if matches!(definition.value.view(), Int(1) | Long(1)) => "count".to_owned(),
            _ => format!("{}_sum", word(definition.value)),
        };
        let (column, table) = (self.name(format!("{table}_{role}")), self.name(table));
        let at = self.kept.len();
        self.kept.push(MaterializedView {
            // An auxiliary view does not come from the op whose delta first read it.
            view: self.serving.map_or(view, |origin| origin.give_to(view)),
            table,
            column,
            origin: self.serving.unwrap_or_else(|| Origin::within(view)),
            users: Vec::new(),
            is_mostly_unique: false,
            has_triggers: false,
            is_auxiliary: false,
        });
        if definition.column_kind == ColumnKind::Group {
            self.groups.entry(rows_of_group(view)).or_default().push(at);
        }
        self.copies.entry(view).or_insert((at, at)).1 = at;
        at
    }

    /// Whether its keys hold that of the one Map that it reads, so that each has one row at most.
    fn is_by_map_key(&self, definition: &ViewDefinition) -> bool {
        matches!(definition.nest.sources[..], [source] if self.maps.contains(&source.collection)
            && leaves(get_part(source.variable(), 0)).iter().all(|part| definition.keys.contains(part)))
    }

    fn name(&mut self, text: String) -> Name {
        let serial = self.serials.entry(text.clone()).or_default();
        *serial += 1;
        Name::numbered(&text, *serial)
    }

    /// The declarations of the tables, for the ops that update them.
    pub fn into_items(self, ops: &[Item]) -> impl Iterator<Item = Item> + use<> {
        let subtracted_from = |op: &Item| collect!(*op, viewed { Adjust(column, Sign::Minus, _) | Shift(column, _, Sign::Minus, _) => column });
        let subtracted_from = FxHashSet::from_iter(ops.iter().flat_map(subtracted_from));
        let declarations = on_each(self.kept.iter().map(|kept| kept.view).collect_vec(), move |at, _| {
            let kept = &self.kept[at];
            if self.projections.contains_key(&kept.column) {
                return [None; 2];
            }
            let holds =
                (self.position(kept.view) == Some(at)).then(|| holds(kept.table, kept.column, kept.view));
            let read = collect!(kept.view, viewed { StateVar(name, _) => self.states.get(&name).copied() });
            let origin = read.into_iter().flatten().collect::<Origin>() | kept.origin;
            let table = self.table(kept, subtracted_from.contains(&kept.column));
            [Some(table), holds].map(|item| Some(origin.give_to(item?)))
        });
        declarations.flatten().flatten()
    }

    fn table(&self, kept: &MaterializedView, is_subtracted_from: bool) -> Item {
        let definition = ViewDefinition::of(kept.view);
        let distribution = |values: &[Expr]| {
            let is_number = |source: &&Source| {
                matches!(source.collection.view(), StateVar(name, _) if self.numbered.contains(&name))
                    && values == [source.variable()]
            };
            definition
                .nest
                .sources
                .iter()
                .find(is_number)
                .map_or(Distribution::Unknown, |_| Distribution::RowNumber)
        };
        let amount = match type_of(definition.value) {
            ty if is_floating(ty) && is_subtracted_from => {
                fired("exact-sum");
                exact_type_of(ty)
            }
            ty => ty,
        };
        let column = match (definition.column_kind, definition.order) {
            (ColumnKind::Group, _) => {
                let members = match distribution(&[definition.value]) {
                    Distribution::RowNumber if definition.nest.sources.len() == 1 => Distribution::RowNumber,
                    _ if let [source] = definition.nest.sources[..]
                        && is_unique(source, &definition.keys, &self.unique_keys) =>
                    {
                        fired("unique-key");
                        if self.is_by_map_key(&definition) {
                            Distribution::Sole
                        } else {
                            Distribution::Unique
                        }
                    }
                    _ if kept.is_mostly_unique && !definition.keys.is_empty() => Distribution::MostlyUnique,
                    _ if definition.tells_rows_apart() => Distribution::Distinct,
                    _ => Distribution::Unknown,
                };
                group(kept.column, type_of(definition.value), members)
            }
            (_, Some(order)) => ordered(kept.column, type_of(order), amount),
            _ if definition.is_flag() => flag(kept.column),
            _ => total(kept.column, amount),
        };
        let users = if kept.users.is_empty() {
            "updates".to_owned()
        } else {
            kept.users.iter().map(|user| as_written(*user)).unique().join(", ")
        };
        let comment = format!("For {users}: {}.", spell_view(kept.view));
        table(
            kept.table,
            comment.as_str().into(),
            definition.keys.iter().map(|key| type_of(*key)),
            distribution(&definition.keys),
            [column],
        )
    }
}

/// Whether a hint says that no two rows of the source agree on these keys.
pub fn is_unique(source: Source, keys: &[Expr], hints: &[Item]) -> bool {
    let StateVar(state, _) = source.collection.view() else { return false };
    let says_so = |hint: &Item| {
        cases!(*hint, viewed {
            UniqueKey(own, Param(row, _), key) if own == state => {
                leaves(substitute(key, row, source.variable())).iter().all(|part| keys.contains(part))
            }
            _ => false,
        })
    };
    hints.iter().any(says_so)
}
