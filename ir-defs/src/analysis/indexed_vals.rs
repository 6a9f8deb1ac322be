//! Which parts of the `val`s of handles the indexes depend on. Nothing but an op of the one object that holds
//! those indexes may write them.
//!
//! The constructor builds every index from the state, and does nothing else. So they are what it reads.

use crate::low::{self, *};
use crate::{Access, Effect, type_of};
use indexmap::IndexSet;
use itertools::Itertools;
use passmill_framework::{List, Name, collect};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::calls::{callees, reachable};
use super::footprint::{Path, Root, overlap, paths_of, reads};
use super::lvalues::written_lvalues;

/// What a program's indexes read through handles.
#[derive(Debug, Default)]
pub struct IndexedVals {
    read: Vec<Path>,
    /// The constructor and the ops, and all that they call.
    maintainers: IndexSet<Name, FxBuildHasher>,
    /// Whether an op writes any of it. Two objects that share handles would then spoil each other's indexes.
    pub are_written: bool,
}

impl IndexedVals {
    /// Finds them.
    pub fn of(program: List<Item>) -> IndexedVals {
        if !program.iter().any(|item| matches!(item.view(), HandleDef(..))) {
            return IndexedVals::default();
        }
        let (mut bodies, mut constructors, mut ops) = (FxHashMap::default(), Vec::new(), Vec::new());
        for item in program {
            let Function(name, _, access, effect, .., body) = item.view() else { continue };
            bodies.insert(name, body);
            match (access, effect) {
                (Access::Constructor, _) => constructors.push(name),
                (Access::Public, Effect::Writes) => ops.push(name),
                _ => {}
            }
        }
        let builders = reachable(constructors, |name| callees(bodies[&name]));
        let read = builders.iter().flat_map(|name| vals_read(bodies[name])).unique().collect_vec();
        if read.is_empty() {
            return IndexedVals::default();
        }
        let maintainers = reachable(builders.into_iter().chain(ops), |name| callees(bodies[&name]));
        let mut written = maintainers.iter().flat_map(|name| written_lvalues(bodies[name]));
        let are_written = written.any(|lvalue| overlap(&paths_of(lvalue), &read));
        IndexedVals { read, maintainers, are_written }
    }

    /// Whether an index depends on any of the lvalues in a `val`, such as `h.val` or `h.val.size`.
    pub fn include(&self, lvalue: Expr) -> bool {
        overlap(&paths_of(lvalue), &self.read)
    }

    /// Whether the function can run while an index is built or changed.
    pub fn are_maintained_by(&self, function: Name) -> bool {
        self.maintainers.contains(&function)
    }
}

/// An extern's text can read all of the `val` of any handle that it is given.
fn vals_read(body: Stmt) -> impl Iterator<Item = Path> {
    let given = collect!(body, low { CallExtern(_, arguments, _) => arguments }).into_iter().flatten();
    let given =
        given.flat_map(|value| collect!(type_of(value), low { HandleType(_) => Root::val(this).into() }));
    let read = collect!(body, low { stop Deref(..) | GetField(..) | GetPart(..) => reads(this) });
    read.into_iter().flatten().filter(|path| matches!(path.root, Root::Val(_))).chain(given)
}
