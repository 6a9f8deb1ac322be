//! Makes a relation of each state List that loses elements by value, which it would otherwise be searched for.
//!
//! `xs.remove(v);` becomes `xs.remove((min [p.0 | p <- xs, p.1 == v], v));`, and `xs` becomes
//! `[p.1 | p <- sorted {p -> p.0} xs]`.

use passmill_framework::{List, Map, Name, collect, exists, pass, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, Kind, type_of};

use super::edits::Edited;
use super::normalize::normalized;
use super::places::Places;
use crate::analysis::rules::fired;
use crate::analysis::write_summary::WriteSummary;

pass! {
    /// Gives each element a number for its place, in the Lists that lose elements by value.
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
    Map::from_iter(collect!(program, viewed {
        Delete(list @ StateVar(name, CollectionType(Kind::List, element)), _)
            if can_number(list) && WriteSummary::of(program).is_relation(list) => (name, element),
    }))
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
