//! Makes a relation of each state List that would otherwise be searched: one that loses elements by value, or whose
//! order matters to a method that selects or ranks them.
//!
//! `xs.remove(v);` becomes `xs.remove((min [p.0 | p <- xs, p.1 == v], v));`, and `xs` becomes
//! `[p.1 | p <- sorted {p -> p.0} xs]`.

use itertools::Itertools;
use passmill_framework::{List, Map, Name, cases, collect, exists, pass, rewrite};
use passmill_ir::analysis::{root_of, written_lvalues};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, End, Growth, Kind, type_of};

use super::edits::Edited;
use super::normalize::normalized;
use super::places::Places;
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::planner::{Comparison, first_tie_wins};
use crate::analysis::rules::fired;
use crate::analysis::terms::mentions_only;
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Gives each element a number for its place, in the Lists that are searched.
    pub fn number_lists: viewed, with chosen = searched_lists, optional {
        before State(name, _) if chosen.contains_key(&name) => {
            fired("number-list");
            declarations(&Places::new(name, Vec::new(), chosen[&name]).variables())
        }
        before UniqueKey(name, ..) if chosen.contains_key(&name) => [],
        before Item(_) => if chosen.is_empty() { this } else { numbered(this, &chosen) },
    }
}

/// Whether the elements can be hashed, as a client's own type need not be.
pub fn can_number(collection: Expr) -> bool {
    !exists!(type_of(collection), viewed { NativeType(_) => true })
}

pub fn declarations(variables: &[Expr]) -> Vec<Item> {
    let declared =
        |variable: &Expr| if let StateVar(name, ty) = variable.view() { Some(state(name, ty)) } else { None };
    variables.iter().filter_map(declared).collect()
}

/// The Lists, and the types of their elements.
fn searched_lists(program: List<Item>) -> Map<Name, Type> {
    let removed_from = collect!(program, viewed { Delete(list @ StateVar(..), _) => list });
    let selected = |method: Item| {
        // An op's loop may stop at the first row in a range.
        let takes_ranges = matches!(method.view(), Query(..));
        collect!(method, viewed {
            Collect(Kind::List, rows) | First(rows) | Distinct(Kind::List, rows) => only_source(rows).filter(|_| is_selective(rows, takes_ranges)),
            Best(_, pairs) | SortedRows(_, pairs) => only_source(pairs).filter(|_| first_tie_wins(&LoopNest::of(pairs))),
        })
    };
    let selected =
        program.iter().flat_map(selected).flatten().unique().filter(|list| !must_stay_plain(program, *list));
    let chosen = |list: Expr| {
        cases!(list, viewed {
            StateVar(name, CollectionType(Kind::List, element))
                if can_number(list) && WriteSummary::of(program).is_relation(list) => Some((name, element)),
            _ => None,
        })
    };
    removed_from.into_iter().chain(selected).filter_map(chosen).collect()
}

/// Whether a method reads the List by position, or changes it and promises O(1). With numbers, both take O(log n).
fn must_stay_plain(program: List<Item>, list: Expr) -> bool {
    promises_constant_time(program, list)
        || exists!(program, viewed {
            Index(own, at) => own == list && at != int(0),
            Slice(own, Some(from), _) => own == list && from != int(0),
        })
}

pub fn promises_constant_time(program: List<Item>, list: Expr) -> bool {
    promised_costs(program, list).contains(&Growth::Constant)
}

/// The `cost` lines of the ops that write to some state.
pub fn promised_costs(program: List<Item>, state: Expr) -> Vec<Growth> {
    let limits =
        collect!(program, viewed { stop CostLimit(method, _, growth) => (method, growth), stop Item(_) });
    let is_in_state = |lvalue: &Expr| root_of(*lvalue) == Some(state);
    let writes = |method: Name| exists!(program, viewed { Op { name, body, .. } if name == method => written_lvalues(body).iter().any(is_in_state) });
    limits.into_iter().filter(|(method, _)| writes(*method)).map(|(_, growth)| growth).collect()
}

fn only_source(rows: Rows) -> Option<Expr> {
    LoopNest::of(rows).sources.into_iter().exactly_one().ok().map(|source| source.collection)
}

/// Whether a condition is an equality or a range that an index could serve.
fn is_selective(rows: Rows, takes_ranges: bool) -> bool {
    let nest = LoopNest::of(rows);
    let names = nest.names();
    let mut comparisons = nest.conditions.iter().filter_map(|condition| Comparison::of(*condition, &names));
    let is_narrow = |it: Comparison| it.op == BinOp::Eq || takes_ranges && it.is_bound() && !it.is_constant();
    !nest.has_extern() && comparisons.any(|it| is_narrow(it) && mentions_only(it.inner, &names))
}

fn numbered(item: Item, chosen: &Map<Name, Type>) -> Item {
    let places = |name: Name| Some(Places::new(name, Vec::new(), *chosen.get(&name)?));
    let changed = rewrite!(item, viewed {
        before Insert(StateVar(name, _), value) => places(name)?.add(End::Greatest, walk.go(value)),
        before InsertFront(StateVar(name, _), value) => places(name)?.add(End::Least, walk.go(value)),
        before Delete(StateVar(name, _), value) => places(name)?.remove(walk.go(value)),
        before DeleteFront(StateVar(name, _)) => places(name)?.remove_end(End::Least),
        before DeleteBack(StateVar(name, _)) => places(name)?.remove_end(End::Greatest),
        before Reversed(StateVar(name, _)) => places(name)?.list(End::Greatest),
        before StateVar(name, _) => places(name)?.list(End::Least),
    });
    if changed == item { item } else { normalized(changed) }
}
