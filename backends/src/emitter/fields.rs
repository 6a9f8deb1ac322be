//! The fields of the class and of its containers. An owner is a container, or `None` for the class.

use std::sync::Arc;

use passmill_framework::{Name, collect, summarized};
use passmill_ir::low::{self, *};
use passmill_ir::{container_name, type_of};
use rustc_hash::FxHashSet;

use super::{Declarations, Emitter, Role, is_own_member, receiver};

/// Fields or methods, each as its owner and its name in the target.
pub type Members<'a> = FxHashSet<(Option<Name>, &'a str)>;

impl Declarations {
    /// An owner's fields, as its own methods read them.
    pub fn fields_of(&self, owner: Option<Name>) -> Vec<Expr> {
        self.fields_within(owner.map(|container| var("self".into(), container_type(container))))
    }

    fn fields_within(&self, container: Option<Expr>) -> Vec<Expr> {
        let owner = container.and_then(|container| container_name(type_of(container)));
        let field = |item: Item| match item.view() {
            State(name, ty) => Some(state_var(name, ty)),
            ContainerField(name, .., ty) => Some(field_of(container?, name, ty)),
            _ => None,
        };
        self.field_items(owner).filter_map(field).collect()
    }

    pub(super) fn field_items(&self, owner: Option<Name>) -> impl Iterator<Item = Item> {
        self.field_items.get(&owner).into_iter().flatten().filter_map(|&at| self.items.get(at))
    }

    /// The state variables, and the fields of the containers in them at any depth, as the class reads them.
    pub fn all_fields(&self) -> Vec<Expr> {
        let (mut all, mut opened) = (self.fields_within(None), 0);
        while let Some(&field) = all.get(opened) {
            if container_name(type_of(field)).is_some() {
                all.extend(self.fields_within(Some(field)));
            }
            opened += 1;
        }
        all
    }

    /// The owner and the name of the field that an expression reads, or of the method that it calls.
    pub fn member(&self, expr: Expr) -> Option<(Option<Name>, &str)> {
        let name = match expr.view() {
            StateVar(name, _) | FieldOf(_, name, _) => self.name(Role::State, name),
            Invoke(name, ..) => self.function_name(name),
            _ => return None,
        };
        Some((receiver(expr).and_then(|container| container_name(type_of(container))), name))
    }

    /// The fields that are given a new value.
    pub fn assigned_fields(&self) -> Members<'_> {
        let places = collect!(self.items, low { stop Assign(place, _) | InsertAt(place, ..) | DeleteAt(place, _) => place });
        places.into_iter().filter_map(|place| self.member(place)).collect()
    }

    /// The members of containers that are used from outside them.
    pub fn exposed_members(&self) -> Members<'_> {
        self.foreign_uses().iter().map(|&(owner, role, name)| (owner, self.name(role, name))).collect()
    }

    /// The same, by their names in the program.
    pub(crate) fn foreign_uses(&self) -> Arc<FxHashSet<(Option<Name>, Role, Name)>> {
        let used_by = |item: Item| {
            let owner = |used| container_name(type_of(receiver(used)?));
            collect!(item, low {
                FieldOf(_, name, _) if is_foreign_member(this) => (owner(this), Role::State, name),
                Invoke(name, ..) if is_foreign_member(this) => (owner(this), Role::Helper, name),
            })
        };
        Arc::clone(&summarized(self.items, used_by, |all| {
            Arc::new(all.iter().flat_map(|used| used.to_vec()).collect())
        }))
    }
}

/// Whether an expression uses a field or a method of a container from outside it.
pub fn is_foreign_member(expr: Expr) -> bool {
    receiver(expr).is_some() && !is_own_member(expr)
}

impl Emitter<'_> {
    /// Has `field` write each of an owner's fields, given its name and type, under its comment.
    pub fn fields(&mut self, owner: Option<Name>, field: impl FnMut(&mut Self, &str, Type)) {
        match owner {
            Some(container) => self.container_fields(container, field),
            None => self.state(field),
        }
    }
}
