//! A spec is refused unless each method is within its `cost` line.

use passmill::{Compiler, Source};

use crate::support::Scratch;

const DECLARATIONS: &str = "Ids:
    type Row = { id : Int, at : Int }
    state rows : Set<Row>
    op add(r : Row) rows.add(r);  query size() len rows
";

fn refusal(method: &str) -> Option<String> {
    let spec = Source::new("ids.ds", &format!("{DECLARATIONS}    {method}\n"));
    Compiler::default().optimize(&spec).err().map(|error| error.to_string())
}

#[test]
fn a_line_that_is_met_is_accepted() {
    for method in [
        "query q(k : Int) cost O(1); len [r | r <- rows, r.id == k]",
        "query q(k : Int) cost O(log n); len [r | r <- rows, r.id == k]",
        "query q(k : Int) cost O(1); [r | r <- rows, r.id == k]",
        "query q(k : Int) cost O(log n); [r | r <- rows, r.at > k]",
        "query q(ks : List<Int>) cost O(1); [len [r | r <- rows, r.id == k] | k <- ks]",
        "op expire(k : Int) cost O(log n); rows.remove_all([r | r <- rows, r.at < k]);",
        "op find(k : Int) : Bag<Row> cost O(1); let found = [r | r <- rows, r.id == k]; rows.add({ id : k, at : 0 }); return found;",
    ] {
        assert_eq!(refusal(method), None, "{method}");
    }
}

#[test]
fn a_line_that_is_not_met_is_refused_with_the_reason() {
    for (method, reason) in [
        ("query q(k : Int) cost O(1); len [r | r <- rows, r.at > k]", "write `cost O(log n);`"),
        (
            "query q(k : Int) cost O(log n); [r | r <- rows, r.id == k, r.at % k == 0]",
            "mixes the row with `k`",
        ),
        (
            "op count(k : Int) : Int cost O(1); let i = 0; while i < k { i += 1; } return i;",
            "for each round of `while`",
        ),
        (
            "op age(k : Int) cost O(log n); for r in [r | r <- rows, r.id == k] { rows.remove(r); rows.add({ r with at : 0 }); }",
            "goes over `rows`",
        ),
        (
            "op thin(k : Int) cost O(log n); for r in [r | r <- rows, r.id == k] { if r.at % k == 0 { rows.remove(r); } }",
            "costs O(n)",
        ),
    ] {
        let said = refusal(method).unwrap_or_default();
        assert!(said.contains(reason), "{method}: {said}");
    }
}

#[test]
fn each_command_that_optimizes_refuses_it() {
    let scratch = Scratch::new();
    scratch.write(
        "ids.ds",
        format!("{DECLARATIONS}query q(k : Int)\ncost O(1);\nlen [r | r <- rows,\nr.id % k == 0]\n"),
    );
    for command in ["check ids.ds", "ids.ds --c++ ids.h", "explain ids.ds"] {
        let command = format!("passmill {command}");
        for words in ["`q` costs O(n), which is more than O(1)", "ids.ds:6:1", "8 | r.id % k == 0]"] {
            scratch.fails(&command, 1, words);
        }
        scratch.ok(&format!("{command} --simple"));
        scratch.ok(&format!("{command} --check-assumptions"));
    }
}
