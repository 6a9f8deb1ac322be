//! Takes code that Clippy or a reader would have written more briefly, and leaves it so. Each variable gets a name
//! of its own, by which the back end knows how it is held.
//!
//! ```text
//! if p { if q { let n = f(); return n } }   =>   if p and q { return f() }
//! h == null ? 0 : h.val.size                =>   h.val.size
//! ```

use passmill_framework::{Name, freshen, pass, uses};
use passmill_ir::analysis::is_lvalue;
use passmill_ir::build::statements;
use passmill_ir::low::{self, *};
use passmill_ir::{BinOp, type_of};

use super::spellings::is_spelled_as_call;
use super::values::is_lent;

pass! {
    /// Drops the null tests of reads, writes lists as literals, and returns a value without naming it first.
    pub fn use_rust_idioms: low {
        NewArray(Int(0), ty) => zero(ty),
        // The null handle has a default `val` like any other.
        Cond(test, yes, no) if yes == zero(type_of(no)) && !is_lent(type_of(no)) && tests_for_null(test, no) => no,
        Binary(BinOp::And, test, read) if tests_for_null(not(test), read) => read,
        Binary(BinOp::Or, test, unless @ Not(read)) if tests_for_null(test, read) => unless,
        Return(Some(value)) => returning(value),
        If(outer, If(inner, yes, Block([])), Block([])) => if_(binary(BinOp::And, outer, inner), yes, block([])),
        If(test, Return(Some(yes @ Bool(_))), Return(Some(no @ Bool(_)))) => return_(Some(cond(test, yes, no))),
        If(test, yes @ Return(Some(_)), no @ Return(Some(_))) => block([if_(test, yes, block([])), no]),
        Block([first @ .., If(test, Return(Some(yes @ Bool(_))), Block([])), Return(Some(no @ Bool(_)))]) => {
            block(first.iter().chain([return_(Some(cond(test, yes, no)))]))
        }
        Bind(name, value, scope) | Declare(name, value, scope) if let Some(short) = returned(name, value, scope) => short,
        Declare(name, empty @ Zero(_), scope) => {
            let stmts = statements(scope);
            let items: Vec<Expr> = stmts.iter().map_while(|&stmt| item_for(name, stmt)).collect();
            let rest = block(stmts[items.len()..].iter().copied());
            let list = items.into_iter().fold(empty, pushed);
            (list != empty).then(|| returned(name, list, rest).unwrap_or_else(|| declare(name, list, rest)))
        }
        Function(name, doc, access, effect, params, output, body) => {
            freshen(function(name, doc, access, effect, params, output, body))
        }
    }
}

/// The return of the value itself, if all that its variable's scope does is to return it.
fn returned(name: Name, value: Expr, scope: Stmt) -> Option<Stmt> {
    let is_reference = is_lent(type_of(value)) && is_lvalue(value);
    (scope == return_(Some(var(name, type_of(value)))) && !is_reference).then(|| returning(value))
}

/// Returns early, rather than choose: rustfmt's editions disagree on an `if` that is the value of its block.
fn returning(value: Expr) -> Stmt {
    match value.view() {
        Cond(test, yes, no) if !is_spelled_as_call(value) => {
            block([if_(test, returning(yes), block([])), returning(no)])
        }
        _ => return_(Some(value)),
    }
}

/// Whether the test holds only if a handle on the path is null.
fn tests_for_null(test: Expr, path: Expr) -> bool {
    match (test.view(), path.view()) {
        (Binary(BinOp::Or, a, b), _) => tests_for_null(a, path) && tests_for_null(b, path),
        (Not(both), _) if let Binary(BinOp::And, a, b) = both.view() => {
            tests_for_null(not(a), path) && tests_for_null(not(b), path)
        }
        (_, Deref(handle, _)) => {
            test == binary(BinOp::Eq, handle, zero(type_of(handle))) || tests_for_null(test, handle)
        }
        (_, GetField(whole, _) | GetPart(whole, _) | Length(whole) | IsPresent(whole)) => {
            tests_for_null(test, whole)
        }
        _ => false,
    }
}

/// What a statement adds to that variable, if it does not read it.
fn item_for(name: Name, stmt: Stmt) -> Option<Expr> {
    let Insert(list, item) = stmt.view() else { return None };
    (list == var(name, type_of(list)) && uses(item, name) == 0).then_some(item)
}
