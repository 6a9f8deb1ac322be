//! Takes Maps whose pairs may share a key, and leaves calls of functions that keep the last pair of each.
//!
//! ```text
//! LastByKey(pairs)   =>   lastPairsIntIntPairSet(pairs)
//! ```

use passmill_framework::pass;
use passmill_ir::BinOp::*;
use passmill_ir::imperative::{self, *};
use passmill_ir::{Kind, element_type, type_of};

use crate::lower::helpers::helped;
use crate::lower::type_names::aliases;
use passmill_ir::build::*;

pass! {
    /// Keeps the last of a client's pairs with each key.
    pub fn keep_last_pairs: imperative, with aliases = aliases, sharing, giving [Item] {
        LastByKey(pairs, ty) => helped(&aliases, |helpers| {
            helpers.call(("last_pairs", &[type_of(pairs), ty]), [("pairs", pairs)], ty, |[pairs]| last_pairs(pairs, ty))
        }),
    }
}

/// From the back, a pair is the first with its key just when that key is the next of the distinct ones.
fn last_pairs(pairs: Expr, ty: Type) -> Stmt {
    let pair = var("pair".into(), element_type(ty));
    let keys = for_("pair".into(), reversed(pairs), one(get_part(pair, 0)));
    binding("keys", distinct(Kind::List, keys), |keys| {
        declaring("result", zero(ty), |result| {
            let keep = visiting("pair", reversed(pairs), |pair| {
                let next = length(result);
                let is_last =
                    next.op(Lt, length(keys)).op(And, get_part(pair, 0).op(Eq, element(keys, next)));
                provided(is_last, insert(result, pair))
            });
            block([keep, return_(Some(result))])
        })
    })
}
