//! An output is replaced whole or not at all, and nothing else is harmed.
#![cfg(target_os = "linux")]

use std::process::Command;

use crate::support::{PASSMILL, Scratch, TALLY};

#[test]
fn a_failure_leaves_every_output_as_it_was() {
    let scratch = Scratch::new();
    scratch.write("t.h", "old");
    scratch.write("bad.ds", "Tally: query");
    let before = scratch.ok("ls -A");
    scratch.fails("passmill bad.ds --c++ t.h", 1, "bad.ds:1:");
    scratch.fails("passmill tally.ds -b cxx -o t.h -b cxx -o no/t.h", 1, "there is no folder no");
    scratch.fails("passmill tally.ds -b cxx -o t.h -b cxx -o examples", 1, "is a directory");
    scratch.fails("passmill tally.ds -b cxx -o t.h -b cxx -o ./t.h", 2, "two outputs");
    scratch.fails("passmill tally.ds -b cxx -o t.h -b cxx -o /dev/full", 1, "No space left");
    scratch.fails("trap '' XFSZ; ulimit -f 1; passmill tally.ds --c++ t.h", 1, "cannot write t.h");
    assert_eq!((scratch.read("t.h"), scratch.ok("ls -A")), ("old".to_owned(), before));
}

#[test]
fn the_input_is_never_overwritten() {
    let scratch = Scratch::new();
    scratch.fails("passmill tally.ds --c++ examples/../tally.ds", 2, "it is the input");
    scratch.fails("ln -s tally.ds link.h && passmill tally.ds --c++ link.h", 2, "it is the input");
    scratch.fails("passmill --c++ tally.ds < tally.ds", 2, "it is the input");
    scratch.fails("passmill check tally.ds --trace tally.ds", 2, "ends in .json");
    assert_eq!(scratch.read("tally.ds"), TALLY);
}

#[test]
fn an_output_that_would_not_change_is_not_rewritten() {
    let line =
        "passmill tally.ds --c++ t.h && touch -d @1000 t.h && passmill tally.ds --c++ t.h && stat -c %Y t.h";
    assert_eq!(Scratch::new().ok(line), "1000\n");
}

#[test]
fn links_and_permissions_are_kept() {
    let scratch = Scratch::new();
    assert_eq!(
        scratch.ok("umask 027 && ln -s real.h t.h && passmill tally.ds --c++ t.h && stat -c %a real.h"),
        "640\n"
    );
    assert_eq!(
        scratch.ok("chmod 604 real.h && passmill tally.ds -s --c++ t.h && stat -c %a real.h"),
        "604\n"
    );
    assert_eq!(scratch.read("real.h"), scratch.ok("test -L t.h && passmill tally.ds -s --c++ /dev/stdout"));
}

#[test]
fn a_closed_pipe_ends_quietly_and_a_full_disk_does_not() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(PASSMILL);
    command.args(["tally.ds", "-b", "cxx", "-o", "-", "--c++", "t.h"]).current_dir(scratch.path(""));
    let output = command.stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    assert!(scratch.read("t.h").contains("class Tally"));
    scratch.fails("passmill tally.ds --c++ - > /dev/full", 1, "cannot write to standard output");
}

#[test]
fn a_file_that_the_user_did_not_name_replaces_only_one_of_passmills() {
    let scratch = Scratch::new();
    let commands = [
        ("passmill tally.ds -b ll -o t.ll", "t.h"),
        ("passmill tally.ds -b ocaml -o t.ml", "t.mli"),
        ("passmill dump tally.ds --all .", "00-parse.ir"),
    ];
    for (command, unnamed) in commands {
        scratch.write(unnamed, "my own work\n");
        let before = scratch.ok("ls -A");
        scratch.fails(command, 1, &format!("{unnamed}: the compiler did not write"));
        assert_eq!((scratch.read(unnamed), scratch.ok("ls -A")), ("my own work\n".to_owned(), before));
        scratch.ok(&format!("rm {unnamed} && {command} && echo stale >> {unnamed} && {command}"));
        assert!(!scratch.read(unnamed).ends_with("stale\n"));
    }
    scratch.fails("mkfifo pipe.h && passmill tally.ds -b ll -o pipe.ll", 1, "the compiler did not write");
}

#[test]
fn a_small_spec_compiles_under_a_cap_on_memory() {
    let scratch = Scratch::new();
    let uncapped = scratch.ok("passmill tally.ds --c++ -");
    for cap in ["ulimit -v 250000", "ulimit -d 100000"] {
        assert_eq!(scratch.ok(&format!("{cap}; passmill tally.ds --c++ -")), uncapped);
    }
}

#[test]
fn a_long_chain_of_handle_types_takes_little_memory() {
    let scratch = Scratch::new();
    let chain =
        String::from_iter((0..12_000).map(|n| format!("handletype H{} = {{ next : H{n} }}\n", n + 1)));
    scratch.write(
        "chain.ds",
        format!("Chain: handletype H0 = Int {chain} state last : H12000 query get() last"),
    );
    scratch.ok("ulimit -v 500000; passmill chain.ds --c++ chain.h");
}

#[test]
fn endless_input_is_refused_by_its_limit() {
    let scratch = Scratch::new();
    let specs = ["check -", "/dev/zero --c++ t.h", "explain -", "run - tally.ds"]
        .map(|it| (it, "a spec may have 4 MiB"));
    let others = ["opt -", "run tally.ds -"].map(|it| (it, "a file may have 100 MiB"));
    for (command, limit) in specs.into_iter().chain(others) {
        scratch.fails(&format!("ulimit -v 1000000; passmill {command} < /dev/zero"), 1, limit);
    }
}

#[test]
fn each_kind_of_line_end_gives_the_same_code_and_the_same_errors() {
    let scratch = Scratch::new();
    let spec = format!("{{{{\n// a\n// b\n}}}}\n/** One\n * two */\n{TALLY}// the end\n");
    let outcomes = ["\n", "\r\n", "\r"].map(|end| {
        scratch.write("good.ds", spec.replace('\n', end));
        scratch.write("bad.ds", spec.replace("sum xs", "sum ys").replace('\n', end));
        let human = scratch.fails("passmill check bad.ds", 1, "bad.ds:9:23").stderr;
        let json = scratch.fails("passmill check bad.ds --message-format json", 1, r#""line":9"#).stderr;
        (scratch.ok("passmill good.ds --c++ - --ruby -"), human, json)
    });
    assert_eq!([&outcomes[1], &outcomes[2]], [&outcomes[0]; 2]);
}
