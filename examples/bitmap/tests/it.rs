use std::process::Command;

fn passmill(arguments: &str) -> String {
    let output =
        Command::new(env!("CARGO_BIN_EXE_passmill-bitmap")).args(arguments.split(' ')).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn the_container_is_chosen_where_it_applies_and_keeps_the_answers() {
    let header = passmill("doors.ds --c++ -");
    assert!(
        header.contains("as the bits of one word") && header.contains("A hash table of integers"),
        "{header}"
    );
    for how in ["--after instantiate-containers", "--backend cxx"] {
        assert_eq!(passmill(&format!("run doors.ds doors.jsonl {how}")), "true\nfalse\nfalse\ntrue\ntrue\n");
    }
}
