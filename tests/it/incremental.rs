//! What is redone after an edit, and what threads and stores leave as it was.

use itertools::Itertools;
use passmill::framework::{Raw, with_threads};
use passmill::workbench::Workbench;
use passmill::{Compiler, Source};

use crate::support::examples;

fn graph() -> Source {
    Source::read("examples/graph.ds".as_ref()).unwrap()
}

/// The items that are redone for the edited spec, whose code must be that of a first compile.
fn redone(compiler: &mut Compiler, edited: &str) -> Vec<&'static str> {
    let edited = Source::new("edited.ds", edited);
    assert_eq!(compiler.compile(&edited, "cxx").unwrap(), passmill::compile(&edited, "cxx").unwrap());
    let jobs = compiler.runner().session().recomputed();
    jobs.iter().filter_map(|(_, item)| item.map(|name| name.as_str())).unique().sorted().collect()
}

#[test]
fn an_edit_to_one_query_redoes_no_other_item() {
    let (mut compiler, spec) = (Compiler::default(), graph());
    assert!(redone(&mut compiler, &spec.text).len() > 8);
    assert!(
        redone(&mut compiler, &spec.text.replace("len leaving", "1 + len leaving")).len() <= 2,
        "it may need a new helper"
    );
    assert_eq!(redone(&mut compiler, &spec.text.replace("len leaving", "2 + len leaving")), ["outDegree"]);
}

#[test]
fn an_edit_to_white_space_redoes_nothing_past_the_parser() {
    for spec in examples() {
        let mut compiler = Compiler::default();
        compiler.compile(&spec, "cxx").unwrap();
        redone(
            &mut compiler,
            &format!(
                "// moved\n{}",
                spec.text
                    .replace("\n    ", "\n\n\t")
                    .replace("assume ", "assume  ")
                    .replace(" in books", "  in books")
            ),
        );
        assert_eq!(compiler.runner().session().recomputed(), [], "{}", spec.name);
    }
}

#[test]
fn threads_change_no_byte() {
    let spec = Source::read("examples/scheduler.ds".as_ref()).unwrap();
    for backend in ["cxx", "rust", "hs"] {
        let [alone, together] =
            [1, 4].map(|count| with_threads(count, || passmill::compile(&spec, backend).unwrap()));
        assert!(alone == together, "{backend}");
    }
}

#[test]
fn a_compile_leaves_no_node_in_its_callers_store() {
    let before = Raw::allocated();
    passmill::compile(&graph(), "cxx").unwrap();
    assert_eq!(Raw::allocated(), before);
}

#[test]
fn a_second_target_shares_the_passes_that_are_the_same() {
    let (mut settings, mut other) = (passmill::Settings::default(), passmill::backends::cxx::BACKEND);
    (other.name, other.capabilities.vectors) = ("other", false);
    settings.backends.add(other);
    let mut compiler = Compiler::new(settings);
    compiler.compile(&graph(), "cxx").unwrap();
    compiler.compile(&graph(), "other").unwrap();
    let passes = compiler.passes(Some("other")).unwrap();
    let shared = passes.iter().take_while(|pass| pass.source.name != "Loops").count();
    let (shared, own) = compiler.runner().session().statistics().split_at(shared);
    assert!(shared.iter().all(|pass| pass.cached == pass.jobs) && shared.iter().any(|pass| pass.jobs > 0));
    assert!(own.iter().any(|pass| pass.cached < pass.jobs));
}

#[test]
fn an_edit_to_what_a_container_must_do_gives_the_code_of_a_first_compile() {
    let spec = |read: &str, write: &str| {
        format!(
            "Stock: state rows : Bag<(Int, Int)>
            query first(k : Int) {read}
            query all_of(k : Int) [r.1 | r <- rows, r.0 == k]
            query total(k : Int) sum [r.1 | r <- rows, r.0 == k] + len [r | r <- rows, r.0 == k]
            op add(k : Int, n : Int) {write}
            op remove(k : Int, n : Int) rows.remove((k, n));"
        )
    };
    let (sum, count) = ("sum [r.1 | r <- rows, r.0 == k]", "len [r | r <- rows, r.0 == k]");
    let reads = ["k", sum, &format!("{sum} + 1"), count, &format!("{count} * {sum}"), "len rows", sum];
    let mut compiler = Compiler::default();
    for write in
        ["rows.add((k, n));", "rows.add((k, n + 1));", &format!("if {sum} < 9 {{ rows.add((k, n)); }}")]
    {
        reads.iter().for_each(|read| _ = redone(&mut compiler, &spec(read, write)));
    }
}
