//! The optimizer's rules, by name, so that a test can see that each is reached.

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

pub(crate) fn fired(rule: &'static str) {
    debug_assert!(RULES.contains(&rule), "{rule} is not listed");
    tracing::debug!(rule);
}
