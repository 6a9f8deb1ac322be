//! Weakest preconditions: what must have held before a statement, if a condition holds after it. What the rules
//! cannot follow through a write is left out, which only makes the result harder to refute.

use itertools::Itertools;
use passmill_framework::{collect, exists, freshen, rewrite, substitute};
use passmill_ir::any::{self, *};
use passmill_ir::{Keyword, Mutation, type_of};

use super::formulas::*;
use passmill_ir::is_map;

/// Each `if` and each write can double a condition.
const MOST_NODES: usize = 2_000;

/// `at_end` is the condition at the end of the op, where a `return` goes. None, if there is a loop or a call of an op,
/// or if the result grows too large.
pub fn precondition(stmt: Stmt, after: Expr, at_end: Expr) -> Option<Expr> {
    let precondition = |stmt, after| precondition(stmt, after, at_end);
    let needed = match stmt.view() {
        _ if exists!(stmt, any { CallOp(..) => true }) => return None,
        Return(_) => at_end,
        Returning(_, body) => precondition(body, after)?,
        Block(stmts) => {
            stmts.to_vec().into_iter().try_rfold(after, |after, stmt| precondition(stmt, after))?
        }
        If(test, yes, no) => {
            or(and(test, precondition(yes, after)?), and(not(test), precondition(no, after)?))
        }
        Bind(name, value, body) if !mentions(after, name) && !mentions(at_end, name) => {
            substitute(precondition(body, after)?, name, value)
        }
        Assign(lvalue, _) | Mutate(_, lvalue, _) => before_write(stmt, lvalue, after),
        _ => return None,
    };
    (!passmill_framework::Branch::raw(needed).is_larger_than(MOST_NODES)).then_some(needed)
}

fn before_write(write: Stmt, lvalue: Expr, after: Expr) -> Expr {
    if !can_read(after, lvalue) {
        return after;
    }
    match Formula::of(after) {
        Formula::And(a, b) => and(before_write(write, lvalue, a), before_write(write, lvalue, b)),
        Formula::Or(a, b) => or(before_write(write, lvalue, a), before_write(write, lvalue, b)),
        Formula::Atom(atom, holds) if !exists!(atom, any { Call(..) => true }) => match write.view() {
            Assign(_, value) => before_assignment(lvalue, value, literal(atom, holds)),
            Mutate(mutation, _, value) if matches!(lvalue.view(), StateVar(..)) => {
                before_mutation(mutation, lvalue, value, atom, holds)
            }
            _ => None,
        }
        .unwrap_or(bool(true)),
        _ => bool(true),
    }
}

/// Whether a write to the lvalue can change the node's value.
fn can_read(node: impl passmill_framework::Branch<Lang = Lang>, lvalue: Expr) -> bool {
    match lvalue.view() {
        StateVar(..) => exists!(node, any { StateVar(..) => this == lvalue, Call(..) => true }),
        Deref(handle, _) => {
            exists!(node, any { Deref(other, _) => type_of(other) == type_of(handle), Call(..) => true })
        }
        GetField(whole, _) | GetPart(whole, _) | Index(whole, _) => can_read(node, whole),
        _ => true,
    }
}

fn before_assignment(lvalue: Expr, value: Expr, after: Expr) -> Option<Expr> {
    let has_binders = exists!(after, any { For(..) => true, Let(..) | ArgBest(..) | TryArgBest(..) | SortedBy(..) | GroupBy(..) | Reach(..) => true });
    let after = if has_binders { freshen(after) } else { after };
    let replaced = |old: Expr| rewrite!(after, any { before Expr(part) if part == old => value });
    if let StateVar(..) = lvalue.view() {
        return Some(replaced(lvalue));
    }
    let GetField(val, field) = lvalue.view() else { return None };
    let Deref(written, _) = val.view() else { return None };
    let reads =
        collect!(after, any { Deref(handle, _) if type_of(handle) == type_of(written) => (handle, this) });
    let (handle, val) = reads.into_iter().unique().exactly_one().ok().filter(|_| !has_binders)?;
    let changed = replaced(get_field(val, field));
    let reads_whole =
        rewrite!(after, any { before GetField(whole, _) if whole == val => zero(type_of(this)) });
    // A write through null leaves the old value, even where the handles are equal.
    (!can_read(reads_whole, lvalue)).then(|| or(and(equal(handle, written), changed), after))
}

fn before_mutation(
    mutation: Mutation,
    xs: Expr,
    value: Option<Expr>,
    atom: Expr,
    holds: bool,
) -> Option<Expr> {
    let adds = matches!(mutation, Mutation::Add | Mutation::AddFront | Mutation::AddBack);
    if mutation == Mutation::AddAll || is_map(xs) {
        return None;
    }
    let same = literal(atom, holds);
    match atom.view() {
        Member(element, collection) if collection == xs && !can_read(element, xs) => {
            Some(match (adds, holds) {
                (true, true) => or(same, equal(element, value?)),
                (false, false) if mutation == Mutation::Remove => or(same, equal(element, value?)),
                (false, false) => return None,
                _ => same,
            })
        }
        Prefix(Keyword::Unique, keys) if !holds => {
            let rows = freshen(rows_of(keys));
            let For(name, source, rest) = rows.view() else { return None };
            if source != xs || can_read(rest, xs) || exists!(rest, any { For(..) => true }) {
                return None;
            }
            let clashes = |added| {
                let is_taken = |key| has_rows(such_that(rows, |other| equal(other, key)));
                has_rows(such_that(substitute(rest, name, added), is_taken))
            };
            Some(if adds { or(same, with_witnesses(clashes(value?))) } else { same })
        }
        _ => None,
    }
}
