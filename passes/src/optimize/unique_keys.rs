//! Drops the invariants, which no optimization trusts. Those that make a key unique stay as hints, which
//! choose a container that is right either way.
//!
//! `invariant unique [u.name | u <- users]` becomes `UniqueKey(users, u, u.name)`.

use passmill_framework::{Pass, exists, substitute};
use passmill_ir::viewed::{self, *};
use passmill_ir::{BinOp, element_type, kernel, type_of};

use super::nest::Source;
use super::ops::nothing;
use super::terms::{leaves, operands};

pub fn drop_invariants() -> Pass<kernel::Item, Item> {
    let description = "Drops the invariants, which no optimization trusts, and notes the unique keys.";
    let run = |item: kernel::Item, _| {
        Ok(match of(item).view() {
            Invariant(_, holds) => operands(BinOp::And, holds).into_iter().filter_map(as_hint).collect(),
            _ => vec![of(item)],
        })
    };
    Pass::with_context("drop-invariants", description, |_| nothing::<kernel::Item>(), run)
}

/// Reads what `unique` is desugared to: as many distinct keys as keys.
fn as_hint(holds: Expr) -> Option<Item> {
    let Let(keys, collected, test) = holds.view() else { return None };
    let (Collect(_, rows), Binary(BinOp::Eq, distinct_count, count)) = (collected.view(), test.view()) else {
        return None;
    };
    let counted = |count: Expr| {
        let Sum(rows) = count.view() else { return None };
        if let For(_, source, each) = rows.view() { (each == one(int(1))).then_some(source) } else { None }
    };
    let keys = var(keys, type_of(collected));
    let Distinct(_, each_key) = counted(distinct_count)?.view() else { return None };
    if counted(count)? != keys || !matches!(each_key.view(), For(_, source, _) if source == keys) {
        return None;
    }
    let For(name, source, head) = rows.view() else { return None };
    let (StateVar(state, ty), One(key)) = (source.view(), head.view()) else { return None };
    (!exists!(key, viewed { StateVar(..) => true }))
        .then(|| unique_key(state, param(name, element_type(ty)), key))
}

/// Whether a hint says that no two rows of the source agree on these keys.
pub fn is_unique(source: Source, keys: &[Expr], hints: &[Item]) -> bool {
    let says_so = |hint: &Item| {
        let UniqueKey(state, row, key) = hint.view() else { return false };
        let Param(row, _) = row.view();
        matches!(source.collection.view(), StateVar(name, _) if name == state)
            && leaves(substitute(key, row, source.variable())).iter().all(|part| keys.contains(part))
    };
    hints.iter().any(says_so)
}
