//! `opt` on a dump that has not been through the passes before it.

use crate::support::Scratch;

const TAGS: &str = "Tags:
    state tags : Bag<Int>
    query different()
        distinct tags
    op add(tag : Int)
        tags.add(tag);
";

#[test]
fn a_form_that_the_next_language_lacks_is_the_files_fault() {
    let scratch = Scratch::new();
    scratch.write("tags.ds", TAGS);
    scratch.ok("passmill dump tags.ds --simple --after methods-to-functions > early.ir");
    scratch.fails(
        "passmill opt early.ir --passes hoist-statements --output loops.ir",
        1,
        "`hoist-statements` needs an earlier pass: it holds Distinct, which `Fused` lacks. Run these first: ",
    );
    assert!(!scratch.path("loops.ir").exists());
    let lowered = scratch.ok("passmill opt early.ir --passes call-library,fuse-loops,hoist-statements");
    assert!(lowered.starts_with("passmill-ir 1 Loops"));

    scratch.ok("passmill dump tags.ds --after hoist-statements > tables.ir");
    scratch.fails(
        "passmill opt tables.ir --passes flatten-parameters",
        1,
        "which `Tableless` lacks. Run these first: contain-collections,instantiate-containers",
    );
}

#[test]
fn the_scheduler_leaves_local_functions_alone() {
    let scratch = Scratch::new();
    scratch.write("low.ir", include_str!("../stored/1/low-hs.ir"));
    assert!(scratch.ok("passmill opt low.ir --passes schedule").contains("(Label "));
}
