//! Drops the invariants, which no optimization trusts. Those that make a key unique stay as hints, which
//! choose a container that is right either way.
//!
//! `invariant unique [u.name | u <- users]` becomes `UniqueKey(users, u, u.name)`.

use passmill_framework::{cases, exists, pass};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, element_type, kernel};

use crate::analysis::terms::{operands, variable};

pass! {
    /// Drops the invariants, which no optimization trusts, and notes the unique keys.
    pub fn drop_invariants: kernel -> viewed {
        Invariant(_, holds) => operands(BinOp::And, holds).into_iter().filter_map(hint),
        IsMap(name, ty) => {
            let (row, pair) = variable("pair", element_type(ty));
            [unique_key(name, param(row, element_type(ty)), get_part(pair, 0)), is_map(name, ty)]
        }
    }
}

/// Reads what `unique` is desugared to: as many distinct keys as keys.
fn hint(holds: Expr) -> Option<Item> {
    cases!(holds, viewed {
        Let(keys, Collect(_, For(row, StateVar(state, ty), One(key))), Binary(
            BinOp::Eq,
            Sum(For(_, Distinct(_, For(_, Var(keys, _), _)), One(Int(1)))),
            Sum(For(_, Var(keys, _), One(Int(1)))),
        )) if !exists!(key, viewed { StateVar(..) => true }) => Some(unique_key(state, param(row, element_type(ty)), key)),
        _ => None,
    })
}
