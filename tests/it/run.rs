//! Replaying traces.

use crate::support::{Scratch, files_in};

const ENGINES: [&str; 3] = ["", "--after infer-types", "--backend cxx"];

#[test]
fn the_examples_give_their_expected_answers() {
    let scratch = Scratch::new();
    for spec in files_in("examples", "ds") {
        let trace = spec.with_extension("jsonl");
        let answers = scratch.ok(&format!("passmill run {} {}", spec.display(), trace.display()));
        assert_eq!(
            answers.lines().count(),
            std::fs::read_to_string(trace).unwrap().matches("\"expect").count()
        );
    }
}

#[test]
fn whole_programs_give_the_answers_that_were_worked_out_for_them() {
    let scratch = Scratch::new();
    for spec in files_in("tests/programs", "ds") {
        let spec = spec.canonicalize().unwrap();
        let files = format!("'{}' '{}'", spec.display(), spec.with_extension("jsonl").display());
        for engine in ["", "--after schedule", "--backend cxx", "--backend rust"] {
            scratch.ok(&format!("passmill run {files} {engine}"));
        }
    }
}

#[test]
fn a_run_ends_at_a_wrong_answer_or_a_broken_assumption() {
    let scratch = Scratch::new();
    let total = r#"{"call": "total", "args": []}"#;
    let trace = |third: &str| [r#"{"call": "add", "args": [4]}"#, total, third, total].join("\n");
    scratch.write("wrong.jsonl", trace(r#"{"call": "count", "args": [4], "expect": 2}"#));
    scratch.write("cheat.jsonl", trace(r#"{"call": "take", "args": [5]}"#));
    for engine in ENGINES {
        let wrong =
            scratch.fails(&format!("passmill run tally.ds wrong.jsonl {engine}"), 1, "wrong.jsonl:3:1");
        assert_eq!(wrong.stdout, "4\n1\n");
        let cheat = scratch.fails(&format!("passmill run tally.ds - {engine} < cheat.jsonl"), 1, "x in xs");
        assert_eq!(cheat.stdout, "4\n");
    }
}

#[test]
fn a_missing_toolchain_is_exit_code_3() {
    let line = "PASSMILL_CXX=./absent passmill run examples/library.ds examples/library.jsonl --backend cxx";
    Scratch::new().fails(line, 3, "install");
}
