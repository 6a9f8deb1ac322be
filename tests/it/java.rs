//! What a Java client sees that no trace does.

use crate::support::Scratch;

const JAVAC: &str = "javac -Xlint:all -Werror -d .";

#[test]
fn a_client_shares_nothing_with_the_class_and_can_serialize_it() {
    let scratch = Scratch::new();
    scratch.write("depot.ds", include_str!("../java/depot.ds"));
    scratch.write("Client.java", include_str!("../java/Client.java"));
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill depot.ds --java Depot.java {flags} && {JAVAC} Depot.java Client.java"));
        assert_eq!(scratch.ok("java -ea Client"), "done");
    }
}

#[test]
fn results_are_boxed_unless_asked_otherwise() {
    let scratch = Scratch::new();
    assert!(scratch.ok("passmill tally.ds --java -").contains("public Integer count(int x)"));
    assert!(scratch.ok("passmill tally.ds --java - --unboxed").contains("public int count(int x)"));
}

#[test]
fn a_spec_may_have_its_own_clear() {
    let scratch = Scratch::new();
    scratch.write("own.ds", "Own: state n : Int query get() n op clear() n = 1;");
    scratch.ok(&format!("passmill own.ds --java Own.java && {JAVAC} Own.java"));
    assert!(scratch.read("Own.java").contains("public void clear() {\n    n = 1;"));
}

#[test]
fn more_parameters_than_the_jvm_allows_are_refused() {
    let scratch = Scratch::new();
    let longs = |keyword: &str, separator| {
        (0..127).map(|n| format!("{keyword} x{n} : Long")).collect::<Vec<_>>().join(separator)
    };
    let record = |more| format!("Wide: type Row = {{ {} {more} }} query first(r : Row) r.x0", longs("", ","));
    let state = |more| format!("Wide: {} {more} query first() x0", longs("state", " "));
    for (widest, wider, words) in [
        (record(""), record(", y : Int"), "`Row` has too many fields"),
        (state(""), state("state y : Int"), "the spec has too many state variables"),
    ] {
        scratch.write("widest.ds", widest);
        scratch.write("wider.ds", wider);
        scratch.ok(&format!("passmill widest.ds --java Wide.java && {JAVAC} Wide.java"));
        scratch.fails("passmill wider.ds --java Wide.java", 1, words);
    }
}
