//! Takes state collections that lose elements. Leaves each to move to a new array once it has a quarter of its
//! peak length, since a vector keeps its capacity.
//!
//! ```text
//! log.remove_back()   =>   log_remove_last()
//! ```

use itertools::Itertools;
use passmill_framework::{List, Name, Pass, collect, rewrite};
use passmill_ir::loops::{self, *};
use passmill_ir::{Capabilities, element_type};

use super::columns::keeps_alive;
use super::library::{COMMON, SHRINKING};
use super::reader::Instance;

pub fn shrink_collections(target: Capabilities) -> Pass<Item, Item> {
    let description = "Gives back the memory of a state collection that has drained.";
    let summarize = |program: List<Item>| -> List<Expr> {
        let places =
            collect!(program, loops { DeleteBack(place) if let StateVar(..) = place.view() => place });
        places.into_iter().unique().collect()
    };
    let run = move |item: Item, shrinking: List<Expr>| {
        Ok(match item.view() {
            State(name, ty) if shrinking.iter().contains(&state_var(name, ty)) => {
                let own = instance(name, ty, target);
                let added =
                    ["peak_length", "remove_last", "shrink_to_fit"].map(|name| own.item(own.name(name)));
                [item].into_iter().chain(added.into_iter().flatten().map(|(_, item)| item)).collect()
            }
            _ => vec![rewrite!(item, loops {
                DeleteBack(place) if let StateVar(name, ty) = place.view() => {
                    instance(name, ty, target).call("remove_last", &[]).stmt()
                }
            })],
        })
    };
    Pass::with_context("shrink-collections", description, summarize, run).optional()
}

fn instance(name: Name, ty: Type, target: Capabilities) -> Instance {
    let instance = Instance::new(vec![&SHRINKING, &COMMON], name.as_str(), name.serial() + 1, None);
    instance.give("items", state_var(name, ty));
    instance.give("CLEARS", !target.ownership && keeps_alive(element_type(ty), target));
    instance
}
