use std::path::Path;
use std::process::{Command, Output};

pub fn imp(folder: &Path, arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_imp")).current_dir(folder).args(arguments).output().unwrap()
}

/// What a command printed, if it went well.
#[track_caller]
pub fn printed(output: Output) -> String {
    assert!(output.status.success(), "{}: {}", output.status, String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// What the program prints, once `imp` and `gcc` have built it.
#[track_caller]
pub fn run_natively(program: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    std::fs::write(folder.join("a.imp"), program).unwrap();
    printed(imp(folder, &["a.imp", "--output", "a.s", "--verify-each"]));
    let built = Command::new("gcc").current_dir(folder).args(["a.s", "-o", "a"]).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&built.stderr), "", "{program}");
    printed(Command::new(folder.join("a")).output().unwrap())
}
