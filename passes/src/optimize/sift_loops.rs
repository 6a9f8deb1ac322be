//! Moves a loop's `if` into its source, where an index can serve it.
//!
//! `for x in xs { if x.id == p { s } }` becomes `for x in [x | x <- xs, x.id == p] { s }`.

use passmill_framework::{cases, exists, pass};
use passmill_ir::analysis::{overlap, reads, writes};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, element_type, type_of};

use crate::analysis::rules::fired;
use crate::analysis::terms::*;

pass! {
    /// Moves a loop's `if` into its source, where an index can serve it.
    pub fn sift_loops: viewed, optional {
        ForEach(name, source, body) if exists!(source, viewed { StateVar(..) => true }) => {
            let written = writes(body);
            // The source is read once, before the first round.
            let (test, rest) = sifted(body, &|test| !has_extern(test) && !overlap(&reads(test), &written));
            (test != bool(true)).then(|| fired("sift-loop"))?;
            let row = var(name, element_type(type_of(source)));
            Some(for_each(name, collect(kind_of(source)?, for_(name, source, when(test, one(row)))), rest))
        }
    }
}

/// A test without which a round does nothing, and what the round does once that holds.
fn sifted(round: Stmt, can_move: &dyn Fn(Expr) -> bool) -> (Expr, Stmt) {
    let under = |test: Expr, rest: Stmt| {
        let (moved, kept): (Vec<Expr>, Vec<Expr>) =
            operands(BinOp::And, test).into_iter().partition(|part| can_move(*part));
        let (inner, rest) = sifted(rest, can_move);
        (all_of([all_of(moved), inner]), if_(all_of(kept), rest, block([])))
    };
    cases!(round, viewed {
        If(test, rest, Block([])) => under(test, rest),
        Labelled(label, Block(stmts)) if let Some(If(test, skip, no)) = stmts.get(0).map(Stmt::view) && (skip, no) == (exit(label), block([])) => {
            under(negation(test), labelled(label, block(stmts.iter().skip(1))))
        }
        Labelled(label, rest) => {
            let (test, rest) = sifted(rest, can_move);
            (test, labelled(label, rest))
        }
        Bind(name, value, rest) if can_move(value) && !has_loop(value) => {
            let (test, rest) = sifted(rest, can_move);
            (if mentions(test, &[name]) { let_(name, value, test) } else { test }, bind(name, value, rest))
        }
        _ => (bool(true), round),
    })
}
