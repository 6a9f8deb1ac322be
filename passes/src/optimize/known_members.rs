//! Drops an op's searches for a row that it has just found, or just missed. Each might need an index of its own.
//!
//! `for x in [x | x <- xs, x.t < p] { if x in xs { xs.remove(x); } }` loses its `if`.

use passmill_framework::{canonical, cases, collect, exists, pass};
use passmill_ir::viewed::{self, *};

use crate::analysis::facts::{Facts, state_of_rows, with_facts};
use crate::analysis::rules::fired;
use crate::analysis::terms::*;

pass! {
    /// Drops an op's searches for a row that it has just found.
    pub fn known_members: viewed, optional {
        before Stmt(body) => match exists!(body, viewed { Delete(..) => true }) || collect!(body, viewed { stop Exists(_) => () }).len() > 1 {
            true => with_facts(body, &Facts::default(), &decided),
            false => body,
        },
    }
}

fn decided(stmt: Stmt, facts: &Facts) -> Option<Stmt> {
    let (test, yes, no) = cases!(stmt, viewed {
        If(Not(test), no, yes) | If(test, yes, no) => (test, yes, no),
        _ => return None,
    });
    (matches!(test.view(), Exists(_)) && !facts.truths.is_empty()).then_some(())?;
    let test = facts.spelled_out(test);
    // Two searches that are spelled alike need not find the same row.
    let is_steady = !exists!(test, viewed { First(_) | Best(..) | SortedRows(..) => true });
    let is_known = |test: Expr| is_steady && facts.truths.contains(&test);
    let is_found = |truth: &Expr| as_membership(test).is_some_and(|(state, row)| finds(*truth, row, state));
    let taken = if is_known(test) || facts.truths.iter().any(is_found) {
        yes
    } else {
        is_known(not(test)).then_some(no)?
    };
    fired("known-member");
    Some(taken)
}

/// Whether the value is a row of the state, if the test holds.
fn finds(test: Expr, value: Expr, state: Expr) -> bool {
    let searches = |rows: Rows| canonical(exists(ones(rows))) == canonical(test);
    cases!(value, viewed {
        First(rows) => searches(rows) && state_of_rows(rows, |row| row) == Some(state),
        Best(_, pairs) => searches(pairs) && state_of_rows(pairs, |pair| get_part(pair, 1)) == Some(state),
        Cond(choice, yes, no) if let Cond(own, if_yes, if_no) = test.view() => {
            own == choice && finds(if_yes, yes, state) && finds(if_no, no, state)
        }
        _ => false,
    })
}
