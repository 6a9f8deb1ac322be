//! Which functions must be lent the `val`s of handles, in a target that checks borrows.

use indexmap::IndexMap;
use passmill_framework::{List, Name, exists};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::calls::callees;
use super::footprint::{Root, paths_of};
use super::lvalues::written_lvalues;
use crate::low::{self, *};
use crate::{Access, Effect};

/// What a function, or any that it calls, does to the `val`s of handles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum HandleUse {
    #[default]
    None,
    Reads,
    Writes,
}

/// That of each function of a program.
#[derive(Debug, Default)]
pub struct HandleUses(IndexMap<Name, HandleUse, FxBuildHasher>);

impl HandleUses {
    /// Finds them.
    pub fn of(program: List<Item>) -> HandleUses {
        let mut uses = HandleUses::default();
        if !program.iter().any(|item| matches!(item.view(), HandleDef(..))) {
            return uses;
        }
        let (mut callers, mut pending) = (FxHashMap::<Name, Vec<Name>>::default(), Vec::new());
        for item in program {
            let Function(name, _, access, effect, _, _, body) = item.view() else { continue };
            pending.push(match (access, effect) {
                (Access::Public, Effect::Writes) => (name, HandleUse::Writes),
                (Access::Public | Access::Constructor, _) => (name, HandleUse::Reads),
                _ => {
                    callees(body)
                        .into_iter()
                        .for_each(|callee| callers.entry(callee).or_default().push(name));
                    (name, own_use(body))
                }
            });
        }
        while let Some((name, used)) = pending.pop() {
            if used > uses.by(name) {
                uses.0.insert(name, used);
                pending.extend(callers.get(&name).into_iter().flatten().map(|&caller| (caller, used)));
            }
        }
        uses
    }

    /// That of a public method follows from its kind alone, so that the API is the same for any indexes.
    pub fn by(&self, function: Name) -> HandleUse {
        self.0.get(&function).copied().unwrap_or_default()
    }
}

fn own_use(body: Stmt) -> HandleUse {
    let mut written = written_lvalues(body).into_iter().flat_map(paths_of);
    if written.any(|path| matches!(path.root, Root::Val(_))) || exists!(body, low { NewHandle(..) => true }) {
        HandleUse::Writes
    } else if exists!(body, low { Deref(..) => true }) {
        HandleUse::Reads
    } else {
        HandleUse::None
    }
}
