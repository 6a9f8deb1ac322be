//! The files in `tests/passes`, and the runner that other crates use too.

use passmill::Cli;
use passmill::framework::panic_message;

use crate::support::Scratch;

#[test]
fn each_file_gives_its_expected_output() {
    Cli::default().test_files("tests/passes");
}

#[test]
fn a_wrong_output_or_an_empty_folder_fails() {
    let scratch = Scratch::new();
    let folder = scratch.path("");
    let failure = || {
        let panic = std::panic::catch_unwind(|| Cli::default().test_files(&folder)).unwrap_err();
        panic_message(&*panic).to_owned()
    };
    assert!(failure().contains("no .ir file"));
    scratch.write("a.ir", include_str!("../passes/fused-sum.ir").replace("(Return ", "(Retern "));
    scratch.write("b.ir", "passmill-ir 1 Kernel");
    let said = failure();
    assert!(
        said.contains("a.ir gives another") && said.contains("Retern") && said.contains("b.ir has no line")
    );
}
