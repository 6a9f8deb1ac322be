//! Takes `While`, `Break`, early returns and assigned variables. Leaves labels that are local functions,
//! jumps and returns in tail position, and variables that are bound again in place of being assigned.
//!
//! ```text
//! var n = 0; while p(n) { n += 1 } return n
//!     =>   label loop(n) { if p(n) { let n = n + 1; jump loop(n) } else { return n } } jump loop(0)
//! ```

use itertools::Itertools;
use passmill_framework::{Name, cases, collect, exists, fresh, freshen, pass, substitute, uses};
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{is_action, type_of};

pass! {
    /// Turns loops into tail calls, and assignment into binding.
    pub fn tail_calls: low {
        before Function { output, body, .. } => {
            let end = if let Returns(_) = output.view() { fail("unreachable".into()) } else { block([]) };
            // What follows a scope moves into it, so no inner name may hide an outer one.
            with_body(this, convert(freshen(body), end, end))
        }
    }
}

/// The statement and then `next`, or `on_break` after a `Break`. Those two are converted already.
fn convert(stmt: Stmt, next: Stmt, on_break: Stmt) -> Stmt {
    cases!(stmt, low {
        Block(stmts) => stmts.iter().rfold(next, |next, stmt| convert(stmt, next, on_break)),
        Bind(name, value, body) | Declare(name, value, body) => {
            rebind(name, value, convert(body, next, on_break))
        }
        Assign(Var(name, _), value) => rebind(name, value, next),
        Break => on_break,
        Return(None) => block([]),
        Return(Some(_)) | Fail(_) | Refuse(_) => stmt,
        Receive(object, method, arguments, parameter, body) => {
            block([receive(object, method, arguments, parameter, convert(body, block([]), block([]))), next])
        }
        If(..) | While(..) if next != block([]) && is_self_contained(stmt) => {
            block([convert(stmt, block([]), block([])), next])
        }
        If(test, Assign(variable @ Var(..), a), Assign(other, b)) if other == variable => {
            convert(assign(variable, cond(test, a, b)), next, on_break)
        }
        If(test, Assign(variable @ Var(..), a), Block([])) => {
            convert(assign(variable, cond(test, a, variable)), next, on_break)
        }
        If(test, yes, no) => joining(stmt, completes(yes) && completes(no), next, |next| {
            if_(test, convert(yes, next, on_break), convert(no, next, on_break))
        }),
        While(test, body) => {
            joining(stmt, breaks(body) + usize::from(test != bool(true)) > 1, next, |next| {
                with_label("loop", assigned(stmt), |again| {
                    (if_(test, convert(body, again, next), next), again)
                })
            })
        }
        _ => block([stmt, next]),
    })
}

fn rebind(name: Name, value: Expr, rest: Stmt) -> Stmt {
    match uses(rest, name) {
        0 if !has_effect(value) => rest,
        _ if rest == return_(Some(var(name, type_of(value)))) => return_(Some(value)),
        _ if matches!(value.view(), Var(..)) => substitute(rest, name, value),
        1 if !is_action(value) && first_jump(rest).is_some_and(|jump| uses(jump, name) == 1) => {
            substitute(rest, name, value)
        }
        _ => bind(name, value, rest),
    }
}

/// The jump with which a statement starts, if it has no effect before that.
fn first_jump(stmt: Stmt) -> Option<Stmt> {
    match stmt.view() {
        Jump(..) => Some(stmt),
        Label(.., rest) => first_jump(rest),
        Bind(_, value, rest) if !has_effect(value) => first_jump(rest),
        _ => None,
    }
}

fn has_effect(value: Expr) -> bool {
    matches!(value.view(), Invoke(..) | CallMethod(..) | ReadLong | Entropy)
}

/// Gives `code` a way to go on with `next`, which is a label if it would otherwise be copied.
fn joining(stmt: Stmt, several_ways: bool, next: Stmt, code: impl FnOnce(Stmt) -> Stmt) -> Stmt {
    let is_short = cases!(next, low {
        Jump(..) | Fail(_) | Refuse(_) | Return(None | Some(Var(..) | Bool(_) | Int(_))) | Block([]) => true,
        _ => false,
    });
    if !several_ways || is_short {
        return code(next);
    }
    let live = assigned(stmt).into_iter().filter(|(name, _)| uses(next, *name) > 0);
    with_label("rest", live.collect(), |go_on| (next, code(go_on)))
}

/// A label that takes those variables. Given a jump to it, `parts` gives its body and its scope.
fn with_label(hint: &str, variables: Vec<(Name, Type)>, parts: impl FnOnce(Stmt) -> (Stmt, Stmt)) -> Stmt {
    let name = fresh(hint);
    let (body, scope) = parts(jump(name, variables.iter().map(|&(name, ty)| var(name, ty))));
    match exists!(scope, low { Jump(to, _) => to == name }) {
        true => label(name, variables.into_iter().map(|(name, ty)| param(name, ty)), body, scope),
        false => scope,
    }
}

/// The variables from outside a statement that it assigns.
fn assigned(stmt: Stmt) -> Vec<(Name, Type)> {
    collect!(stmt, low { Assign(Var(name, ty), _) if !env.binds(name) => (name, ty) })
        .into_iter()
        .unique()
        .collect()
}

fn breaks(stmt: Stmt) -> usize {
    collect!(stmt, low { stop While(..), Break => () }).len()
}

/// Whether it is just an effect, after which the same variables go on to the next statement.
fn is_self_contained(stmt: Stmt) -> bool {
    breaks(stmt) == 0 && !exists!(stmt, low { Return(_) => true }) && assigned(stmt).is_empty()
}

/// Whether control can reach the end of the statement.
fn completes(stmt: Stmt) -> bool {
    match stmt.view() {
        Break | Return(_) | Fail(_) | Refuse(_) => false,
        Block(stmts) => stmts.iter().all(completes),
        Bind(.., body) | Declare(.., body) => completes(body),
        If(_, yes, no) => completes(yes) || completes(no),
        _ => true,
    }
}
