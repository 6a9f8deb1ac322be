use std::fs;
use std::process::Command;

use tempfile::TempDir;

struct Outcome {
    code: i32,
    printed: String,
    said: String,
}

fn tiny(folder: &TempDir, arguments: &str) -> Outcome {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiny"));
    let output = command.args(arguments.split(' ')).current_dir(folder).output().unwrap();
    let [printed, said] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { code: output.status.code().unwrap(), printed, said }
}

/// A folder whose `main.ir` has a `main` with this body.
fn with_main(body: &str) -> TempDir {
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("main.ir"), format!("passmill-ir 1 Source\n(Define main [] {body})\n"))
        .unwrap();
    folder
}

#[test]
fn fuzz_names_each_planted_fault_with_a_small_program_that_bisect_blames_too() {
    for (fault, symptom, most_nodes) in [
        ("loosen", "changes an answer", 8),
        ("swap-operands", "changes an answer", 10),
        ("capture", "changes an answer", 10),
        ("reverse-arguments", "changes an answer", 8),
        ("unroll", "changes an answer", 18),
        ("forget-set", "changes an answer", 12),
        ("unbind", "writes an ill-formed program", 5),
        ("give-up", "panics", 6),
    ] {
        let folder = TempDir::new().unwrap();
        let programs = if matches!(fault, "capture" | "swap-operands") { 100 } else { 20 };
        let Outcome { code, printed, said } = tiny(&folder, &format!("{fault} fuzz --programs {programs}"));
        let blame = format!("the pass `{fault}` {symptom}");
        let report = printed.split("seed ").find(|report| report.contains(&blame));
        let (_, program) =
            report.unwrap_or_else(|| panic!("{fault}: {printed}{said}")).split_once("\n\n").unwrap();
        assert!(code == 1 && program.matches('(').count() <= most_nodes, "{printed}");
        fs::write(folder.path().join("shrunk.ir"), program).unwrap();
        let printed = tiny(&folder, &format!("{fault} bisect shrunk.ir")).printed;
        let has_diff = printed.contains(&format!("--- before\n+++ {fault}\n@@"));
        assert!(printed.starts_with(&blame) && has_diff == (symptom != "panics"), "{printed}");
        assert_eq!(tiny(&folder, "none bisect shrunk.ir").printed, "No pass changes an answer.\n");
    }
}

#[test]
fn random_programs_are_varied_and_a_seed_always_gives_the_same() {
    let (all, one) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let Outcome { printed, said, .. } = tiny(&all, "none fuzz --programs 30 --output .");
    assert_eq!(printed, "All 30 programs gave the right answers.\n");
    assert!(said.contains("programs that `check` refuses were left out"), "{said}");
    let read = |folder: &TempDir, seed| fs::read_to_string(folder.path().join(format!("{seed}.ir"))).unwrap();
    for form in ["(Neg", "(If", "(Let", "(Call", "(Set", "(While", "Less", "Truth"] {
        assert!((0..30).filter(|seed| read(&all, *seed).contains(form)).count() >= 10, "{form} is rare");
    }
    let answers = (0..30).map(|seed| tiny(&all, &format!("none interpret {seed}.ir")).printed);
    assert!(answers.collect::<std::collections::HashSet<_>>().len() >= 15);
    tiny(&one, "none fuzz --seed 29 --programs 1 --output .");
    assert_eq!(read(&one, 29), read(&all, 29));
}

#[test]
fn a_refusal_after_the_last_check_is_a_fault() {
    let printed = tiny(&TempDir::new().unwrap(), "refuse fuzz --programs 5").printed;
    assert!(printed.contains("the pass `refuse` refuses the program: no branches"), "{printed}");
}

#[test]
fn a_program_is_compiled_and_interpreted_after_any_pass() {
    let folder = with_main("(If (Prim Less (Num 2) (Num 2)) (Num 7) (Neg (Prim Add (Num 1) (Num 2))))");
    assert_eq!(tiny(&folder, "none main.ir --output out.ir").code, 0);
    assert!(fs::read_to_string(folder.path().join("out.ir")).unwrap().contains("(Prim Sub (Num 0) (Num 3))"));
    assert_eq!(tiny(&folder, "loosen interpret main.ir").printed, "-3\n");
    assert_eq!(tiny(&folder, "loosen interpret main.ir --after loosen").printed, "7\n");
}

#[test]
fn a_program_with_no_answer_blames_no_pass() {
    let Outcome { code, said, .. } =
        tiny(&with_main("(While (Truth true) (Num 0))"), "unroll bisect main.ir --fuel 99");
    assert!(code == 1 && said.contains("main.ir gives no answer: it runs for too long"), "{said}");
}

#[test]
fn a_refusal_shows_all_its_labels() {
    let said =
        tiny(&with_main("(If (At f@0-8 (Truth true)) (At f@22-28 (Num 1)) (Num 2))"), "none main.ir").said;
    for part in ["main.ir:1:1", "^^^^^^^^ this one", "------ and that", "help: drop one"] {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn verify_each_blames_a_lost_binder_but_not_a_name_that_the_user_left_unbound() {
    let folder = with_main("(Let x (Num 1) (Prim Add x typo))");
    assert_eq!(tiny(&folder, "none main.ir --verify-each").code, 0);
    let said = tiny(&folder, "unbind main.ir --verify-each").said;
    assert!(said.contains("`unbind` wrote an ill-formed program: in `main`, `Var` reads `x`"), "{said}");
}

#[test]
fn a_failing_pass_keeps_the_dumps_before_it() {
    for (fault, code) in [("refuse", 1), ("give-up", 101)] {
        let folder = with_main("(If (Truth true) (Num 1) (Num 2))");
        assert_eq!(tiny(&folder, &format!("{fault} dump main.ir --all dumps")).code, code);
        assert!(folder.path().join("dumps/02-remove-neg.ir").exists());
        assert_eq!(folder.path().join("dumps").read_dir().unwrap().count(), 3);
    }
}

#[test]
fn watch_compiles_after_each_save() {
    use std::io::{BufRead, BufReader};
    let folder = with_main("(Num 1)");
    let mut command = Command::new(env!("CARGO_BIN_EXE_tiny"));
    command.args(["none", "watch", "main.ir", "--output", "out.ir"]).current_dir(&folder);
    let mut child = command.stderr(std::process::Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(child.stderr.take().unwrap()).lines();
    let mut next_output = || lines.next().and_then(|_| fs::read_to_string(folder.path().join("out.ir")).ok());
    let first = next_output();
    fs::rename(with_main("(Num 2)").path().join("main.ir"), folder.path().join("main.ir")).unwrap();
    let second = next_output();
    child.kill().and_then(|()| child.wait()).unwrap();
    assert!(first.unwrap().contains("(Num 1)") && second.unwrap().contains("(Num 2)"));
}
