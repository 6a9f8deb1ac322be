//! Whether an lvalue can change while a name refers to it.

use std::sync::Arc;

use itertools::Itertools;
use passmill_framework::{List, Map, Name, Sort, exists, summarized, uses};
use passmill_ir::analysis::{Code, Path, Root, callees, overlap, paths_of, written_lvalues};
use passmill_ir::build::Operand;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, Capabilities, Effect, any};

/// Whether two lvalues that hold one value of this type would share something that changes or is freed.
pub fn is_shared(ty: Type, target: Capabilities) -> bool {
    exists!(ty, low {
        CollectionType(..) | ArrayType(_) | DictType(..) => true,
        StringType | NativeType(_) => target.ownership,
    })
}

/// What each private function that writes can change.
pub type Writers = Map<Name, Arc<Writes>>;

#[derive(PartialEq, Eq, Hash)]
pub struct Writes {
    /// The lvalues that it changes itself, but for its variables.
    paths: Vec<Path>,
    callees: Vec<Name>,
}

pub fn writers<I: Sort<Shape = any::forms::ItemShape>>(program: List<I>) -> Writers {
    let writer = |item: any::Item| {
        let any::Function(name, _, Access::Private, Effect::Writes, .., body) = item.view() else {
            return None;
        };
        let paths = written_lvalues(body)
            .into_iter()
            .flat_map(paths_of)
            .filter(|path| !matches!(path.root, Root::Local(_)));
        let callees = callees(body).into_iter().unique().collect();
        Some((name, Arc::new(Writes { paths: paths.unique().collect(), callees })))
    };
    Writers::clone(&summarized(any::of(program), writer, |all| {
        all.iter().filter_map(|it| Option::clone(it)).collect()
    }))
}

/// Some lvalues that are referred to.
pub struct Referents<'a> {
    pub paths: &'a [Path],
    pub writers: &'a Writers,
}

impl Referents<'_> {
    pub fn changed_by(&self, code: impl Code) -> bool {
        written_lvalues(code).into_iter().any(|lvalue| self.hold(lvalue)) || self.changed_by_calls(code)
    }

    fn hold(&self, lvalue: impl Operand) -> bool {
        overlap(&paths_of(lvalue), self.paths)
    }

    pub fn changed_by_calls(&self, code: impl Code) -> bool {
        let (mut seen, mut pending) = (Vec::new(), callees(code));
        while let Some(callee) = pending.pop() {
            let Some(writes) = self.writers.get(&callee).filter(|_| !seen.contains(&callee)) else {
                continue;
            };
            if overlap(&writes.paths, self.paths) {
                return true;
            }
            seen.push(callee);
            pending.extend(&writes.callees);
        }
        false
    }

    /// Whether `name` may be used after, or during, a change.
    pub fn change_under(&self, name: Name, scope: Stmt) -> bool {
        !self.paths.is_empty() && self.changed_by(scope) && self.stale_use(name, scope, &mut false)
    }

    fn stale_use(&self, name: Name, stmt: Stmt, changed: &mut bool) -> bool {
        match stmt.view() {
            Block(stmts) => stmts.iter().any(|stmt| self.stale_use(name, stmt, changed)),
            Bind(_, value, scope) | Declare(_, value, scope) => {
                self.stale_in_step(name, value, changed) || self.stale_use(name, scope, changed)
            }
            If(test, yes, no) => {
                let in_test = self.stale_in_step(name, test, changed);
                let mut otherwise = *changed;
                let stale =
                    in_test || self.stale_use(name, yes, changed) || self.stale_use(name, no, &mut otherwise);
                *changed |= otherwise;
                stale
            }
            ForEach(..) | ForRange(..) | While(..) | Receive(..) => {
                *changed |= self.changed_by(stmt);
                *changed && uses(stmt, name) > 0
            }
            _ => self.stale_in_step(name, stmt, changed),
        }
    }

    /// One step reads its operands before it writes, unless a call or a move does the writing.
    fn stale_in_step(&self, name: Name, step: impl Code<Lang = Lang>, changed: &mut bool) -> bool {
        let used = uses(step, name) > 0;
        let during =
            || self.changed_by_calls(step) || exists!(step, low { Take(lvalue) => self.hold(lvalue) });
        let stale = used && (*changed || during());
        *changed = *changed || self.changed_by(step);
        stale
    }
}
