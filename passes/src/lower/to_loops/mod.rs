//! Collection expressions become loops. Tables stay, but their `Members` and `Walk` are left only as the
//! source of a `ForEach`, or as `Length(Members)`.

mod closure;
mod edits;
mod folds;
mod fuse;
mod hoist;
mod indexing;
mod library;
mod merge_tests;
mod methods;
mod share_scans;
mod snapshots;
mod windows;

use passmill_framework::Pipeline;
use passmill_ir::{indexed, loops};

/// The first half of lowering, which is the same for every target.
pub fn to_loops() -> Pipeline<indexed::Item, loops::Item> {
    methods::methods_to_functions()
        .then(snapshots::snapshot_sources())
        .then(merge_tests::merge_tests().optional())
        .then(share_scans::share_scans())
        .then(indexing::check_indexes())
        .then(edits::expand_edits())
        .then(library::call_library())
        .then(folds::expand_folds())
        .then(fuse::fuse_loops())
        .then(hoist::hoist_statements())
}
