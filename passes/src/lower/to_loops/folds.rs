//! Takes sums and searches of rows, and leaves loops over them that stop as soon as they can.
//!
//! ```text
//! exists rows       =>   compute found = false { for x in [rows] { found = true; exit } }
//! sum [1 | x <- xs] =>   len xs
//! ```

use passmill_framework::{cases, exists, fresh, pass};
use passmill_ir::BinOp::*;
use passmill_ir::build::*;
use passmill_ir::lowering::foldless::{self, *};
use passmill_ir::lowering::streaming;
use passmill_ir::{End, Kind, row_type, type_of};

use super::windows::{Window, is_stream};

pass! {
    /// Writes each sum, test and search as a loop.
    pub fn expand_folds: streaming -> foldless {
        Sum(rows) => sum_of(rows),
        Exists(rows) => match whole(rows) {
            Some((count, _)) => count.op(Ne, int(0)),
            None => computing(fresh("found"), bool(false), |found| at_first(rows, |_| assign(found, bool(true)))),
        },
        First(rows) => computing(fresh("first"), zero(row_type(rows)), |first| at_first(rows, |row| assign(first, row))),
        Best(end, pairs) => computing(fresh("best"), get_part(zero(row_type(pairs)), 1), |best| keep_best(end, pairs, best)),
    }
}

fn each(rows: Rows, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
    visiting(fresh("x"), collect(Kind::List, rows), body)
}

fn at_first(rows: Rows, body: impl FnOnce(Expr) -> Stmt) -> Stmt {
    let label = fresh("done");
    labelled(label, each(rows, |row| block([body(row), exit(label)])))
}

/// The number of rows and the row, if there is one row for each element of a collection that knows its length.
fn whole(rows: Rows) -> Option<(Expr, Expr)> {
    cases!(rows, foldless { For(_, xs, One(row)) => Some((count(xs)?, row)), _ => None })
}

fn count(xs: Expr) -> Option<Expr> {
    match xs.view() {
        _ if is_stream(xs) => None,
        Zero(_) => Some(int(0)),
        Let(name, value, rest) => Some(let_(name, value, count(rest)?)),
        Cond(test, yes, no) => Some(cond(test, count(yes)?, count(no)?)),
        Reversed(inner) => count(inner),
        Slice(..) => {
            let window = Window::of(xs, &|part| part);
            Some(window.around_expr(window.count))
        }
        _ => Some(length(xs)),
    }
}

fn sum_of(rows: Rows) -> Expr {
    closed_total(rows)
        .unwrap_or_else(|| computing(fresh("total"), zero(row_type(rows)), |total| add_to(total, rows)))
}

/// Floats are left out, since adding one over and over is not multiplying.
fn closed_total(rows: Rows) -> Option<Expr> {
    let (times, row) = cases!(rows, foldless {
        Repeat(times, One(row)) => (times, row),
        Repeat(times, rest) => (times, closed_total(rest)?),
        For(_, xs, One(row @ (Int(_) | Long(_)))) => (count(xs)?, row),
        _ => return None,
    });
    let product = match type_of(row).view() {
        IntType => times.op(Mul, row),
        LongType => widen(times).op(Mul, row),
        _ => return None,
    };
    // Opaque text may fail where there is no row.
    let may_fail = exists!(row, foldless { CallExtern(..) | Invoke(..) => true });
    Some(if may_fail { cond(times.op(Ne, int(0)), product, zero(type_of(row))) } else { product })
}

fn add_to(total: Expr, rows: Rows) -> Stmt {
    each(without_counting(rows), |row| assign(total, total.op(Add, row)))
}

/// Rows with the same sum, in which each innermost loop that only counts is one row.
fn without_counting(rows: Rows) -> Rows {
    match rows.view() {
        _ if let Some(total) = closed_total(rows) => one(total),
        For(name, xs, rest) => for_(name, xs, without_counting(rest)),
        When(test, rest) => when(test, without_counting(rest)),
        With(name, value, rest) => with(name, value, without_counting(rest)),
        Both(first, second) => both(without_counting(first), without_counting(second)),
        _ => rows,
    }
}

fn keep_best(end: End, pairs: Rows, best: Expr) -> Stmt {
    let beats = if end == End::Least { Lt } else { Gt };
    declaring(fresh("seen"), bool(false), |seen| {
        let scan = |best_key: Expr| {
            each(pairs, |pair| {
                let (key, value) = (get_part(pair, 0), get_part(pair, 1));
                let keep = match best_key == best {
                    true => assign(best, key),
                    false => block([assign(best_key, key), assign(best, value)]),
                };
                provided(not(seen).op(Or, key.op(beats, best_key)), block([assign(seen, bool(true)), keep]))
            })
        };
        match is_own_key(pairs) {
            true => scan(best),
            false => declaring(fresh("bestKey"), get_part(zero(row_type(pairs)), 0), scan),
        }
    })
}

fn is_own_key(pairs: Rows) -> bool {
    match pairs.view() {
        One(pair) => get_part(pair, 0) == get_part(pair, 1),
        For(.., rest) | When(_, rest) | With(.., rest) | Repeat(_, rest) => is_own_key(rest),
        Both(first, second) => is_own_key(first) && is_own_key(second),
        NoRows(_) => true,
    }
}
