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

#[test]
fn a_client_may_give_a_number_for_a_long() {
    let compile = ["../library.ds", "--backend", "js", "--output", "-"];
    let module =
        Command::new(env!("CARGO_BIN_EXE_passmill-javascript")).args(compile).output().unwrap().stdout;
    let client = "const book = new Book({ isbn: 7, pages: 1, shelf: Shelf.Open });
        new Library().acquire(book);
        console.log(book.val.isbn);";
    let script = String::from_utf8(module).unwrap() + client;
    let output = Command::new("node").args(["--input-type=module", "--eval", &script]).output().unwrap();
    assert_eq!(
        String::from_utf8_lossy(&output.stdout),
        "7n\n",
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
