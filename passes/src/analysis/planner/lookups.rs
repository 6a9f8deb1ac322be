//! A view cannot follow "any match", which is what `m[k]` and `the` ask for. It can follow the least, which is one of them.

use passmill_framework::{any_free, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, row_type};

use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// The expression with the least match for each lookup by a row, if it has any.
pub fn by_least_match(expr: Expr) -> Option<Expr> {
    // The whole match, since two copies of one `the` may each read a field of it.
    let least = rewrite!(expr, viewed {
        before View(..) => this,
        First(rows) if any_free(rows, |name| env.binds(name)) && can_rank(row_type(rows)) => {
            let nest = LoopNest::of(rows);
            let row = nest.head().filter(|_| nest.has_no_order() && !nest.has_extern())?;
            Some(best(End::Least, nest.giving(make_tuple([row, row])).rows()))
        }
    });
    (least != expr).then_some(least)
}
