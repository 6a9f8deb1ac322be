//! State that is a record around collections becomes one variable for each part, so that each
//! collection can be indexed.
//!
//! `state s : {n : Int, xs : Bag<Int>}` becomes `state s_n : Int` and `state s_xs : Bag<Int>`.

use passmill_framework::{Branch, Has, List, Map, Name, collect, exists, pass, rewrite};
use passmill_ir::type_of;
use passmill_ir::viewed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::terms::name_hint;
use crate::analysis::terms::{assemble, leaves, variable};

/// The state variables to split, each with those that stand for it.
pub type Records = Map<Name, Vec<(Name, Type)>>;

pass! {
    /// Splits state that is a record around collections into its parts.
    pub fn split_state: viewed, with records = records_around_collections, optional {
        before Item(_) if records.is_empty() => this,
        State(name, _) if records.contains_key(&name) => {
            fired("split-state");
            records[&name].iter().map(|&(name, ty)| state(name, ty))
        }
        StateVar(name, _) => assembled(this, records.get(&name)?),
        Assign(lvalue @ (MakeRecord(_) | MakeTuple(_)), value) => {
            let (name, whole) = variable("value", type_of(value));
            bind(name, value, block(leaves(lvalue).into_iter().zip(leaves(whole)).map(|(lvalue, part)| assign(lvalue, part))))
        }
    }
}

pub fn records_around_collections(program: List<Item>) -> Records {
    let records = collect!(program, viewed {
        State(name, ty @ (RecordType(_) | TupleType(_))) if exists!(ty, viewed { CollectionType(..) => true }) => (name, ty),
    });
    let pieces = |(position, &(name, ty)): (usize, &(Name, Type))| {
        let named = |(at, leaf): (usize, Expr)| {
            // Even serials, since `number-rows` takes the odd ones.
            let serial = 2 * (1 + position + at * records.len()) as u32;
            (Name::numbered(&format!("{}_{}", name.as_str(), name_hint(leaf)), serial), type_of(leaf))
        };
        (name, leaves(state_var(name, ty)).into_iter().enumerate().map(named).collect())
    };
    records.iter().enumerate().map(pieces).collect()
}

/// The node, with each of the records made of its parts.
pub fn with_parts<B: Branch<Lang = Lang>>(node: B, records: &Records) -> B
where
    Lang: Has<B::Shape, Field = B>,
{
    if records.is_empty() {
        return node;
    }
    rewrite!(node, viewed { StateVar(name, _) => assembled(this, records.get(&name)?) })
}

fn assembled(whole: Expr, pieces: &[(Name, Type)]) -> Expr {
    assemble(whole, &mut pieces.iter().map(|&(name, ty)| state_var(name, ty)))
}
