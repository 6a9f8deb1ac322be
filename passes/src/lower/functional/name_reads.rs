//! Takes expressions that read mutable storage or call functions, and leaves each such step as the
//! whole value of a statement, with pure operands. Its only loop is `While`.
//!
//! ```text
//! total = total + slots[i]   =>   let a = total; let b = slots; let c = b[i]; total = a + c
//! ```

use passmill_framework::{Name, cases, exists, fresh, pass, rewrite};
use passmill_ir::build::*;
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, is_action, type_of};

pass! {
    /// Gives each read of mutable storage, and each call, a statement of its own.
    pub fn name_reads: low {
        before Stmt(body) => statement(body),
    }
}

fn has_action(expr: Expr) -> bool {
    exists!(expr, low { Expr(part) => is_action(part) })
}

/// Whether a step in the expression could fail if its guard were skipped.
fn needs_guard(expr: Expr) -> bool {
    exists!(expr, low { Expr(part) => is_action(part) && !matches!(part.view(), StateVar(..) | FieldOf(..) | Length(_)) })
}

fn statement(stmt: Stmt) -> Stmt {
    let mut steps = Steps::default();
    let last = cases!(stmt, low {
        Block(stmts) => block(stmts.iter().map(statement)),
        Bind(name, value, body) => bind(name, steps.operands_of(value), statement(body)),
        Declare(name, value, body) => declare(name, steps.operands_of(value), statement(body)),
        Return(Some(value)) => return_(Some(steps.operands_of(value))),
        Perform(value) => perform(steps.operands_of(value)),
        While(test, body) if has_action(test) => while_(bool(true), statement(if_(test, body, break_()))),
        While(test, body) => while_(test, statement(body)),
        If(Binary(BinOp::And, first, second), yes, no @ (Block([]) | Break)) if needs_guard(second) => {
            statement(if_(first, if_(second, yes, no), no))
        }
        If(test, yes, no) => if_(steps.value(test), statement(yes), statement(no)),
        Assign(lvalue, value) => assign(steps.operands_of(lvalue), steps.value(value)),
        Yield(value) => yield_(steps.value(value)),
        Print(value) => print(steps.value(value)),
        Receive(object, method, arguments, parameter, body) => {
            let arguments = Vec::from_iter(arguments.iter().map(|argument| steps.value(argument)));
            receive(object, method, arguments, parameter, statement(body))
        }
        _ => stmt,
    });
    steps.0.into_iter().rfold(last, |rest, (name, value)| match as_choice(value) {
        Some([test, yes, no]) => declaring(name, zero(type_of(value)), |result| {
            block([statement(if_(test, assign(result, yes), assign(result, no))), rest])
        }),
        None => bind(name, value, rest),
    })
}

/// The test of an expression that is lazy, and its value either way.
fn as_choice(value: Expr) -> Option<[Expr; 3]> {
    match value.view() {
        Binary(BinOp::And, first, second) => Some([first, second, bool(false)]),
        Binary(BinOp::Or, first, second) => Some([first, bool(true), second]),
        Cond(test, yes, no) => Some([test, yes, no]),
        _ => None,
    }
}

/// What runs before a statement: actions, and choices that guard some.
#[derive(Default)]
struct Steps(Vec<(Name, Expr)>);

impl Steps {
    fn named(&mut self, step: Expr) -> Expr {
        let known = self.0.iter().find(|(_, other)| {
            *other == step && matches!(step.view(), StateVar(..) | FieldOf(..) | Deref(..))
        });
        let name = known.map_or_else(|| fresh(hint(step)), |(name, _)| *name);
        if known.is_none() {
            self.0.push((name, step));
        }
        var(name, type_of(step))
    }

    /// The expression as a pure one.
    fn value(&mut self, expr: Expr) -> Expr {
        let expr = self.operands_of(expr);
        if is_action(expr) { self.named(expr) } else { expr }
    }

    /// The expression with pure operands.
    fn operands_of(&mut self, expr: Expr) -> Expr {
        match as_choice(expr) {
            Some([_, yes, no]) if needs_guard(yes) || needs_guard(no) => self.named(expr),
            _ if !has_action(expr) => expr,
            _ => {
                let steps = std::cell::RefCell::new(self);
                rewrite!(expr, low { before Expr(operand) if operand != expr => steps.borrow_mut().value(operand) })
            }
        }
    }
}

fn hint(step: Expr) -> &'static str {
    match step.view() {
        StateVar(name, _) | FieldOf(_, name, _) | Invoke(name, ..) => {
            name.as_str().rsplit('_').find(|word| !word.is_empty()).unwrap_or("value")
        }
        Length(_) => "size",
        Element(..) => "item",
        Binary(..) => "holds",
        _ => "value",
    }
}
