//! Reads the many spellings of a condition as a few logical forms.

use passmill_framework::{Branch, Name, fresh, freshen, substitute, uses};
use passmill_ir::any::*;
use passmill_ir::{BinOp, Keyword, element_type, type_of};

use passmill_ir::is_map;

pub enum Formula {
    Known(bool),
    And(Expr, Expr),
    Or(Expr, Expr),
    /// Some element of the collection, under that name, meets the condition.
    Exists(Name, Expr, Expr),
    /// Each does.
    ForAll(Name, Expr, Expr),
    /// A condition that is none of those, and whether it is said to hold.
    Atom(Expr, bool),
}

pub fn and(a: Expr, b: Expr) -> Expr {
    binary(BinOp::And, a, b)
}

pub fn or(a: Expr, b: Expr) -> Expr {
    binary(BinOp::Or, a, b)
}

pub fn equal(a: Expr, b: Expr) -> Expr {
    binary(BinOp::Eq, a, b)
}

pub fn has_rows(rows: Rows) -> Expr {
    prefix(Keyword::Exists, comprehension(rows))
}

pub fn literal(atom: Expr, holds: bool) -> Expr {
    if holds { atom } else { not(atom) }
}

/// A collection's elements.
pub fn rows_of(collection: Expr) -> Rows {
    if let Comprehension(rows) = collection.view() {
        return rows;
    }
    let name = fresh("element");
    for_(name, collection, one(var(name, element_type(type_of(collection)))))
}

/// The rows that meet a test. No binder of theirs may capture a variable of the test.
pub fn such_that(rows: Rows, test: impl FnOnce(Expr) -> Expr) -> Rows {
    match rows.view() {
        For(name, source, rest) => for_(name, source, such_that(rest, test)),
        When(condition, rest) => when(condition, such_that(rest, test)),
        One(row) => when(test(row), rows),
        _ => rows,
    }
}

/// The collection whose length this is. Cozy's specs write that as a sum of ones.
fn counted(size: Expr) -> Option<Expr> {
    fn has_ones(rows: Rows) -> bool {
        match rows.view() {
            For(.., rest) | When(_, rest) => has_ones(rest),
            One(row) => row == int(1),
            _ => false,
        }
    }
    match size.view() {
        Prefix(Keyword::Len, xs) => Some(xs),
        Prefix(Keyword::Sum, xs) if let Comprehension(rows) = xs.view() => has_ones(rows).then_some(xs),
        _ => None,
    }
}

impl Formula {
    pub fn of(condition: Expr) -> Formula {
        let some = |rows| Formula::of(has_rows(rows));
        match condition.view() {
            Bool(value) => Formula::Known(value),
            Not(opposite) => Formula::of(opposite).negated(),
            Binary(BinOp::And, a, b) => Formula::And(a, b),
            Binary(BinOp::Or, a, b) => Formula::Or(a, b),
            Implies(a, b) => Formula::Or(not(a), b),
            Binary(op @ (BinOp::Ne | BinOp::Ge | BinOp::Le), a, b) => {
                op.negated().map(|op| Formula::of(binary(op, a, b)).negated()).expect("a comparison")
            }
            Binary(op @ (BinOp::Eq | BinOp::Gt), size, limit)
                if let (Some(xs), Int(0)) = (counted(size), limit.view()) =>
            {
                Formula::of(literal(prefix(Keyword::Exists, xs), op == BinOp::Gt))
            }
            Binary(BinOp::Eq, a, b) if let (MakeTuple(a), MakeTuple(b)) = (a.view(), b.view()) => {
                Formula::of(a.iter().zip(b).map(|(a, b)| equal(a, b)).fold(bool(true), and))
            }
            Prefix(Keyword::Empty, xs) => some(rows_of(xs)).negated(),
            Prefix(Keyword::Any, xs) => some(such_that(rows_of(xs), |row| row)),
            Prefix(Keyword::All, xs) => some(such_that(rows_of(xs), not)).negated(),
            Member(value, xs) if let Comprehension(rows) = xs.view() => {
                some(such_that(freshen(rows), |row| equal(row, value)))
            }
            Prefix(Keyword::Exists, xs) => match rows_of(xs).view() {
                For(name, source, rest) if !is_map(source) => Formula::Exists(name, source, has_rows(rest)),
                When(test, rest) => Formula::And(test, has_rows(rest)),
                One(_) => Formula::Known(true),
                _ => Formula::Atom(condition, true),
            },
            _ => Formula::Atom(condition, true),
        }
    }

    fn negated(self) -> Formula {
        match self {
            Formula::Known(value) => Formula::Known(!value),
            Formula::And(a, b) => Formula::Or(not(a), not(b)),
            Formula::Or(a, b) => Formula::And(not(a), not(b)),
            Formula::Exists(name, source, test) => Formula::ForAll(name, source, not(test)),
            Formula::ForAll(name, source, test) => Formula::Exists(name, source, not(test)),
            Formula::Atom(atom, holds) => Formula::Atom(atom, !holds),
        }
    }
}

/// Skolemizes: says that a new variable is an element which meets the test.
pub fn witness(name: Name, source: Expr, test: Expr) -> Expr {
    let element = var(fresh(name.as_str()), element_type(type_of(source)));
    and(member(element, source), substitute(test, name, element))
}

/// The condition, with a free variable for each element that it says exists.
pub fn with_witnesses(condition: Expr) -> Expr {
    match Formula::of(condition) {
        Formula::And(a, b) => and(with_witnesses(a), with_witnesses(b)),
        Formula::Or(a, b) => or(with_witnesses(a), with_witnesses(b)),
        Formula::Exists(name, source, test) => with_witnesses(witness(name, source, test)),
        _ => condition,
    }
}

pub fn mentions(node: impl Branch, name: Name) -> bool {
    uses(node, name) > 0
}
