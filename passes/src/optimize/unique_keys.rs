//! Drops the invariants, which no optimization trusts. Those that make a key unique stay as hints, which
//! choose a container that is right either way.
//!
//! `invariant unique [u.name | u <- users]` becomes `UniqueKey(users, u, u.name)`.

use passmill_framework::{cases, exists, pass, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, element_type, kernel};

use super::nest::Source;
use super::terms::{leaves, operands};

pass! {
    /// Drops the invariants, which no optimization trusts, and notes the unique keys.
    pub fn drop_invariants: kernel -> viewed {
        Invariant(_, holds) => operands(BinOp::And, holds).into_iter().filter_map(as_hint),
    }
}

/// Reads what `unique` is desugared to: as many distinct keys as keys.
fn as_hint(holds: Expr) -> Option<Item> {
    cases!(holds, viewed {
        Let(keys, Collect(_, For(row, StateVar(state, ty), One(key))), Binary(
            BinOp::Eq,
            Sum(For(_, Distinct(_, For(_, Var(keys, _), _)), One(Int(1)))),
            Sum(For(_, Var(keys, _), One(Int(1)))),
        )) if !exists!(key, viewed { StateVar(..) => true }) => Some(unique_key(state, param(row, element_type(ty)), key)),
        _ => None,
    })
}

/// Whether a hint says that no two rows of the source agree on these keys.
pub fn is_unique(source: Source, keys: &[Expr], hints: &[Item]) -> bool {
    let StateVar(state, _) = source.collection.view() else { return false };
    let says_so = |hint: &Item| {
        cases!(*hint, viewed {
            UniqueKey(own, Param(row, _), key) if own == state => {
                leaves(substitute(key, row, source.variable())).iter().all(|part| keys.contains(part))
            }
            _ => false,
        })
    };
    hints.iter().any(says_so)
}
