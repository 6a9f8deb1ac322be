//! Turns queries into lookups in materialized views, and has the ops maintain those incrementally. It needs no
//! solver, and trusts no invariant: what no rule covers stays a loop.

mod all_ops;
mod assign_in_place;
mod best_keys;
mod cancel_updates;
mod check_assumptions;
mod check_costs;
mod choose_views;
mod defer_removals;
mod describe_columns;
mod drop_invariants;
mod drop_unread;
mod drop_unused_values;
mod edits;
mod expose_entries;
mod expose_writes;
mod flatten_maps;
mod fuse_updates;
mod hoist_scans;
mod keep_state;
mod kept_fields;
mod known_members;
mod list_keys;
mod maintain_views;
mod map_forms;
mod merge_ranks;
mod merge_writes;
mod mirror_lists;
mod narrow_searches;
mod net_changes;
mod normalize;
mod number_lists;
mod number_rows;
mod places;
mod reuse_counts;
mod reuse_groups;
mod share_keys;
mod share_tables;
mod sieve_externs;
mod sift_loops;
mod sole_members;
mod split_maps;
mod split_state;
mod trust_assumptions;
mod use_tables;

use passmill_framework::Pipeline;
use passmill_ir::{indexed, kernel};

pub use crate::analysis::cost::{Amount, Cost, Scan, Unit, costs};
pub use crate::analysis::rules::RULES;
pub use check_assumptions::Checking;
pub(crate) use check_assumptions::judgements;

/// The optimizer; or, if `simple`, the passes that keep the state as the spec declares it. Both check the same
/// assumptions, so a call fails in one just when it does in the other.
pub fn passes(simple: bool, checking: Checking) -> Pipeline<kernel::Item, indexed::Item> {
    let checked = Pipeline::from(check_assumptions::check_assumptions(checking)).always_smart();
    if simple {
        return checked.then(keep_state::keep_state());
    }
    checked
        .then(drop_invariants::drop_invariants())
        .then(split_state::split_state())
        .then(share_keys::share_keys())
        .then(kept_fields::kept_fields())
        .then(split_maps::split_maps())
        .then(flatten_maps::flatten_maps())
        .then(sift_loops::sift_loops())
        .then(normalize::normalize().optional())
        .then(assign_in_place::assign_in_place())
        .then(merge_writes::merge_writes())
        .then(best_keys::best_keys())
        .then(expose_writes::expose_writes())
        .then(expose_entries::expose_entries())
        .then(trust_assumptions::trust_assumptions())
        .then(known_members::known_members())
        .then(mirror_lists::mirror_lists())
        .then(number_lists::number_lists())
        .then(sieve_externs::sieve_externs())
        .then(number_rows::number_rows())
        .then(choose_views::choose_views())
        .then(reuse_counts::reuse_counts())
        .then(reuse_groups::reuse_groups())
        .then(maintain_views::maintain_views())
        .then(list_keys::list_keys())
        .then(share_tables::share_tables())
        .then(describe_columns::describe_columns())
        .then(use_tables::use_tables())
        .then(drop_unread::drop_unread())
        .then(cancel_updates::cancel_updates())
        .then(defer_removals::defer_removals())
        .then(drop_unused_values::drop_unused_values())
        .then(net_changes::net_changes())
        .then(merge_ranks::merge_ranks())
        .then(fuse_updates::fuse_updates())
        .then(narrow_searches::narrow_searches())
        .then(sole_members::sole_members())
        .then(hoist_scans::hoist_scans())
        // A check of every assumption may scan, which is no fault of the spec.
        .then_if(checking != Checking::All, check_costs::check_costs())
        .always_smart()
}
