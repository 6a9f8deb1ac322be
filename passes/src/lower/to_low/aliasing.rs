//! Whether a place can change while a name refers to it.

use indexmap::IndexSet;
use passmill_framework::{Branch, List, Name, collect, exists, remembered, remembered_each, uses};
use passmill_ir::any::{self, *};
use passmill_ir::{Access, Effect};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::lower::footprint::{Path, overlap, places, targets};

/// For each private function that writes, one that names only its targets and its callees.
pub fn outline(program: List<Item>) -> List<Item> {
    let outline = |item: Item| {
        let Function(name, _, Access::Private, Effect::Writes, _, _, body) = item.view() else { return None };
        let calls = callees(body).into_iter().map(|callee| invoke(callee, [], bool_type()));
        let mentioned = targets(body).into_iter().filter_map(outlives_call).chain(calls);
        let body = perform(make_tuple(IndexSet::<_, FxBuildHasher>::from_iter(mentioned)));
        Some(function(name, "".into(), Access::Private, Effect::Writes, [], no_output(), body))
    };
    remembered_each(program, outline).into_iter().filter_map(|outline| *outline).collect()
}

/// A place without its indexes, unless it lies in a local variable.
fn outlives_call(place: Expr) -> Option<Expr> {
    match place.view() {
        GetField(record, name) => Some(get_field(outlives_call(record)?, name)),
        GetPart(tuple, at) => Some(get_part(outlives_call(tuple)?, at)),
        Element(whole, _) => Some(element(outlives_call(whole)?, int(0))),
        Var(..) => None,
        _ => Some(place),
    }
}

fn callees(code: impl Branch<Lang = Lang>) -> Vec<Name> {
    collect!(code, any { Invoke(name, ..) => name })
}

/// Some places that are referred to, and the outline of the program.
pub struct Referents<'a> {
    pub paths: &'a [Path],
    pub outline: List<Item>,
}

impl Referents<'_> {
    pub fn changed_by(&self, code: impl Branch<Lang = Lang>) -> bool {
        targets(code).into_iter().any(|place| self.hold(place)) || self.changed_by_calls(code)
    }

    fn hold(&self, place: Expr) -> bool {
        overlap(&places(place), self.paths)
    }

    pub fn changed_by_calls(&self, code: impl Branch<Lang = Lang>) -> bool {
        let (mut seen, mut pending) = (Vec::new(), callees(code));
        while let Some(callee) = pending.pop() {
            if seen.contains(&callee) {
                continue;
            }
            seen.push(callee);
            for mention in self.mentions_of(callee) {
                match mention.view() {
                    Invoke(next, ..) => pending.push(next),
                    _ if self.hold(mention) => return true,
                    _ => {}
                }
            }
        }
        false
    }

    fn mentions_of(&self, callee: Name) -> impl Iterator<Item = Expr> {
        let mentions = |item: Item| match item.view() {
            Function(name, .., body)
                if let Perform(all) = body.view()
                    && let MakeTuple(mentioned) = all.view() =>
            {
                Some((name, mentioned))
            }
            _ => None,
        };
        let by_name = remembered(self.outline, move |outline| {
            FxHashMap::from_iter(outline.iter().filter_map(mentions))
        });
        by_name.get(&callee).copied().into_iter().flatten()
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
    fn stale_in_step(&self, name: Name, step: impl Branch<Lang = Lang>, changed: &mut bool) -> bool {
        let used = uses(step, name) > 0;
        let during = || self.changed_by_calls(step) || exists!(step, any { Take(place) => self.hold(place) });
        let stale = used && (*changed || during());
        *changed = *changed || self.changed_by(step);
        stale
    }
}
