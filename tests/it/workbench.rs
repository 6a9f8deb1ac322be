//! Dumps, `opt` and experiments.

use itertools::Itertools;
use passmill::Compiler;
use passmill::framework::text::{parse_any, print_any};
use passmill::workbench::Workbench;

use crate::support::{Scratch, TALLY, examples};

fn names(listing: &str) -> Vec<&str> {
    listing.lines().filter_map(|line| line.split_whitespace().next()).collect()
}

#[test]
fn every_dump_parses_back_to_the_same_program() {
    let mut compiler = Compiler::default();
    let passes = compiler.passes(None).unwrap();
    for spec in examples() {
        for (pass, &program) in passes.iter().zip(&compiler.stages(&spec, &passes).unwrap()[1..]) {
            let read = parse_any(&[pass.target], &print_any(pass.target, program, None));
            assert!(read == Ok((pass.target, program)), "{} after {}", spec.name, pass.name);
        }
    }
}

#[test]
fn every_form_of_every_language_has_a_notation() {
    let mut compiler = Compiler::default();
    for backend in passmill::backends::registry().iter() {
        for pass in compiler.passes(Some(backend.name)).unwrap() {
            assert_eq!(pass.source.forms_without_notation(), [""; 0], "{}", pass.source.name);
            assert_eq!(pass.target.forms_without_notation(), [""; 0], "{}", pass.target.name);
        }
    }
}

#[test]
fn a_pretty_dump_reads_as_code() {
    let scratch = Scratch::new();
    insta::assert_snapshot!(scratch.ok("passmill dump examples/library.ds --after maintain-views --pretty"));
    // A second run may replace the files of the first.
    scratch.ok("passmill dump tally.ds --all dumps --pretty && passmill dump tally.ds --all dumps --pretty");
    assert!(scratch.read("dumps/00-parse.txt").contains("op add(x: Int) {\n    xs.add(x);\n}"));
    scratch.fails("passmill opt dumps/00-parse.txt", 1, "passmill-ir");
}

#[test]
fn opt_on_the_first_dump_gives_the_last() {
    let scratch = Scratch::new();
    let listing = scratch.ok("passmill dump examples/scheduler.ds --all dumps && passmill passes");
    let passes = names(&listing);
    assert_eq!(scratch.ok("ls dumps").lines().count(), passes.len() + 1);
    let last = scratch.read(&format!("dumps/{:02}-{}.ir", passes.len(), passes[passes.len() - 1]));
    assert_eq!(scratch.ok(&format!("passmill opt dumps/00-parse.ir --passes {}", passes.join(","))), last);
}

#[test]
fn opt_explains_what_it_cannot_run() {
    let scratch = Scratch::new();
    scratch.ok("passmill dump tally.ds --after parse > parsed.ir && passmill dump tally.ds --after infer-types > typed.ir");
    scratch.fails(
        "passmill opt parsed.ir --passes hoist-scans",
        2,
        "reads Indexed, but the file is in Surface. Run these first",
    );
    scratch.fails("passmill opt parsed.ir --passes infer-types,resolve-types", 2, "No pass leads back");
    scratch.fails("sed s/Prefix/Prefx/ typed.ir | passmill opt -", 1, "`Typed` has no form `Prefx`");
    scratch.fails("sed 's/(Var x IntType)/(Var x BoolType)/' typed.ir | passmill opt -", 1, "count");
}

#[test]
fn a_diff_shows_only_the_passes_that_changed_the_item() {
    let scratch = Scratch::new();
    let diff = scratch.ok("passmill dump tally.ds --diff --item total");
    let changed = diff.lines().filter_map(|line| line.strip_prefix("+++ ")).collect_vec();
    assert!(changed.contains(&"infer-types") && !changed.contains(&"hoist-scans"), "{changed:?}");
    assert!(diff.contains(" query total() {\n") && !diff.contains("op "), "{diff}");
    assert!(diff.contains("+++ strip-spans\nIt changed only what the notation leaves out"), "{diff}");
    assert!(scratch.ok("passmill dump tally.ds --diff --plain --after strip-spans").contains("\n-  (At "));
}

#[test]
fn no_experiment_changes_an_answer() {
    let scratch = Scratch::new();
    let passes = Compiler::default().passes(None).unwrap();
    let optional = passes.iter().filter(|pass| pass.optional).map(|pass| pass.name).collect_vec();
    let last = passes.iter().rev().find(|pass| !pass.optional).unwrap().name;
    let skips = optional.iter().map(|name| format!("--skip {name}"));
    let others =
        [format!("--skip {}", optional.join(",")), "--no-smart-constructors".into(), "--simple".into()];
    for experiment in skips.chain(others) {
        let files = "examples/scheduler.ds examples/scheduler.jsonl";
        scratch.ok(&format!("passmill run {files} --after {last} --verify-each {experiment}"));
    }
}

#[test]
fn no_target_needs_smart_constructors() {
    let scratch = Scratch::new();
    for backend in names(&scratch.ok("passmill backends")) {
        let experiments = "--no-smart-constructors --verify-each";
        scratch.ok(&format!("passmill examples/library.ds --backend {backend} --output - {experiments}"));
    }
}

#[test]
fn an_inserted_pass_runs_where_it_asks_to() {
    use passmill::ir::kernel;
    passmill::framework::pass! {
        /// Changes the meaning, so that it shows.
        fn mark: kernel { Int(1) => kernel::int(424242) }
    }
    for (after, previous) in [(None, "derived-operators"), (Some("assigned-locals"), "assigned-locals")] {
        let mut compiler = Compiler::new(passmill::Settings {
            insertions: vec![(after, mark().into())],
            ..Default::default()
        });
        let passes = compiler.passes(None).unwrap();
        assert!(passes.windows(2).any(|pair| (pair[0].name, pair[1].name) == (previous, "mark")));
        assert!(
            compiler
                .compile(&passmill::Source::new("tally.ds", TALLY), "cxx")
                .unwrap()
                .text
                .contains("424242")
        );
    }
}

#[test]
fn the_timings_name_every_pass() {
    let scratch = Scratch::new();
    let listing = scratch.ok("passmill passes");
    let expected = [&["parse"], &names(&listing)[..], &["emit"]].concat();
    let table = scratch.fails("passmill tally.ds --c++ t.h --time-passes --trace t.json", 0, "cached").stderr;
    assert_eq!(names(&table), [&["pass"], &expected[..], &["total"]].concat());
    let file: serde_json::Value = serde_json::from_str(&scratch.read("t.json")).unwrap();
    assert_eq!(
        file["traceEvents"].as_array().unwrap().iter().map(|event| &event["name"]).collect_vec(),
        expected
    );
}

/// Each of these patterns is written in the spec.
#[test]
fn what_smart_constructors_remove_is_in_no_dump() {
    use passmill::framework::{Branch, List, exists};
    use passmill::ir::any::{self, *};

    let spec = "Trivial: state xs : Bag<Int>
        query joined() xs + []
        query single(x : Int) sum [y * y | y <- [x]]
        op always(x : Int) if true { xs.remove_all([x]); }";
    let is_none = |rows: Rows| match rows.view() {
        For(_, source, _) => matches!(source.view(), Zero(_)),
        other => matches!(other, NoRows(_)),
    };
    let is_single = |source: Expr| matches!(source.view(), Collect(_, rows) if matches!(rows.view(), One(_)));
    let trivial_stages = |no_smart_constructors| {
        let mut settings = passmill::Settings::default();
        settings.experiments.no_smart_constructors = no_smart_constructors;
        let mut compiler = Compiler::new(settings);
        let passes = compiler.passes(None).unwrap();
        let normalized = 1 + passes.iter().position(|pass| pass.target.name == "Kernel").unwrap();
        let stages = compiler.stages(&passmill::Source::new("trivial.ds", spec), &passes).unwrap();
        let is_trivial = |program| {
            exists!(List::<Item>::from_raw(program), any {
                Both(left, right) => is_none(left) || is_none(right),
                For(_, source, _) => is_single(source),
                ForEach(_, source, _) => is_single(source),
                If(test, _, _) => test == bool(true),
            })
        };
        stages[normalized..].iter().copied().filter(|&program| is_trivial(program)).count()
    };
    assert_eq!(trivial_stages(false), 0);
    assert_ne!(trivial_stages(true), 0);
}

#[test]
fn verify_each_blames_a_pass_that_loses_a_binder_before_there_are_types() {
    use passmill::ir::surface;
    passmill::framework::pass! {
        /// Forgets that the name is still read.
        fn drop_lets: surface { Let(_, _, body) => body }
    }
    let mut settings =
        passmill::Settings { insertions: vec![(None, drop_lets().into())], ..Default::default() };
    settings.experiments.verify_each = true;
    let spec =
        passmill::Source::new("twice.ds", "Twice: state n : Int  query twice() let {m = n + 1} in (m * m)");
    let said = Compiler::new(settings).compile(&spec, "cxx").err().unwrap().to_string();
    assert!(
        said.contains("`drop-lets` wrote an ill-formed program: in `twice`, `Ident` reads `m`"),
        "{said}"
    );
}
