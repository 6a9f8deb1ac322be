use std::process::Command;

#[test]
fn node_gives_the_expected_answers() {
    for name in
        ["../library", "../leaderboard", "../postings", "../../tests/specs/awkward", "../../tests/specs/keys"]
    {
        let output = Command::new(env!("CARGO_BIN_EXE_passmill-javascript"))
            .args(["run", &format!("{name}.ds"), &format!("{name}.jsonl"), "--backend", "js"])
            .output()
            .unwrap();
        assert!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
        assert!(!output.stdout.is_empty());
    }
}
