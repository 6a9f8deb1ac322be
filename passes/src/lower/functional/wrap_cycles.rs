//! Takes handle types whose `val` leads back to them through no record, and leaves that `val` in a record.
//! A handle type is then a synonym that ends.
//!
//! ```text
//! handletype Node = Bag<Node>   n.val   =>   handletype Node = { value : Bag<Node> }   n.val.value
//! ```

use itertools::Itertools;
use passmill_framework::{List, Name, Pass, collect, rewrite};
use passmill_ir::low::{self, *};
use passmill_ir::type_of;
use rustc_hash::FxHashMap;

use crate::lower::type_names::val_name;

pub fn wrap_cycles() -> Pass<Item, Item> {
    let description = "Puts in a record each `val` that leads straight back to its handle.";
    Pass::with_context("wrap-cycles", description, endless, |item, endless| Ok(wrap(item, endless)))
}

/// The definitions of the handle types that hold themselves.
fn endless(program: List<Item>) -> List<Item> {
    let link = |item: Item| {
        let HandleDef(name, val) = item.view() else { return None };
        let held = collect!(val, low { stop RecordType(_) | TupleType(_), HandleType(inner) => inner });
        Some((name, *held.first()?))
    };
    let links: FxHashMap<Name, Name> = program.iter().filter_map(link).collect();
    let holds_itself = |(name, first)| {
        std::iter::successors(Some(first), |at| links.get(at).copied()).take(links.len()).contains(&name)
    };
    program.iter().filter(|&item| link(item).is_some_and(holds_itself)).collect()
}

fn wrap(item: Item, endless: List<Item>) -> Vec<Item> {
    let field = Name::new("value");
    let (record_of, wrapped) =
        (|val| record_type([field_type(field, val)]), |val| make_record([field_value(field, val)]));
    let is_endless = |ty: Type| {
        endless.iter().any(|own| matches!(own.view(), HandleDef(name, _) if ty == handle_type(name)))
    };
    match item.view() {
        _ if endless.is_empty() => vec![item],
        HandleDef(name, val) if is_endless(handle_type(name)) => {
            vec![alias(val_name(name), record_of(val)), handle_def(name, record_of(val))]
        }
        _ => vec![rewrite!(item, low {
            before Assign(place, val) if let Deref(handle, ty) = place.view() && is_endless(type_of(handle)) => {
                assign(deref(walk.go(handle), record_of(ty)), wrapped(walk.go(val)))
            }
            Deref(handle, ty) if is_endless(type_of(handle)) => get_field(deref(handle, record_of(ty)), field),
            NewHandle(val, ty) if is_endless(ty) => new_handle(wrapped(val), ty),
        })],
    }
}
