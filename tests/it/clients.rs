//! Clients that pass what their language allows, reuse it afterwards, and copy and save the structure.

use crate::support::Scratch;

const PYTHON: &str = "${PASSMILL_PYTHON2:-python2} -B";
const PYTHON3: &str = "${PASSMILL_PYTHON:-python3} -B";

fn market(client: &str) -> Scratch {
    Scratch::with_clients(&["market.ds", client])
}

#[test]
fn ruby_narrows_copies_and_freezes_and_marshals_to_another_process() {
    let scratch = market("client.rb");
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill market.ds {flags} --ruby market.rb"));
        assert_eq!(scratch.ok("ruby -w client.rb 2>&1 && ruby -w client.rb load 2>&1"), "");
    }
    scratch.ok("passmill market.ds --ruby market.rb");
    scratch.fails("ruby client.rb load", 1, "another version of this class");
    // Now the saved object has containers that the class lacks.
    scratch.ok("ruby client.rb && passmill market.ds --simple --ruby market.rb");
    scratch.fails("ruby client.rb load", 1, "another version of this class");
}

#[test]
fn ruby_has_nil_for_none_and_enumerators_that_notice_an_op() {
    let scratch = Scratch::with_clients(&["probes.ds", "reader.rb"]);
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill probes.ds {flags} --ruby probes.rb"));
        assert_eq!(scratch.ok("ruby -w reader.rb 2>&1 && ruby -w reader.rb load 2>&1"), "");
    }
}

#[test]
fn rpython_narrows_and_copies_and_pickles() {
    let scratch = market("client.py");
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill market.ds {flags} --backend rpython --output market.py"));
        scratch.ok(&format!("{PYTHON} client.py"));
    }
    let python = |code| format!("{PYTHON} -c 'import market, pickle; {code}'");
    scratch.ok("passmill market.ds --backend rpython --output market.py");
    scratch.ok(&python("pickle.dump(market.Market(), open(\"saved\", \"w\"))"));
    scratch.ok("passmill market.ds --simple --backend rpython --output market.py");
    scratch.fails(&python("pickle.load(open(\"saved\"))"), 1, "TypeError: another version of this class");
}

fn shop_in_python(backend: &str, output: &str, build: &str) {
    let scratch = Scratch::new();
    scratch.write("shop.ds", include_str!("../clients/shop.ds"));
    scratch.write("client.py", include_str!("../clients/client3.py"));
    scratch.write("build.py", passmill::backends::nanobind::BUILD);
    let make = |flags| scratch.ok(&format!("passmill shop.ds {flags} -b {backend} -o {output} && {build}"));
    let client = |mode| format!("{PYTHON3} -X dev client.py {mode} 2>&1");
    let run = || assert_eq!(scratch.ok(&format!("{} && {}", client(backend), client("load"))), "");
    make("");
    scratch.ok(&format!("{PYTHON3} -m mypy --strict client.py >&2"));
    run();
    make("--simple");
    assert!(scratch.sh(&client("load")).stdout.contains("TypeError: another version of this class"));
    run();
}

#[test]
fn python_narrows_walks_copies_and_pickles_to_another_process() {
    shop_in_python("python", "shop.py", &format!("{PYTHON3} -m ruff check shop.py >&2"));
}

#[test]
fn nanobind_serves_the_same_client_and_refuses_wrong_objects() {
    shop_in_python(
        "nanobind",
        "shop.h",
        &format!("{PYTHON3} build.py shop --this-python -D_GLIBCXX_ASSERTIONS"),
    );
}

#[test]
fn python_and_nanobind_withstand_chosen_keys_bursts_and_interruptions() {
    let scratch = Scratch::new();
    scratch.write("ledger.ds", include_str!("../clients/ledger.ds"));
    scratch.write("client.py", include_str!("../clients/ledger.py"));
    scratch.write("build.py", passmill::backends::nanobind::BUILD);
    scratch.ok(&format!(
        "passmill ledger.ds -b python -o ledger.py && {PYTHON3} client.py python && rm ledger.py"
    ));
    scratch.ok(&format!("passmill ledger.ds -b nanobind -o ledger.h && {PYTHON3} build.py ledger"));
    scratch.ok(&format!("{PYTHON3} client.py nanobind"));
}

#[test]
fn typescript_narrows_and_copies() {
    let scratch = market("client.mts");
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill market.ds {flags} --backend typescript --output market.mts"));
        scratch.ok("${PASSMILL_TSC:-tsc} --strict --target es2022 --module nodenext client.mts >&2 && node client.mjs");
    }
}

#[test]
fn ocaml_narrows_and_shares_no_vec() {
    let scratch = market("client.ml");
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill market.ds {flags} --backend ocaml --output market.ml"));
        scratch.ok("ocamlopt -w +a-70 -warn-error +a -c market.mli market.ml");
        scratch.ok("ocamlopt market.cmx client.ml -o client && ./client");
    }
}

#[test]
fn haskell_refuses_a_write_to_a_handle_that_is_held() {
    let scratch = market("Client.hs");
    let printed = scratch.ok("passmill market.ds --backend hs --output Market.hs && runghc Client.hs");
    assert_eq!(printed, "(\"refused\",1)\n");
}

#[test]
fn a_structure_whose_ops_write_what_it_indexes_is_not_copied() {
    let scratch = Scratch::new();
    scratch.ok("passmill examples/library.ds --ruby library.rb");
    scratch.fails("ruby -r./library -e Library.new.dup", 1, "has indexed (TypeError)");
    scratch.ok("passmill examples/library.ds --backend rpython --output library.py");
    let copy = format!("{PYTHON} -c 'import copy, library; copy.copy(library.Library())'");
    scratch.fails(&copy, 1, "has indexed");
    scratch.ok("passmill examples/library.ds --backend python --output library.py");
    scratch.fails(&copy.replace(PYTHON, PYTHON3), 1, "has indexed");
    scratch
        .ok("passmill examples/library.ds --simple --ruby library.rb && ruby -r./library -e Library.new.dup");
}
