//! Takes containers as types. Leaves the fields and methods of each instance as the class's own, for a target that
//! declares no such types.
//!
//! ```text
//! state by_shelf: Table   fn find(self: Table, key) { .. self.slots .. }   find(by_shelf, k)
//!     =>   state by_shelf_slots   fn by_shelf_find(key) { .. by_shelf_slots .. }   by_shelf_find(k)
//! ```

use indexmap::IndexMap;
use itertools::Itertools;
use passmill_framework::origin::Origin;
use passmill_framework::{List, Name, Pass, remembered, rewrite};
use passmill_ir::lowering::tableless::{self, *};
use passmill_ir::{Capabilities, container_name, container_of, is_container};
use rustc_hash::FxHashMap;

pub fn inline_containers(target: Capabilities) -> Pass<Item, Item> {
    let description = "Makes the fields and methods of each container the class's own.";
    Pass::whole_program("inline-containers", description, move |program: List<Item>| {
        let fields = program.iter().filter(|item| matches!(item.view(), ContainerField(..)));
        let fields = fields.into_group_map_by(|&field| container_of(field));
        let mut methods = FxHashMap::default();
        let (mut items, mut origins) = (Vec::new(), FxHashMap::default());
        let mut wanted = IndexMap::<Name, (Name, Name)>::new();
        for (position, item) in program.iter().enumerate() {
            match item.view() {
                Container(..) | ContainerField(..) => {}
                Function(name, ..) if container_of(item).is_some() => {
                    _ = methods.insert(name, (position, item))
                }
                State(name, ty) => {
                    let _origin = Origin::of(item).enter();
                    add_state(name, ty, &fields, (&mut items, &mut origins));
                }
                _ => {
                    let flat = remembered((item, None, target.interpreted), flatten);
                    wanted.extend(flat.calls.iter().copied());
                    items.push(flat.item);
                }
            }
        }
        let mut made = Vec::new();
        while let Some((_, &(instance, method))) = wanted.get_index(made.len()) {
            let (position, item) = methods[&method];
            let flat = remembered((item, Some(instance), target.interpreted), flatten);
            wanted.extend(flat.calls.iter().copied());
            made.push(((instance.as_str(), position), origins[&instance].give_to(flat.item)));
        }
        made.sort_by_key(|(order, _)| *order);
        items.extend(made.into_iter().map(|(_, item)| item));
        Ok(items)
    })
}

fn add_state(
    name: Name,
    ty: Type,
    fields: &std::collections::HashMap<Option<Name>, Vec<Item>>,
    (items, origins): (&mut Vec<Item>, &mut FxHashMap<Name, Origin>),
) {
    let Some(container) = container_name(ty) else { return items.push(state(name, ty)) };
    origins.insert(name, Origin::current());
    for field in fields.get(&Some(container)).into_iter().flatten() {
        if let ContainerField(field, .., ty) = field.view() {
            add_state(member(name, field), ty, fields, (items, origins));
        }
    }
}

/// The class's name for a field or method of an instance. The serial parts those whose texts meet.
fn member(instance: Name, own: Name) -> Name {
    let cut = instance.as_str().len() as u32;
    let serial = [instance.serial(), own.serial()]
        .into_iter()
        .fold(cut, |mixed, part| mixed.wrapping_mul(1009).wrapping_add(part));
    Name::numbered(&format!("{}_{}", instance.as_str(), own.as_str()), 1 + serial % 1_000_003)
}

struct Flat {
    item: Item,
    /// The class's name for each method that it calls, with the instance and the method.
    calls: Vec<(Name, (Name, Name))>,
}

/// An item, or a method for the given instance.
fn flatten((item, receiver, spells_unwrapped): (Item, Option<Name>, bool)) -> Flat {
    let calls = std::cell::RefCell::new(Vec::new());
    let instance = |container: Expr| if let StateVar(name, _) = container.view() { Some(name) } else { None };
    let item = rewrite!(item, tableless {
        Var(_, ty @ ContainerType(_)) => state_var(receiver?, ty),
        FieldOf(container, field, ty) => state_var(member(instance(container)?, field), ty),
        Invoke(method, [container, arguments @ ..], ty) if is_container(container) => {
            let instance = instance(container)?;
            calls.borrow_mut().push((member(instance, method), (instance, method)));
            invoke(member(instance, method), arguments, ty)
        }
        Function(name, doc, access, effect, [_, params @ ..], output, body) => {
            function(member(receiver?, name), doc, access, effect, params, output, body)
        }
        NamedConstant(_, value) => value,
        Unwrapped(op, a, b) if !spells_unwrapped => binary(op, a, b),
    });
    Flat { item, calls: calls.into_inner() }
}
