//! Clients in OCaml, Haskell and C of Doubles, Strings, optionals, ops with results and lazy answers.

use crate::support::Scratch;

fn gauges(client: &str) -> Scratch {
    Scratch::with_clients(&["gauges/gauges.ds", &format!("gauges/{client}")])
}

#[test]
fn ocaml_has_options_and_sequences() {
    let scratch = gauges("client.ml");
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill gauges.ds {flags} --backend ocaml --output gauges.ml"));
        scratch.ok("ocamlopt -w +a-70 -warn-error +a -c gauges.mli gauges.ml");
        scratch.ok("ocamlopt gauges.cmx client.ml -o client && ./client");
    }
}

#[test]
fn haskell_has_maybes_and_streams() {
    let scratch = gauges("Client.hs");
    scratch.ok("passmill gauges.ds --backend hs --output Gauges.hs && runghc Client.hs");
    // Only the optimizer folds constants.
    scratch.ok("passmill gauges.ds --simple --backend hs --output Gauges.hs");
    scratch.ok("ghc -O -Wall -Werror Client.hs -o client && ./client");
}

#[test]
fn c_has_flagged_records_and_cursors_and_leaks_nothing() {
    let scratch = gauges("client.c");
    for flags in ["", "--simple"] {
        scratch.ok(&format!("passmill gauges.ds {flags} --output-ll gauges.ll"));
        scratch.ok("clang -O1 -Wall -Wextra -Werror -Wno-override-module client.c gauges.ll -o client");
        scratch.ok("valgrind --quiet --leak-check=full --error-exitcode=1 ./client");
        assert!(scratch.sh("./client go-on").stderr.contains("an op was called during a query"));
    }
}

#[test]
fn a_lazy_answer_gives_way_to_the_names_of_the_spec() {
    let scratch = Scratch::new();
    scratch.write(
        "names.ds",
        "Names:
            type Seq = { stream : Int }
            type Rows = { stream : Int }
            type Answer = { walk : Int }
            type RowsCursor = { item : Answer }
            type Option = enum { Some, None, Next, End, StopIteration }
            type rows_cursor = { value : Option? }
            state xs : List<Seq>
            query rows() xs
            query cursor() xs
            query start() xs
            query readCell() xs
            query rows_seq(r : Rows) r.stream
            query rows_stream() len xs
            query rows_next(c : rows_cursor) c.value ?? End
            op add(x : Seq) xs.add(x);",
    );
    let rows = r#"{"call": "rows", "args": [], "expect": [{"stream": 1}]}"#;
    let cursor = &*rows.replace("rows", "cursor");
    let calls = [
        r#"{"call": "add", "args": [{"stream": 1}]}"#,
        rows,
        rows,
        cursor,
        cursor,
        r#"{"call": "rows_next", "args": [{"value": "None"}], "expect": "None"}"#,
        r#"{"call": "rows_next", "args": [{"value": null}], "expect": "End"}"#,
    ];
    scratch.write("names.jsonl", calls.join("\n"));
    for backend in ["java", "ocaml", "hs", "rpython", "ll --thorough"] {
        scratch.ok(&format!("passmill run names.ds names.jsonl --backend {backend}"));
    }
}

/// Replays one query, whose answer is 0.
fn gives_zero(backend: &str, spec: &str, query: &str) {
    let scratch = Scratch::new();
    scratch.write("n.ds", spec);
    scratch.write("n.jsonl", format!(r#"{{"call": "{query}", "args": [], "expect": 0}}"#));
    scratch.ok(&format!("passmill run n.ds n.jsonl --backend {backend}"));
}

#[test]
fn haskell_imports_nothing_for_state_that_is_all_scalars() {
    gives_zero("hs", "N: state n : Int op add(x : Int) n += x; query total() n", "total");
}

#[test]
fn ocaml_takes_a_walk_that_can_never_start() {
    gives_zero("ocaml", "N: state xs : Bag<Int> query all_() assume false; xs query size() len xs", "size");
}
