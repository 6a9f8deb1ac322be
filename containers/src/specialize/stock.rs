//! What has been made for one program. Each thread has a specializer of its own, and they fill one stock.
//!
//! Instances are all made before any function is, in one order, so the threads agree on their names. Nothing that is
//! read from the stock depends on which thread came first.

use std::sync::{Mutex, MutexGuard, PoisonError};

use passmill_framework::Name;
use passmill_ir::loops::*;
use rustc_hash::FxHashMap;

use super::method_names::MethodNames;
use crate::template::Outcome;

#[derive(Default)]
pub struct Stock(Mutex<Products>);

#[derive(Default)]
pub struct Products {
    /// Each member, or what the panic said that cut it short.
    pub(super) members: FxHashMap<Name, Result<Outcome<Made>, String>>,
    pub(super) type_names: FxHashMap<Type, Name>,
    pub method_names: MethodNames,
}

/// A field or a function of a container.
#[derive(Clone)]
pub(super) struct Made {
    pub owner: Type,
    /// Where it goes among its container's.
    pub rank: (u32, usize),
    pub item: Item,
    pub references: Vec<Name>,
}

impl Stock {
    pub fn lock(&self) -> MutexGuard<'_, Products> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Whether the caller is the one to make that member.
    pub(super) fn claim(&self, name: Name) -> bool {
        let members = &mut self.lock().members;
        !members.contains_key(&name) && members.insert(name, Err(String::new())).is_none()
    }

    /// Of several names for a type, it keeps that of the earliest instance.
    pub(super) fn name_type(&self, ty: Type, name: Name) {
        let keep_first = |known: &mut Name| {
            *known = std::cmp::min_by_key(*known, name, |name| (name.serial(), name.as_str()));
        };
        self.lock().type_names.entry(ty).and_modify(keep_first).or_insert(name);
    }
}
