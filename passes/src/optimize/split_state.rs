//! State that is a record around collections becomes one variable for each part, so that each
//! collection can be indexed.
//!
//! `state s : {n : Int, xs : Bag<Int>}` becomes `state s_n : Int` and `state s_xs : Bag<Int>`.

use passmill_framework::{Branch, Has, List, Name, Pass, exists, rewrite};
use passmill_ir::type_of;
use passmill_ir::viewed::{self, *};

use super::describe::hint;
use super::terms::{assemble, leaves, parts, variable};

pub fn split_state() -> Pass<Item, Item> {
    Pass::with_context(
        "split-state",
        "Splits state that is a record around collections into its parts.",
        records_around_collections,
        |item, records| Ok(split(item, records)),
    )
    .optional()
}

/// The state variables to split.
pub fn records_around_collections(program: List<Item>) -> List<Expr> {
    let variable = |item: Item| {
        let State(name, ty) = item.view() else { return None };
        let whole = state_var(name, ty);
        (parts(whole).is_some() && exists!(ty, viewed { CollectionType(..) => true })).then_some(whole)
    };
    program.iter().filter_map(variable).collect()
}

/// The node, with each of the records made of its parts.
pub fn with_parts<B: Branch<Lang = Lang>>(node: B, records: List<Expr>) -> B
where
    Lang: Has<B::Shape, Field = B>,
{
    if records.is_empty() {
        return node;
    }
    rewrite!(node, viewed {
        StateVar(..) => Some(assemble(this, &mut pieces(this, records)?.into_iter().map(|(name, ty)| state_var(name, ty)))),
    })
}

fn pieces(whole: Expr, records: List<Expr>) -> Option<Vec<(Name, Type)>> {
    let position = records.iter().position(|record| record == whole)?;
    let named = |(at, leaf): (usize, Expr)| {
        // Even serials, since `number-rows` takes the odd ones.
        let serial = 2 * (1 + position + at * records.len()) as u32;
        (Name::numbered(&format!("{}_{}", hint(whole), hint(leaf)), serial), type_of(leaf))
    };
    Some(leaves(whole).into_iter().enumerate().map(named).collect())
}

fn split(item: Item, records: List<Expr>) -> Vec<Item> {
    if records.is_empty() {
        return vec![item];
    }
    if let State(name, ty) = item.view()
        && let Some(pieces) = pieces(state_var(name, ty), records)
    {
        super::fired("split-state");
        return pieces.into_iter().map(|(name, ty)| state(name, ty)).collect();
    }
    vec![rewrite!(with_parts(item, records), viewed {
        Assign(place, value) if matches!(place.view(), MakeRecord(_) | MakeTuple(_)) => {
            let (name, whole) = variable("value", type_of(value));
            bind(name, value, block(leaves(place).into_iter().zip(leaves(whole)).map(|(place, part)| assign(place, part))))
        }
    })]
}
