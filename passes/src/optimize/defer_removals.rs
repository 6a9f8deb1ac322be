//! An op replaces a row by removing it and adding another, each under a test. In a view that cannot tell the two apart,
//! the removal waits to see whether the addition comes.
//!
//! `if a { t[k] -= 1; } if b { t[k] += 1; }` becomes
//! `var leaves = false; if a { leaves = true; } if b { if leaves { leaves = false; } else { t[k] += 1; } } if leaves { t[k] -= 1; }`.

use passmill_framework::{Name, cases, exists, fresh, pass, substitute, uses};
use passmill_ir::build::statements;
use passmill_ir::indexed::{self, *};

use crate::analysis::rules::fired;
use crate::analysis::updates::{GuardedUpdate, REACH, is_oblivious, removal_undone_by};

pass! {
    /// Leaves a view alone where a row is replaced by one that is the same to it.
    pub fn defer_removals: indexed, optional {
        Block(stmts) => {
            let is_update = |stmt: &Stmt| GuardedUpdate::of(*stmt).is_some();
            let (mut done, mut runs) = (Vec::<Stmt>::new(), stmts.iter().peekable());
            while let Some(stmt) = runs.next() {
                let more = std::iter::from_fn(|| runs.next_if(|next| is_update(&stmt) && is_update(next)));
                let run = block([stmt].into_iter().chain(more.take(REACH)));
                let joined = done.last().and_then(|earlier| deferred(*earlier, run));
                done.truncate(done.len() - usize::from(joined.is_some()));
                done.push(joined.unwrap_or(run));
            }
            block(done)
        }
    }
}

fn deferred(first: Stmt, second: Stmt) -> Option<Stmt> {
    let (test, leaving) = cases!(first, indexed {
        If(test, leaving, Block([])) => (test, statements(leaving)),
        Block(_) | Update(..) => (bool(true), statements(first)),
        _ => return None,
    });
    let (inner, names) = innermost(second);
    let (name, entering) = (fresh("leaves"), statements(inner));
    let flag = var(name, bool_type());
    let around = with_innermost(second, assign(flag, bool(false)));
    let undone = |addition: Stmt| {
        let spelled = names.iter().rev().fold(addition, |stmt, &(name, value)| substitute(stmt, name, value));
        let removal = removal_undone_by(spelled).filter(|removal| leaving.contains(removal))?;
        let others = [without(&leaving, removal), without(&entering, addition), vec![around]].concat();
        // A plain number costs no more than the flag.
        let is_dear =
            exists!(removal, indexed { Update(_, [_, ..], _) => true, Shift(..) | Leave(..) => true });
        let is_hidden = names.iter().any(|(name, _)| uses(removal, *name) > 0);
        (is_dear && !is_hidden && others.into_iter().all(|other| is_oblivious(other, removal)))
            .then_some((removal, addition))
    };
    let (waiting, undoing): (Vec<Stmt>, Vec<Stmt>) = entering.iter().copied().filter_map(undone).unzip();
    (!waiting.is_empty()).then(|| fired("defer-removal"))?;
    let ending_with = |steps: Vec<Stmt>, moved: &[Stmt], last| {
        block(steps.into_iter().filter(|it| !moved.contains(it)).chain([last]))
    };
    let (nothing, instead) = (block([]), block(undoing.iter().copied()));
    if inner == second {
        let first = if_(test, ending_with(leaving, &waiting, nothing), instead);
        return Some(block([first, ending_with(entering, &undoing, nothing)]));
    }
    let is_sure = test == bool(true);
    let first = ending_with(leaving, &waiting, if is_sure { nothing } else { assign(flag, bool(true)) });
    let second = with_innermost(
        second,
        ending_with(entering, &undoing, if_(flag, assign(flag, bool(false)), instead)),
    );
    let rest = [if_(test, first, nothing), second, if_(flag, block(waiting), nothing)];
    Some(declare(name, bool(is_sure), block(rest)))
}

/// All but one occurrence of a step.
fn without(steps: &[Stmt], step: Stmt) -> Vec<Stmt> {
    let at = steps.iter().position(|own| *own == step);
    steps.iter().enumerate().filter(|(own, _)| Some(*own) != at).map(|(_, step)| *step).collect()
}

/// What is under a statement's tests and names, and those names with their values.
fn innermost(mut stmt: Stmt) -> (Stmt, Vec<(Name, Expr)>) {
    let mut names = Vec::new();
    loop {
        stmt = cases!(stmt, indexed {
            If(_, inner, Block([])) => inner,
            Bind(name, value, inner) => {
                names.push((name, value));
                inner
            }
            _ => return (stmt, names),
        });
    }
}

fn with_innermost(stmt: Stmt, new: Stmt) -> Stmt {
    cases!(stmt, indexed {
        If(test, inner, Block([])) => if_(test, with_innermost(inner, new), block([])),
        Bind(name, value, inner) => bind(name, value, with_innermost(inner, new)),
        _ => new,
    })
}
