//! Takes expressions that hold statements, and leaves the statements in front. What was evaluated only
//! under a condition still is.
//!
//! ```text
//! if p and (compute found = false { .. }) { s }   =>   if p { var found = false; ..; if found { s } }
//! ```

use std::iter::once;

use passmill_framework::{Branch, Name, cases, exists, fresh, freshen, pass, rewrite, substitute, try_cast};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::fused::{self, *};
use passmill_ir::{loops, type_of};

pass! {
    /// Moves statements out of expressions.
    pub fn hoist_statements: fused -> loops, giving [Step] {
        // A hoisted name covers more code than it did, so it must hide no other.
        before Function(name, doc, access, effect, params, output, body) if has_statements(body) => {
            function(name, doc, access, effect, walk.go(params), walk.go(output), walk.go(freshen(body)))
        }
        before Stmt(stmt) => try_cast::<loops::Lang, _>(stmt).or_else(|| Some(walk.go(unfolded(stmt)?))),
        Stmt((stmt, steps)) => steps.into_iter().rfold(stmt, |rest, step| match step {
            Step::Constant(name, value) => bind(name, value, rest),
            Step::Variable(name, start, body) => declare(name, start, block([body, rest])),
        }),
        before Let(name, Compute(inner, start, fill), body) => {
            walk.go(computing(name, start, |variable| substitute(fill, inner, variable)));
            walk.go(body)
        }
        Let(name, value, (body, later)) => (body, once(Step::Constant(name, value)).chain(later)),
        Compute(name, start, body) => (var(name, type_of(start)), [Step::Variable(name, start, body)]),
        before Binary(And | Or, _, lazy) if has_statements(lazy) => walk.go(in_variable("holds", this)),
        before Cond(_, yes, no) if has_statements(yes) || has_statements(no) => walk.go(in_variable("chosen", this)),
        before OnlyIf(test, change) if has_statements(change) => {
            let (name, test) = (fresh("applies"), walk.go(test));
            let (change, later) = walk.giving(computed_only_if(name, change));
            (only_if(var(name, bool_type()), change), once(Step::Constant(name, test)).chain(later))
        }
    }
}

fn has_statements(code: impl Branch<Lang = Lang>) -> bool {
    exists!(code, fused { Let(..) | Compute(..) => true })
}

#[derive(Clone)]
enum Step {
    Constant(Name, loops::Expr),
    Variable(Name, loops::Expr, loops::Stmt),
}

fn computed_only_if(test: Name, change: Change) -> Change {
    rewrite!(change, fused {
        before Expr(value) => if has_statements(value) { cond(var(test, bool_type()), value, zero(type_of(value))) } else { value },
    })
}

/// The same statement, unfolded in a way that needs no new variable.
fn unfolded(stmt: Stmt) -> Option<Stmt> {
    let give = |value| return_(Some(value));
    let unless = |test, early, late| block([provided(test, give(early)), give(late)]);
    Some(cases!(stmt, fused {
        While(test, body) if has_statements(test) => while_(bool(true), block([provided(not(test), break_()), body])),
        If(Binary(And, first, second), yes, Block([])) if has_statements(second) => provided(first, provided(second, yes)),
        Bind(name, Compute(inner, start, fill), scope) => {
            declaring(name, start, |variable| block([substitute(fill, inner, variable), scope]))
        }
        Return(Some(Let(name, value, body))) => bind(name, value, give(body)),
        Return(Some(Binary(And, first, second))) if has_statements(second) => unless(not(first), bool(false), second),
        Return(Some(Binary(Or, first, second))) if has_statements(second) => unless(first, bool(true), second),
        Return(Some(Cond(test, yes, no))) if has_statements(no) => unless(test, yes, no),
        Return(Some(Cond(test, yes, no))) if has_statements(yes) => unless(not(test), no, yes),
        _ => return None,
    }))
}

fn in_variable(hint: &str, value: Expr) -> Expr {
    computing(fresh(hint), zero(type_of(value)), |variable| store(variable, value))
}

/// Puts a value in a variable that holds its default.
fn store(variable: Expr, value: Expr) -> Stmt {
    let default = zero(type_of(variable));
    match value.view() {
        _ if value == default => block([]),
        _ if !has_statements(value) => assign(variable, value),
        Compute(name, start, body) if start == default => substitute(body, name, variable),
        Let(name, value, body) => bind(name, value, store(variable, body)),
        Cond(test, yes, no) => if_(test, store(variable, yes), store(variable, no)),
        Binary(And, first, second) => provided(first, store(variable, second)),
        Binary(Or, first, second) => {
            block([store(variable, first), provided(not(variable), store(variable, second))])
        }
        _ => assign(variable, value),
    }
}
