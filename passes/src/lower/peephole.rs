//! Takes the leftovers of lowering that a reader would trip on, and leaves what a person would have written.
//!
//! ```text
//! let t = member; return t        =>   return member
//! let v = f(x); xs.insert(v)     =>   xs.insert(f(x))
//! if p { if q { .. } }            =>   if p and q { .. }
//! if n > 2 { if n != 0 { .. } }   =>   if n > 2 { .. }
//! p ? f(p ? a : b) : c            =>   p ? f(a) : c
//! not (not p or n != 0)           =>   p and n == 0
//! ```

use std::cell::Cell;

use passmill_framework::{List, Map, Name, cases, exists, forall, pass, rewrite, substitute, uses};
use passmill_ir::BinOp::{And, Or};
use passmill_ir::analysis::{is_lvalue, written_lvalues};
use passmill_ir::any;
use passmill_ir::build::with_body;
use passmill_ir::low::{self, *};
use passmill_ir::{Access, BinOp, Effect, is_floating, is_register_sized, type_of};

use super::to_low::without_dead_variables;
use crate::analysis::literal_tests::LiteralTest;

// It follows `guard-calls`, so that no value that can fail moves into the stretch that writes.
pass! {
    /// Drops names that say nothing, joins nested tests, and moves negations inwards where some cancel.
    pub fn peephole: low, with ref writers = writers, optional {
        let has_decided = Cell::new(false);
        before Function { access: Access::Driver, .. } => this,
        // The branch of a test that is decided here may have been all that read a variable.
        Function { body, .. } if has_decided.take() => with_body(this, without_dead_variables(body)),
        Not(junction @ Binary(And | Or, ..)) if negations(junction, true) <= negations(junction, false) => {
            negated(junction)
        }
        Binary(op @ (And | Or), first, rest @ Binary(inner, ..)) if inner == op => chained(op, first, rest),
        If(outer, If(inner, yes, Block([])), Block([])) => if_(chained(And, outer, inner), yes, block([])),
        Bind(name, value, Return(Some(Var(name, ty)))) if is_register_sized(ty) => return_(Some(value)),
        Bind(name, source @ Var(_, ty), scope) if is_register_sized(ty) => {
            has_decided.set(has_decided.get() || compares(scope, [source, var(name, ty)]));
            renamed(name, source, scope).map(|scope| if ty == bool_type() { chosen_once(scope, source) } else { scope })
        }
        Bind(name, value, scope) => stored_directly(name, value, scope, writers),
    }
}

/// `first op rest`, grouped to the left, so that it needs no brackets.
fn chained(op: BinOp, first: Expr, rest: Expr) -> Expr {
    let (mut later, mut rest) = (Vec::new(), rest);
    while let Binary(inner, earlier, last) = rest.view()
        && inner == op
    {
        later.push(last);
        rest = earlier;
    }
    let first = match op {
        And if implies(first, rest) => first,
        And if implies(rest, first) => rest,
        _ => binary(op, first, rest),
    };
    later.into_iter().rfold(first, |all, next| binary(op, all, next))
}

/// Whether two tests are of one variable, and the second holds wherever the first does.
fn implies(test: Expr, other: Expr) -> bool {
    LiteralTest::of(test).zip(LiteralTest::of(other)).is_some_and(|(test, other)| {
        matches!(test.value.view(), any::Var(..)) && test.decides(other) == Some(true)
    })
}

fn chosen_once(scope: Stmt, test: Expr) -> Stmt {
    rewrite!(scope, low {
        Cond(own, yes, no) if own == test => cond(test, rewrite!(yes, low { Cond(again, same, _) if again == test => same }), no),
    })
}

fn compares(scope: Stmt, pair: [Expr; 2]) -> bool {
    exists!(scope, low { Binary(_, a, b) => pair == [a, b] || pair == [b, a] })
}

fn writers(program: List<Item>) -> Map<Name, ()> {
    let writer = |item: Item| cases!(item, low { Function { name, effect: Effect::Writes, .. } => Some((name, ())), _ => None });
    program.iter().filter_map(writer).collect()
}

/// The scope with the value in place of its name, if only its first statement uses that, and only to store or test it.
fn stored_directly(name: Name, value: Expr, scope: Stmt, writers: &Map<Name, ()>) -> Option<Stmt> {
    let first = cases!(scope, low { Block([first, ..]) => first, _ => scope });
    let is_stored = cases!(first, low { Assign(_, Var(stored, _)) | Insert(_, Var(stored, _)) | If(Var(stored, _), ..) => stored == name, _ => false });
    let has_effect = || exists!(value, low { Invoke(callee, ..) => writers.contains_key(&callee), Take(_) | Entropy => true });
    let can_move = is_stored
        && (is_register_sized(type_of(value)) || !is_lvalue(value) && is_plain(value))
        && !has_effect();
    (can_move && uses(scope, name) == 1).then(|| substitute(scope, name, value))
}

/// Whether it holds only numbers and handles, so that no target cares who owns it.
fn is_plain(value: Expr) -> bool {
    forall!(type_of(value), low { StringType | NativeType(_) | CollectionType(..) | ArrayType(_) | DictType(..) => false })
}

/// How many `not`s a test needs, or its opposite does.
fn negations(test: Expr, is_opposite: bool) -> usize {
    match test.view() {
        Binary(And | Or, a, b) => negations(a, is_opposite) + negations(b, is_opposite),
        Not(_) => usize::from(!is_opposite),
        // A Float that is not less need not be greater or equal.
        Binary(_, _, operand) if !is_floating(type_of(operand)) => 0,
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
