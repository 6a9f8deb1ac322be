//! Finds the copies of variables that are dead afterwards, in one backward walk, and makes them moves.

use passmill_framework::{Branch, Has, Name, collect, exists, free_names, fresh, rewrite, uses};
use passmill_ir::analysis::{Root, paths_of};
use passmill_ir::build::counting;
use passmill_ir::low::{self, *};
use passmill_ir::{Capabilities, type_of};
use rustc_hash::FxHashMap;

use crate::analysis::aliasing::is_shared;

/// A statement that moves from its own variables, and from those `parameters`, at their last use on each path.
pub fn with_moves(body: Stmt, parameters: impl IntoIterator<Item = Name>, target: Capabilities) -> Stmt {
    let mut mover = Mover::new(target);
    parameters
        .into_iter()
        .for_each(|name| _ = mover.declare(name, Owner { drains: true, ..Owner::default() }));
    mover.statement(body)
}

/// A variable that holds a value of its own.
#[derive(Clone, Copy, Default)]
struct Owner {
    /// Whether a last loop over it may move each element out.
    drains: bool,
    /// Whether it is used after the point that the walk has come back to.
    is_live: bool,
    /// How many names in scope refer into it.
    loans: usize,
    is_moved: bool,
}

struct Mover {
    target: Capabilities,
    owners: Vec<Owner>,
    /// The position of each that is in scope. In a loop, those outside it are not.
    scope: FxHashMap<Name, usize>,
    /// Those that became live, in order.
    enlivened: Vec<usize>,
}

impl Mover {
    fn new(target: Capabilities) -> Mover {
        Mover { target, owners: Vec::new(), scope: FxHashMap::default(), enlivened: Vec::new() }
    }

    fn declare(&mut self, name: Name, owner: Owner) -> usize {
        self.scope.insert(name, self.owners.len());
        self.owners.push(owner);
        self.owners.len() - 1
    }

    fn statement(&mut self, stmt: Stmt) -> Stmt {
        match stmt.view() {
            _ if !exists!(stmt, low { Duplicate(_) => true }) => self.noting_uses(stmt),
            Block(stmts) => {
                block(Vec::from_iter(stmts.iter().rev().map(|stmt| self.statement(stmt))).into_iter().rev())
            }
            If(test, yes, no) => {
                let before = self.enlivened.len();
                let yes = self.statement(yes);
                let in_yes = self.enlivened.split_off(before);
                in_yes.iter().for_each(|&owner| self.owners[owner].is_live = false);
                let no = self.statement(no);
                in_yes.into_iter().for_each(|owner| self.enliven(owner));
                if_(self.noting_uses(test), yes, no)
            }
            Declare(name, value, scope) => {
                let (scope, _) = self.within(name, is_shared(type_of(value), self.target), scope);
                declare(name, self.step(value), scope)
            }
            Bind(name, value, scope) => {
                let paths = paths_of(value);
                let locals = paths
                    .iter()
                    .filter_map(|path| if let Root::Local(name) = path.root { Some(name) } else { None });
                let lenders: Vec<usize> = locals.filter_map(|name| self.scope.get(&name).copied()).collect();
                lenders.iter().for_each(|&owner| self.owners[owner].loans += 1);
                let (scope, is_moved) =
                    self.within(name, paths.is_empty() && is_shared(type_of(value), self.target), scope);
                lenders.iter().for_each(|&owner| self.owners[owner].loans -= 1);
                (if is_moved && self.target.ownership { declare } else { bind })(
                    name,
                    self.step(value),
                    scope,
                )
            }
            ForEach(name, source, body) if let Some(drained) = self.drained(name, source, body) => {
                self.noting_uses(drained)
            }
            Assign(..) | Insert(..) | DictSet(..) | Return(_) | Yield(_) => self.step(stmt),
            _ => {
                let target = self.target;
                self.noting_uses(
                    rewrite!(stmt, low { before Stmt(body) if body != stmt => with_moves(body, [], target) }),
                )
            }
        }
    }

    /// The scope of a variable, and whether it was moved from there.
    fn within(&mut self, name: Name, owns: bool, scope: Stmt) -> (Stmt, bool) {
        let hidden = self.scope.remove(&name);
        let owner = owns.then(|| self.declare(name, Owner::default()));
        let scope = self.statement(scope);
        self.scope.remove(&name);
        self.scope.extend(hidden.map(|owner| (name, owner)));
        (scope, owner.is_some_and(|owner| self.owners[owner].is_moved))
    }

    /// A loop that moves each element out of a collection, if it has a use for that.
    fn drained(&self, name: Name, source: Expr, body: Stmt) -> Option<Stmt> {
        self.dead_owner(source)
            .filter(|&(variable, owner)| self.owners[owner].drains && uses(body, variable) == 0)?;
        let (body, is_moved) = Mover::new(self.target).within(name, true, body);
        is_moved.then(|| {
            counting(fresh("at"), int(0), length(source), |at| declare(name, take(element(source, at)), body))
        })
    }

    /// Moves each dead variable, or a field of it, if the step has no other use for it.
    fn step<N: Branch<Lang = Lang>>(&mut self, step: N) -> N
    where
        Lang: Has<N::Shape, Field = N>,
    {
        if self.scope.is_empty() {
            return step;
        }
        let mut counts = FxHashMap::<Name, usize>::default();
        collect!(step, low { Var(name, _) => name })
            .into_iter()
            .for_each(|name| *counts.entry(name).or_default() += 1);
        let moved = rewrite!(step, low {
            Duplicate(value) if let Some((name, owner)) = self.dead_owner(value) && counts[&name] == 1 => {
                self.owners[owner].is_moved = true;
                take(value)
            }
        });
        self.noting_uses(moved)
    }

    /// The variable that a value is, or is a field of, if nothing needs it afterwards.
    fn dead_owner(&self, value: Expr) -> Option<(Name, usize)> {
        match value.view() {
            GetField(whole, _) | GetPart(whole, _) => self.dead_owner(whole),
            Var(name, _) if let Some(&at) = self.scope.get(&name) => {
                (!self.owners[at].is_live && self.owners[at].loans == 0).then_some((name, at))
            }
            _ => None,
        }
    }

    fn noting_uses<N: Branch>(&mut self, code: N) -> N {
        if !self.scope.is_empty() {
            for name in free_names(code) {
                self.scope.get(&name).copied().into_iter().for_each(|owner| self.enliven(owner));
            }
        }
        code
    }

    fn enliven(&mut self, owner: usize) {
        if !std::mem::replace(&mut self.owners[owner].is_live, true) {
            self.enlivened.push(owner);
        }
    }
}
