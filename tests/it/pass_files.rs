//! The files in `tests/passes`, and the runner that other crates use too.

use std::fs;

use passmill::framework::panic_message;
use passmill::workbench::Workbench;
use passmill::{Cli, Compiler};

use crate::support::Scratch;

#[test]
fn each_file_gives_its_expected_output() {
    Cli::default().test_files("tests/passes");
}

#[test]
fn each_pass_has_a_file_in_which_it_does_some_work() {
    let mut compiler = Compiler::default();
    for backend in compiler.backends() {
        for pass in compiler.pipeline(backend).unwrap() {
            let path = format!("tests/passes/{}.ir", pass.name);
            let text =
                fs::read_to_string(&path).unwrap_or_else(|_| panic!("`{}` needs the test {path}", pass.name));
            assert!(
                text.lines().any(|line| line == format!("; passes: {}", pass.name)),
                "{path} runs other passes"
            );
            let items = |part: &str| {
                let lines =
                    part.lines().filter(|line| !line.starts_with(';') && !line.starts_with("passmill-ir"));
                lines.flat_map(str::split_whitespace).collect::<String>()
            };
            let (input, output) = text.split_once("; expect").unwrap();
            assert_ne!(items(input), items(output), "{path} shows no change");
        }
    }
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
