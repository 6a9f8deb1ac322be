//! Drops the invariants, which no optimization trusts. Those that make a key unique stay as hints, which
//! choose a container that is right either way.
//!
//! `invariant unique [u.name | u <- users]` becomes `UniqueKey(users, u, u.name)`.

use passmill_framework::{Name, cases, exists, pass};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, element_type, kernel};

use crate::analysis::terms::operands;

pass! {
    /// Drops the invariants, which no optimization trusts, and notes the unique keys.
    pub fn drop_invariants: kernel -> viewed {
        Invariant(name, holds) => operands(BinOp::And, holds).into_iter().filter_map(|holds| hints(name, holds)).flatten(),
    }
}

/// Reads what `unique` is desugared to: as many distinct keys as keys.
fn hints(invariant: Name, holds: Expr) -> Option<Vec<Item>> {
    cases!(holds, viewed {
        Let(keys, Collect(_, For(row, StateVar(state, ty), One(key))), Binary(
            BinOp::Eq,
            Sum(For(_, Distinct(_, For(_, Var(keys, _), _)), One(Int(1)))),
            Sum(For(_, Var(keys, _), One(Int(1)))),
        )) if !exists!(key, viewed { StateVar(..) => true }) => {
            // Only what `maps-to-sets` says of a Map has the name of its state.
            let of_a_map = (invariant.as_str() == state.as_str()).then(|| is_map(state, ty));
            Some([unique_key(state, param(row, element_type(ty)), key)].into_iter().chain(of_a_map).collect())
        }
        _ => None,
    })
}
