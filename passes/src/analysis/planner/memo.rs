//! The plans that are known. A rule plans a comprehension's parts before it can tell whether it applies, and the
//! next rule asks again under other names. Without this, each level of nesting would multiply the time.

use std::cell::RefCell;

use itertools::Itertools;
use passmill_framework::{Branch, Name, canonical, collect, freshen, substitute_all};
use passmill_ir::viewed::{self, *};
use rustc_hash::FxHashMap;

/// An expression of fewer nodes is planned again more quickly than it is renamed.
const SMALL: usize = 120;

/// A planned expression, and the names that its free variables had.
type Plan = (Expr, Vec<Name>);

/// By the expression, and whether it has an extern that is guarded.
#[derive(Default)]
pub struct Memo(RefCell<FxHashMap<(Expr, bool), Plan>>);

impl Memo {
    pub fn plan(&self, expr: Expr, is_guarded: bool, plan: impl FnOnce() -> Expr) -> Expr {
        let is_renamed = expr.raw().is_larger_than(SMALL);
        let free = match is_renamed {
            true => collect!(expr, viewed { Var(name, ty) if !env.binds(name) => (name, ty) }),
            false => Vec::new(),
        };
        let free = free.into_iter().unique().collect_vec();
        let numbered = free
            .iter()
            .zip(1..)
            .map(|(&(name, ty), at)| (name, var(Name::numbered("free variable", at), ty)));
        let key = (if is_renamed { canonical(substitute_all(expr, numbered)) } else { expr }, is_guarded);
        let known = self.0.borrow().get(&key).cloned();
        match known {
            Some((planned, names)) if is_renamed => {
                let variables = free.iter().map(|&(name, ty)| var(name, ty));
                substitute_all(freshen(planned), names.into_iter().zip(variables))
            }
            Some((planned, _)) => planned,
            None => {
                let planned = plan();
                self.0.borrow_mut().insert(key, (planned, free.iter().map(|(name, _)| *name).collect()));
                planned
            }
        }
    }
}
