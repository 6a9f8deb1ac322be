//! What each function must be lent, in a target that checks borrows.
//!
//! A private function that took the whole object could be given nothing that lies in it. So the state is
//! cut into parts, such that each private function needs just one: in effect, a part is a container.

use crate::low::{self, *};
use crate::{Access, Effect};
use indexmap::IndexMap;
use passmill_framework::{List, Name, collect, exists};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::calls::callees;
use super::footprint::{Root, paths_of};
use super::lvalues::written_lvalues;

/// What a function, or any that it calls, does to the `val`s of handles.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub enum HandleUse {
    #[default]
    None,
    Reads,
    Writes,
}

/// A state variable or a private function.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Member {
    State(Name),
    Function(Name),
}

/// The parts of a program's state, and who uses its handles.
#[derive(Debug, Default)]
pub struct Parts {
    /// The `State` items of each part.
    pub states: Vec<Vec<Item>>,
    members: IndexMap<Member, usize, FxBuildHasher>,
    handles: IndexMap<Name, HandleUse, FxBuildHasher>,
}

impl Parts {
    /// Finds them.
    pub fn of(program: List<Item>) -> Parts {
        let mut parts = Parts::default();
        parts.cut(program);
        if program.iter().any(|item| matches!(item.view(), HandleDef(..))) {
            parts.follow_handles(program);
        }
        parts
    }

    /// The part that a state variable is in, unless no private function uses it.
    pub fn of_state(&self, name: Name) -> Option<usize> {
        self.members.get(&Member::State(name)).copied()
    }

    /// The part that a private function works on, if it uses any state.
    pub fn of_function(&self, name: Name) -> Option<usize> {
        self.members.get(&Member::Function(name)).copied()
    }

    /// That of a public method follows from its kind alone, so that the API is the same for any indexes.
    pub fn handle_use(&self, function: Name) -> HandleUse {
        self.handles.get(&function).copied().unwrap_or_default()
    }

    fn cut(&mut self, program: List<Item>) {
        let neighbours = neighbours(program);
        for item in program {
            let State(name, _) = item.view() else { continue };
            if self.of_state(name).is_none() && neighbours.contains_key(&Member::State(name)) {
                let mut pending = vec![Member::State(name)];
                while let Some(member) = pending.pop() {
                    if self.members.insert(member, self.states.len()).is_none() {
                        pending.extend(&neighbours[&member]);
                    }
                }
                self.states.push(Vec::new());
            }
            if let Some(part) = self.of_state(name) {
                self.states[part].push(item);
            }
        }
    }

    fn follow_handles(&mut self, program: List<Item>) {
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
                    (name, own_handle_use(body))
                }
            });
        }
        while let Some((name, used)) = pending.pop() {
            if used > self.handle_use(name) {
                self.handles.insert(name, used);
                pending.extend(callers.get(&name).into_iter().flatten().map(|&caller| (caller, used)));
            }
        }
    }
}

/// Each private function is next to the state and the functions that it names, pure ones aside.
fn neighbours(program: List<Item>) -> FxHashMap<Member, Vec<Member>> {
    let bodies: IndexMap<Name, Stmt, FxBuildHasher> = (program.iter())
        .filter_map(|item| match item.view() {
            Function(name, _, Access::Private, Effect::Reads | Effect::Writes, .., body) => {
                Some((name, body))
            }
            _ => None,
        })
        .collect();
    let mut neighbours = FxHashMap::<Member, Vec<Member>>::default();
    for (&name, &body) in &bodies {
        let named = collect!(body, low {
            StateVar(state, _) => Member::State(state),
            Invoke(callee, ..) if bodies.contains_key(&callee) => Member::Function(callee),
        });
        for member in named {
            neighbours.entry(member).or_default().push(Member::Function(name));
            neighbours.entry(Member::Function(name)).or_default().push(member);
        }
    }
    neighbours
}

fn own_handle_use(body: Stmt) -> HandleUse {
    let mut written = written_lvalues(body).into_iter().flat_map(paths_of);
    if written.any(|path| matches!(path.root, Root::Val(_))) || exists!(body, low { NewHandle(..) => true }) {
        HandleUse::Writes
    } else if exists!(body, low { Deref(..) => true }) {
        HandleUse::Reads
    } else {
        HandleUse::None
    }
}
