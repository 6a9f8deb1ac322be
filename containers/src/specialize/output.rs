//! The items that a program needs of its containers.

use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::origin::{self, Origin};
use passmill_framework::{Name, collect};
use passmill_ir::container_name;
use passmill_ir::loops::{self, *};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::model::{Declared, Source, Specializer};
use crate::template::Outcome;

/// Members of containers, in the order in which they are first needed.
pub type Wanted = IndexSet<Name, FxBuildHasher>;

/// The functions and fields that an item refers to.
pub fn references(item: Item) -> Vec<Name> {
    collect!(item, loops { Invoke(name, ..) | FieldOf(_, name, _) => name })
}

impl Specializer {
    /// Adds a method that no template has. Such methods come first in their container.
    pub fn add_method(&self, owner: Type, name: Name, method: Item) {
        let mut declared = self.declared.borrow_mut();
        let rank = (0, declared.len());
        declared.insert(name, Declared { owner, rank, source: Source::Made(method) });
    }

    /// Each container, with the fields and functions that the `wanted` ones lead to. It has the origins of the `states` that
    /// hold it.
    pub fn items_for(&self, mut wanted: Wanted, states: &[Item]) -> Outcome<Vec<Item>> {
        let (mut made, mut done, mut holders) = (Vec::new(), 0, Vec::new());
        while let Some(name) = wanted.get_index(done) {
            done += 1;
            let Some(Declared { owner, rank, source }) = self.declared.borrow().get(name).cloned() else {
                continue;
            };
            let item = match source {
                Source::Made(item) => item,
                Source::Pending(instance, routine) => self.function(&instance, &routine)?,
            };
            let referred = references(item);
            if origin::is_tracing() {
                holders.extend(
                    referred.iter().filter_map(|name| Some((owner, self.declared.borrow().get(name)?.owner))),
                );
            }
            wanted.extend(referred);
            made.push((owner, ((matches!(item.view(), Function(..)), rank), item)));
        }

        let mut origins = FxHashMap::<Type, Origin>::default();
        for &item in states {
            if let State(_, ty) = item.view() {
                *origins.entry(ty).or_insert(Origin::NONE) |= Origin::of(item);
            }
        }
        for &(outer, _) in self.containers.borrow().iter().rev() {
            let from = origins.get(&outer).copied().unwrap_or(Origin::NONE);
            for &(_, inner) in holders.iter().filter(|(holder, _)| *holder == outer) {
                *origins.entry(inner).or_insert(Origin::NONE) |= from;
            }
        }

        let mut members = made.into_iter().into_group_map();
        let (mut items, mut named, type_names) = (Vec::new(), FxHashSet::default(), self.type_names.borrow());
        for &(ty, doc) in self.containers.borrow().iter() {
            let first = items.len();
            let own = members.remove(&ty).unwrap_or_default().into_iter().sorted_by_key(|(rank, _)| *rank);
            let own = own.map(|(_, item)| item).collect_vec();
            for field in own.iter().filter(|item| matches!(item.view(), ContainerField(..))) {
                let types =
                    collect!(*field, loops { RecordType(_) | TupleType(_) => this }).into_iter().rev();
                items.extend(
                    types
                        .filter(|ty| named.insert(*ty))
                        .filter_map(|ty| Some(alias(*type_names.get(&ty)?, ty))),
                );
            }
            items.extend(container_name(ty).map(|name| container(name, doc)));
            items.extend(own);
            let from = origins.get(&ty).copied().unwrap_or(Origin::NONE);
            items[first..].iter_mut().for_each(|item| *item = from.give_to(*item));
        }
        Ok(items)
    }
}
