//! Compiling: its spellings, and its errors.

use crate::support::{Scratch, TALLY};

#[test]
fn every_spelling_gives_the_same_code() {
    let scratch = Scratch::new();
    let expected = passmill::compile(&passmill::Source::new("tally.ds", TALLY), "cxx").unwrap().text;
    for line in [
        "passmill tally.ds --backend cxx --output -",
        "passmill -o - -b cxx - < tally.ds",
        "passmill --c++ - < tally.ds",
        "passmill tally.ds --c++=t.h --unboxed && cat t.h",
        "passmill tally.ds -b cxx -o v.h -b cxx -o u.h && test -s v.h && cat u.h",
    ] {
        assert_eq!(scratch.ok(line), expected, "{line}");
    }
    assert_ne!(scratch.ok("passmill tally.ds -s --c++ -"), expected);
}

#[test]
fn cozys_search_flags_get_a_note() {
    let line = "passmill tally.ds -t 60 --allow-big-sets --improvement-limit -1 --c++ t.h";
    Scratch::new().fails(
        line,
        0,
        "ignoring --timeout, --improvement-limit, --allow-big-sets: nothing is searched",
    );
}

#[test]
fn misuse_is_exit_code_2() {
    let scratch = Scratch::new();
    for (line, words) in [
        ("passmill", "Usage"),
        ("passmill tally.ds", "nothing to write"),
        ("passmill tally.ds --backend cxx", "one --output PATH for each"),
        ("passmill tally.ds --backend c++ --output -", "no back end `c++`"),
        ("passmill tally.ds --frobnicate", "--frobnicate"),
        ("passmill run - -", "both be standard input"),
        ("passmill bisect - -", "both be standard input"),
        ("passmill dump tally.ds", "--after"),
        ("passmill dump tally.ds --after infer-typs", "The nearest are: infer-types"),
        ("passmill dump tally.ds --diff --item totl", "total"),
        ("passmill check tally.ds --skip infer-types", "not optional"),
        ("passmill check tally.ds --fixpoint infer-types", "cannot repeat"),
        ("passmill watch - --c++ t.h", "only a file"),
    ] {
        scratch.fails(line, 2, words);
    }
}

#[test]
fn a_bad_spec_is_exit_code_1_with_its_place() {
    let scratch = Scratch::new();
    scratch.write("bad.ds", TALLY.replace("sum xs", "sum ys"));
    scratch.fails("passmill check bad.ds", 1, "bad.ds:3:23");
    scratch.fails("passmill check - < bad.ds", 1, "<stdin>:3:23");
    scratch.fails("passmill check missing.ds", 1, "cannot read missing.ds");
    let report = scratch.fails("passmill check bad.ds --message-format json", 1, "ys").stderr;
    assert_eq!(serde_json::from_str::<serde_json::Value>(&report).unwrap()["labels"][0]["line"], 3);
}

#[test]
fn text_that_is_not_utf8_is_named_as_such() {
    let scratch = Scratch::new();
    scratch.write("latin.ds", b"Tally:\n// caf\xe9\n");
    assert!(scratch.fails("passmill check latin.ds", 1, "not UTF-8").stderr.contains("latin.ds:2:7"));
    for mark in ["\u{feff}", ""] {
        scratch.write(
            "wide.ds",
            Vec::from_iter(format!("{mark}{TALLY}").encode_utf16().flat_map(u16::to_le_bytes)),
        );
        scratch.fails("passmill check wide.ds", 1, "UTF-16");
    }
}

#[test]
fn the_completions_and_the_man_page_know_the_commands() {
    let scratch = Scratch::new();
    let offered = "passmill completions bash > c.sh && bash -c '. ./c.sh; COMP_WORDS=(passmill dum); COMP_CWORD=1; \
                   _passmill passmill dum passmill; echo ${COMPREPLY[@]}'";
    assert_eq!(scratch.ok(offered), "dump\n");
    let page = scratch.ok("passmill man");
    assert!(page.contains("PASSMILL DUMP") && page.contains(r"\-\-diff"));
}
