//! A view cannot follow "any match", which is what `m[k]` and `the` ask for. It can follow the least, which is one of them.
//!
//! A Map has at most one match, so there a total will do, which is much cheaper to keep than an order: the sum of an
//! integer, or the count of the matches that pass a test.

use passmill_framework::{any_free, cases, rewrite};
use passmill_ir::viewed::{self, *};
use passmill_ir::{End, row_type, type_of};

use super::comparison::{Comparison, is_constant};
use crate::analysis::loop_nest::LoopNest;
use crate::analysis::terms::*;

/// The expression with an aggregate for each lookup by a row, if it has any.
pub fn by_aggregates(expr: Expr, is_map: &dyn Fn(Expr) -> bool) -> Option<Expr> {
    let held = rewrite!(expr, viewed {
        before View(..) => this,
        before Binary(op, First(rows), constant) if any_free(rows, |name| env.binds(name)) && is_constant(constant) => {
            counted(sole_match(rows, is_map)?, &|value| binary(op, value, constant)).map(|test| walk.go(test))
        }
        before Binary(op, constant, First(rows)) if any_free(rows, |name| env.binds(name)) && is_constant(constant) => {
            counted(sole_match(rows, is_map)?, &|value| binary(op, constant, value)).map(|test| walk.go(test))
        }
        First(rows) if any_free(rows, |name| env.binds(name)) => cases!(row_type(rows), viewed {
            IntType | LongType if sole_match(rows, is_map).is_some() => Some(sum(rows)),
            BoolType if let Some(nest) = sole_match(rows, is_map) => counted(nest, &|value| value),
            _ => least(rows),
        }),
    });
    (held != expr).then_some(held)
}

/// The whole match, since two copies of one `the` may each read a field of it.
fn least(rows: Rows) -> Option<Expr> {
    let nest = LoopNest::of(rows);
    let row =
        nest.head().filter(|_| can_rank(row_type(rows)) && nest.has_no_order() && !nest.has_extern())?;
    Some(nest.farthest(End::Least, row))
}

/// The rows, if they are those of a Map at a key.
fn sole_match(rows: Rows, is_map: &dyn Fn(Expr) -> bool) -> Option<LoopNest> {
    let nest = LoopNest::of(rows);
    let [pairs] = nest.sources[..] else { return None };
    let is_key = |test: &Expr| {
        Comparison::equality(*test, &[pairs.name]).is_some_and(|it| it.inner == get_part(pairs.variable(), 0))
    };
    let is_sole = is_map(pairs.collection) && matches!(&nest.conditions[..], [only] if is_key(only));
    (is_sole && nest.head().is_some() && !nest.has_extern()).then_some(nest)
}

/// A test of the match, or else of the default, as a search for one that differs from the default in that.
fn counted(nest: LoopNest, test: &dyn Fn(Expr) -> Expr) -> Option<Expr> {
    let value = nest.head()?;
    let Bool(by_default) = test(zero(type_of(value))).view() else { return None };
    let differs = if by_default { negation(test(value)) } else { test(value) };
    let found = exists(nest.giving(int(1)).and([differs]).rows());
    Some(if by_default { not(found) } else { found })
}
