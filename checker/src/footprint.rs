//! The state variables and handle fields that code reads or writes.

use indexmap::IndexSet;
use passmill_framework::{Branch, Name, fold};
use passmill_ir::analysis::{Code, written_lvalues};
use passmill_ir::type_of;
use passmill_ir::typed::{self, *};

use rustc_hash::FxBuildHasher;

use super::problem::{Queries, bare, callees};

#[derive(Default)]
pub struct Footprint {
    pub state: IndexSet<Name, FxBuildHasher>,
    /// A handle type, and one field of its `val` or else all of it.
    vals: IndexSet<(Type, Option<Name>), FxBuildHasher>,
}

impl Footprint {
    pub fn read_by(node: impl Code<Lang = Lang>, queries: &Queries) -> Footprint {
        let mut footprint = Footprint::default();
        footprint.read(node);
        callees(node, queries).into_iter().for_each(|query| footprint.read(query));
        footprint
    }

    pub fn written_by(node: impl Code<Expr = Expr>) -> Footprint {
        let mut footprint = Footprint::default();
        for lvalue in written_lvalues(node) {
            footprint.write(lvalue, None);
        }
        footprint
    }

    pub fn meets(&self, other: &Footprint) -> bool {
        let overlap = |(ty, field): &(Type, Option<Name>)| {
            other.vals.iter().any(|(other, its)| ty == other && field.zip(*its).is_none_or(|(a, b)| a == b))
        };
        !self.state.is_disjoint(&other.state) || self.vals.iter().any(overlap)
    }

    fn read(&mut self, node: impl Branch<Lang = Lang>) {
        fold!(node, (), |(), ()| (), typed {
            StateVar(name, _) => _ = self.state.insert(name),
            Deref(handle, _) => _ = self.vals.insert((type_of(handle), None)),
            stop GetField(whole, field) => match bare(whole).view() {
                Deref(handle, _) => {
                    self.vals.insert((type_of(handle), Some(field)));
                    self.read(handle);
                }
                _ => self.read(whole),
            },
        })
    }

    fn write(&mut self, lvalue: Expr, field: Option<Name>) {
        match bare(lvalue).view() {
            StateVar(name, _) => _ = self.state.insert(name),
            Deref(handle, _) => _ = self.vals.insert((type_of(handle), field)),
            GetField(whole, field) => self.write(whole, Some(field)),
            GetPart(whole, _) | Index(whole, _) => self.write(whole, None),
            _ => {}
        }
    }
}
