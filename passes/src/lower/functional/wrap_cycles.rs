//! Takes handle types whose `val` leads back to them through no record, and leaves that `val` in a record.
//! A handle type is then a synonym that ends.
//!
//! ```text
//! handletype Node = Bag<Node>   n.val   =>   handletype Node = { value : Bag<Node> }   n.val.value
//! ```

use itertools::Itertools;
use passmill_framework::{List, Name, collect, pass};
use passmill_ir::low::{self, *};
use passmill_ir::type_of;
use rustc_hash::FxHashMap;

use crate::lower::type_names::val_name;

pass! {
    /// Puts in a record each `val` that leads straight back to its handle.
    pub fn wrap_cycles: low, with endless = endless {
        let field = Name::new("value");
        let record_of = |val: Type| record_type([field_type(field, val)]);
        let wrapped = |val: Expr| make_record([field_value(field, val)]);
        before Item(_) if endless.is_empty() => this,
        HandleDef(name, val) if endless.contains(&handle_type(name)) => {
            [alias(val_name(name), record_of(val)), handle_def(name, record_of(val))]
        }
        before Assign(Deref(handle, ty), val) if endless.contains(&type_of(handle)) => {
            assign(deref(walk.go(handle), record_of(ty)), wrapped(walk.go(val)))
        }
        Deref(handle, ty) if endless.contains(&type_of(handle)) => get_field(deref(handle, record_of(ty)), field),
        NewHandle(val, ty) if endless.contains(&ty) => new_handle(wrapped(val), ty),
    }
}

/// The handle types that hold themselves.
fn endless(program: List<Item>) -> Vec<Type> {
    let link = |item: Item| {
        let HandleDef(name, val) = item.view() else { return None };
        let held = collect!(val, low { stop RecordType(_) | TupleType(_), HandleType(inner) => inner });
        Some((name, *held.first()?))
    };
    let links: FxHashMap<Name, Name> = program.iter().filter_map(link).collect();
    let holds_itself = |&(name, first): &(Name, Name)| {
        std::iter::successors(Some(first), |at| links.get(at).copied()).take(links.len()).contains(&name)
    };
    program.iter().filter_map(link).filter(holds_itself).map(|(name, _)| handle_type(name)).collect()
}
