//! The items that a program needs of its containers.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::origin::{self, Origin};
use passmill_framework::{Name, collect, panic_message};
use passmill_ir::container_name;
use passmill_ir::loops::{self, *};
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::model::{Declared, Source, Specializer};
use super::stock::Made;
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
        self.declared
            .borrow_mut()
            .insert(name, Declared { owner, rank: (0, 0), source: Source::Made(method) });
    }

    /// Puts in the stock the members that some lead to, unless another thread has set about them.
    pub fn make(&self, needed: &[Name]) {
        let mut needed = needed.to_vec();
        while let Some(name) = needed.pop() {
            let declared = self.declared.borrow_mut().remove(&name);
            let Some(Declared { owner, rank, source }) = declared.filter(|_| self.stock.claim(name)) else {
                continue;
            };
            let item = || match source {
                Source::Made(item) => Ok(item),
                Source::Pending(instance, routine) => self.function(&instance, &routine),
            };
            let make = || item().map(|item| Made { owner, rank, item, references: references(item) });
            // A fault is reported by `items_for`, so that the first in order is, whichever thread met one.
            let made =
                catch_unwind(AssertUnwindSafe(make)).map_err(|panic| panic_message(&*panic).to_owned());
            needed.extend(made.iter().flatten().flat_map(|made| &made.references));
            self.stock.lock().members.insert(name, made);
        }
    }

    /// Each container, with the fields and functions that the `wanted` ones lead to, which have been made. It has the origins
    /// of the `states` that hold it.
    pub fn items_for(&self, mut wanted: Wanted, states: &[Item]) -> Outcome<Vec<Item>> {
        let (stock, mut made, mut done, mut holders) = (self.stock.lock(), Vec::new(), 0, Vec::new());
        let member = |name: &Name| {
            let known = stock
                .members
                .get(name)
                .map(|made| made.as_ref().unwrap_or_else(|said| resume_unwind(Box::new(said.clone()))));
            known.map(Result::as_ref).transpose().map_err(Vec::clone)
        };
        while let Some(name) = wanted.get_index(done) {
            done += 1;
            let Some(&Made { owner, rank, item, ref references }) = member(name)? else { continue };
            for name in references.iter().filter(|_| origin::is_tracing()) {
                holders.extend(member(name)?.map(|inner| (owner, inner.owner)));
            }
            wanted.extend(references);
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
        let (mut items, mut named, type_names) = (Vec::new(), FxHashSet::default(), &stock.type_names);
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
