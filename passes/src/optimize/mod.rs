//! Turns queries into lookups, and ops into updates of tables. It needs no solver, and trusts no
//! invariant: what no rule covers stays a loop.

mod check_assumptions;
mod check_costs;
mod choose_views;
mod cost;
mod describe;
mod drop_unread;
mod explain;
mod expose_writes;
mod facts;
mod fuse_updates;
mod hoist_scans;
mod keep_state;
mod maintain;
mod merge_ranks;
mod nest;
mod net_changes;
mod normalize;
mod number_rows;
mod ops;
mod plan;
mod pool;
mod reuse_counts;
mod share_tables;
mod split_state;
mod terms;
mod trust_assumptions;
mod unique_keys;
mod use_tables;
mod view;

use passmill_framework::Pipeline;
use passmill_ir::{indexed, kernel};

pub use check_assumptions::Checking;
pub use cost::{Cost, Scan, costs};
pub use explain::explain;

/// The rules of the optimizer. Each announces its use as a `tracing` event with the field `rule`.
pub const RULES: &[&str] = &[
    "lookup",
    "total",
    "join-total",
    "factorize",
    "complement",
    "extreme",
    "range",
    "range-total",
    "sorted",
    "nth",
    "sorted-slice",
    "disjunction",
    "two-bounds",
    "distinct",
    "join",
    "semi-join",
    "exists-as-key",
    "nested-total",
    "cache-per-row",
    "unique-key",
    "number-rows",
    "split-state",
    "handle-write",
    "exact-sum",
    "trust-assumption",
    "reuse-count",
    "share-table",
    "merge-ranks",
    "probe-group",
    "net-change",
    "fuse-updates",
    "drop-unread",
    "hoist-scan",
];

fn fired(rule: &'static str) {
    debug_assert!(RULES.contains(&rule), "{rule} is not listed");
    tracing::debug!(rule);
}

/// The optimizer; or, if `simple`, the passes that keep the state as the spec declares it. Both check the same
/// assumptions, so a call fails in one just when it does in the other.
pub fn passes(simple: bool, checking: Checking) -> Pipeline<kernel::Item, indexed::Item> {
    let checked = Pipeline::from(check_assumptions::check_assumptions(checking)).always_smart();
    if simple {
        return checked.then(keep_state::keep_state());
    }
    checked
        .then(unique_keys::drop_invariants())
        .then(split_state::split_state())
        .then(normalize::normalize().optional())
        .then(expose_writes::expose_writes())
        .then(trust_assumptions::trust_assumptions())
        .then(number_rows::number_rows())
        .then(choose_views::choose_views())
        .then(reuse_counts::reuse_counts())
        .then(maintain::maintain_views())
        .then(share_tables::share_tables())
        .then(use_tables::use_tables())
        .then(drop_unread::drop_unread())
        .then(net_changes::net_changes())
        .then(merge_ranks::merge_ranks())
        .then(fuse_updates::fuse_updates())
        .then(hoist_scans::hoist_scans())
        .always_smart()
}
