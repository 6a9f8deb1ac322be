//! Takes the leftovers of lowering that a reader would trip on, and leaves what a person would have written.
//!
//! ```text
//! let t = member; return t        =>   return member
//! if p { if q { .. } }            =>   if p and q { .. }
//! not (not p or n != 0)           =>   p and n == 0
//! ```

use passmill_framework::{Name, pass, substitute};
use passmill_ir::BinOp::{And, Or};
use passmill_ir::analysis::written_lvalues;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, is_register_sized, type_of};

pass! {
    /// Drops second names for a number, joins nested tests, and moves negations inwards where some cancel.
    pub fn peephole: low, optional {
        before Function { access: Access::Driver, .. } => this,
        Not(junction @ Binary(And | Or, ..)) if negations(junction, true) <= negations(junction, false) => {
            negated(junction)
        }
        If(outer, If(inner, yes, Block([])), Block([])) => if_(binary(And, outer, inner), yes, block([])),
        Bind(name, value, Return(Some(Var(name, ty)))) if is_register_sized(ty) => return_(Some(value)),
        Bind(name, source @ Var(_, ty), scope) if is_register_sized(ty) => renamed(name, source, scope),
    }
}

/// How many `not`s a test needs, or its opposite does.
fn negations(test: Expr, is_opposite: bool) -> usize {
    match test.view() {
        Binary(And | Or, a, b) => negations(a, is_opposite) + negations(b, is_opposite),
        Not(_) => usize::from(!is_opposite),
        // A Float that is not less need not be greater or equal.
        Binary(_, _, operand) if type_of(operand) != float_type() => 0,
        _ => usize::from(is_opposite),
    }
}

fn negated(test: Expr) -> Expr {
    match test.view() {
        Binary(op @ (And | Or), a, b) => binary(if op == And { Or } else { And }, negated(a), negated(b)),
        _ => not(test),
    }
}

fn renamed(name: Name, source: Expr, scope: Stmt) -> Option<Stmt> {
    (!written_lvalues(scope).contains(&source)).then(|| substitute(scope, name, source))
}
