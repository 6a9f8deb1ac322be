//! A `?:` or an `or` in a loop hides the keys and ranges of its sides. Taken apart, each side can have an index.

use std::cell::Cell;

use passmill_framework::{Name, any_free, collect, exists, free_names, rewrite};
use passmill_ir::BinOp;
use passmill_ir::viewed::{self, *};

use crate::analysis::terms::*;

/// A test in a loop that is the same for every row.
pub fn outer_choice(expr: Expr) -> Option<Expr> {
    let outer: Vec<Name> = free_names(expr).into_iter().collect();
    let tests = collect!(expr, viewed {
        stop View(..),
        stop For(_, _, rest) => collect!(rest, viewed {
            stop View(..),
            Cond(test, ..) => vec![test],
            Binary(BinOp::Or, left, right) => vec![left, right],
        }).concat(),
    });
    let positive = |test: Expr| if let Not(test) = test.view() { test } else { test };
    tests.concat().into_iter().map(positive).find(|test| mentions_only(*test, &outer) && !has_loop(*test))
}

/// The expression with one loop's rows in two parts, by a `?:` that mixes them with an outer value.
pub fn row_choice(expr: Expr) -> Option<Expr> {
    let outer: Vec<Name> = free_names(expr).into_iter().collect();
    let is_done = Cell::new(false);
    let split = |rows: Rows, part: Expr| {
        let is_mixed = |choice: Expr| {
            any_free(choice, |name| !outer.contains(&name))
                && (mentions(choice, &outer) || exists!(choice, viewed { StateVar(..) => true }))
        };
        let choices = collect!(part, viewed { stop Rows(_), stop Let(..), stop Reach(..), Cond(test, ..) => (this, test) });
        let &(_, test) = choices.iter().find(|(choice, test)| is_mixed(*choice) && !has_loop(*test))?;
        let case = |value| replace(rows, &[(test, bool(value))]);
        (!is_done.replace(true)).then(|| both(when(test, case(true)), when(negation(test), case(false))))
    };
    let changed = rewrite!(expr, viewed {
        before View(..) => this,
        before When(test, _) => split(this, test),
        before One(row) => split(this, row),
    });
    is_done.get().then_some(changed)
}
