//! Deltas that need different fields of the same rows, at the same keys, read one group that has them all.
//!
//! A count and a sum over one join would otherwise each keep a copy of its rows.

use itertools::Itertools;
use passmill_framework::{List, Name, rewrite, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{Kind, given_parts, type_of};
use rustc_hash::FxHashMap;

use crate::analysis::terms::*;
use crate::analysis::views::ViewDefinition;

/// A group that is not kept, and the column of a wider one that is read in its place.
pub struct Projection {
    pub narrow: View,
    pub wide: View,
    pub table: Name,
    pub column: Name,
}

/// What the groups of the same rows at the same keys have in common.
pub fn rows_of_group(group: View) -> View {
    ViewDefinition { value: int(1), ..ViewDefinition::of(group) }.view()
}

fn stored_parts(group: View) -> Vec<Expr> {
    let member = ViewDefinition::of(group).value;
    given_parts(member).unwrap_or_else(|| vec![member])
}

fn is_within(part: Expr, whole: Expr) -> bool {
    part == whole || matches!(part.view(), GetField(outer, _) | GetPart(outer, _) if is_within(outer, whole))
}

/// Whether each member of one group gives that of another.
pub fn covers(wide: View, narrow: View) -> bool {
    let stored = stored_parts(wide);
    stored_parts(narrow).into_iter().all(|part| stored.iter().any(|whole| is_within(part, *whole)))
}

/// The narrowest group that covers all of these.
pub fn union(groups: &[View]) -> View {
    groups.iter().copied().find(|wide| groups.iter().all(|narrow| covers(*wide, *narrow))).unwrap_or_else(
        || {
            let all = groups.iter().flat_map(|group| stored_parts(*group)).unique().collect_vec();
            let is_outermost =
                |part: &Expr| !all.iter().any(|whole| whole != part && is_within(*part, *whole));
            let value = pack(&all.iter().copied().filter(is_outermost).collect_vec());
            ViewDefinition { value, ..ViewDefinition::of(groups[0]) }.view()
        },
    )
}

/// The ops, with each read of those columns turned to the wider group.
pub fn redirect(ops: List<Item>, projections: &FxHashMap<Name, Projection>) -> List<Item> {
    if projections.is_empty() {
        return ops;
    }
    rewrite!(ops, viewed {
        before View(..) => this,
        before ForEach(row, Members(Cell(_, column, keys), _), body) if let Some(projection) = projections.get(&column) => {
            let (name, group, narrowed) = projection.read(walk.go(keys));
            for_each(name, group, substitute(walk.go(body), row, narrowed))
        }
        Members(Cell(_, column, keys), _) => {
            let (name, group, narrowed) = projections.get(&column)?.read(keys);
            Some(collect(Kind::Bag, for_(name, group, one(narrowed))))
        }
    })
}

impl Projection {
    /// A variable for the wider group's members, that group, and the narrow member that the variable gives.
    fn read(&self, keys: List<Expr>) -> (Name, Expr, Expr) {
        let [narrow, wide] = [self.narrow, self.wide].map(|group| ViewDefinition::of(group).value);
        let (name, member) = variable("row", type_of(wide));
        let held = match given_parts(wide) {
            Some(stored) => {
                stored.into_iter().zip(parts(member).expect("it has the type of those")).collect()
            }
            None => vec![(wide, member)],
        };
        let group = members(cell(self.table, self.column, keys), collection_type(Kind::Bag, type_of(wide)));
        (name, group, replace(narrow, &held))
    }
}
