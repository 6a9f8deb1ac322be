//! What a Java client sees that no trace does.

use itertools::Itertools;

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
fn a_client_has_optionals_results_and_lazy_answers() {
    let scratch = Scratch::with_clients(&["probes.ds"]);
    scratch.write("Reader.java", include_str!("../java/Reader.java"));
    for flags in ["", "--simple --unboxed"] {
        scratch
            .ok(&format!("passmill probes.ds --java Probes.java {flags} && {JAVAC} Probes.java Reader.java"));
        assert_eq!(scratch.ok("java -ea Reader"), "done");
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
    let class = scratch.read("Own.java");
    let (_, clear) = class.split_once("public void clear() {").unwrap();
    assert!(clear.split_once("\n  }").unwrap().0.contains("n = 1;") && !clear.contains("void clear()"));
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

#[test]
fn a_saved_object_loads_in_another_jvm_or_is_refused() {
    let scratch = Scratch::new();
    scratch.write("rota.ds", include_str!("../java/rota.ds"));
    scratch.write("Saves.java", include_str!("../java/Saves.java"));
    scratch.ok(&format!("passmill rota.ds --java Rota.java && {JAVAC} Rota.java Saves.java && java Saves"));
    // Each load adds one of everything, and saves again.
    scratch.ok("java -ea Saves 1 && java -ea Saves 2");
    scratch.ok(&format!("passmill rota.ds --simple --java Rota.java && {JAVAC} Rota.java"));
    scratch.fails("java Saves 3", 1, "InvalidClassException");
}

#[test]
fn a_client_in_the_same_package_cannot_write_a_val() {
    let scratch = Scratch::new();
    scratch.write("Client.java", "class Client { void spoil(Library.BookVal book) { book.pages = 0; } }");
    scratch.ok("passmill examples/library.ds --java Library.java");
    scratch.fails(&format!("{JAVAC} Library.java Client.java"), 1, "pages has private access");
}

#[test]
fn long_methods_and_strings_are_split() {
    let scratch = Scratch::new();
    let queries =
        (0..150).map(|n| format!("query q{n}(k : Int) len [x | x <- xs, x / {} == k]\n", n + 1)).join("");
    let steps = (0..4000).map(|n| format!("total = total * {} + x;", 40_000 + n)).join("\n");
    let text = "é\u{1f600}x".repeat(12_000);
    scratch.write(
        "big.ds",
        format!("Big: state xs : Bag<Int> state total : Int {queries} query sum_() total op mix(x : Int) {steps} query text() \"{text}\" op add(x : Int) xs.add(x);"),
    );
    scratch.write(
        "Client.java",
        r#"class Client { public static void main(String[] arguments) {
          var big = new Big(java.util.List.of(150), 1);
          big.mix(7);
          int total = 1;
          for (int n = 0; n < 4000; n++) total = total * (40_000 + n) + 7;
          if (big.sum_() != total) throw new AssertionError();
          big.add(299);
          System.out.print(big.q0(150) + " " + big.q149(1) + " " + big.text().length());
          big.clear();
          System.out.print(" " + big.q149(1));
        } }"#,
    );
    scratch.ok(&format!("passmill big.ds --no-checks --java Big.java && {JAVAC} Big.java Client.java"));
    assert_eq!(scratch.ok("java Client"), "1 2 48000 0");
}

#[test]
fn an_enum_that_one_method_cannot_make_is_refused() {
    let scratch = Scratch::new();
    let spec = |cases| {
        format!(
            "Wide: type Code = enum {{ {} }} query same(c : Code) c",
            (0..cases).map(|n| format!("C{n}")).join(", ")
        )
    };
    scratch.write("widest.ds", spec(4095));
    scratch.write("wider.ds", spec(4096));
    scratch.ok(&format!("passmill widest.ds --java Wide.java && {JAVAC} Wide.java"));
    scratch.fails("passmill wider.ds --java Wide.java", 1, "`Code` has too many cases");
}
