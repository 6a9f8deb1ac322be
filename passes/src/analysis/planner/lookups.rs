//! A view cannot follow "any match", which is what `m[k]` and `the` ask for. It can follow the least, which is one of them.

use passmill_framework::{any_free, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, row_type};

use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// The expression with the least match for each lookup by a row, if it has any.
pub fn by_least_match(expr: Expr) -> Option<Expr> {
    // A view then follows only the part that is read.
    let narrowed = rewrite!(expr, viewed {
        before View(..) => this,
        GetField(First(rows), name) => giving(rows, |row| get_field(row, name)).map(first),
        GetPart(First(rows), at) => giving(rows, |row| get_part(row, at)).map(first),
    });
    let least = rewrite!(narrowed, viewed {
        before View(..) => this,
        First(rows) if any_free(rows, |name| env.binds(name)) && can_rank(row_type(rows)) => {
            giving(rows, |row| make_tuple([row, row])).map(|pairs| best(End::Least, pairs))
        }
    });
    (least != narrowed).then_some(least)
}

fn giving(rows: Rows, head: impl Fn(Expr) -> Expr) -> Option<Rows> {
    let nest = LoopNest::of(rows);
    let row = nest.head().filter(|_| nest.has_no_order() && !nest.has_extern())?;
    Some(nest.giving(head(row)).rows())
}
