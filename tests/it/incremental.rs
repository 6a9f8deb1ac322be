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
    let scheduler = Source::read("examples/scheduler.ds".as_ref()).unwrap();
    let query = |n| format!("query q{n}(k : Int) sum [x + {} | x <- xs, x % 7 == k]\n", n % 5);
    let wide = Source::new(
        "wide.ds",
        &format!("Wide: state xs : Bag<Int> op add(x : Int) xs.add(x);\n{}", (0..600).map(query).join("")),
    );
    for (spec, backend) in [(&scheduler, "cxx"), (&scheduler, "rust"), (&scheduler, "hs"), (&wide, "cxx")] {
        let [alone, together] =
            [1, 4].map(|count| with_threads(count, || passmill::compile(spec, backend).unwrap()));
        assert!(alone == together, "{backend}");
    }
}

/// Tables that share a container call different variants of its methods, which threads meet in any order.
#[test]
fn threads_name_and_place_members_alike() {
    let collection = |n: usize| {
        let (row, change) = (["Int", "Long", "String"][n % 3], ["r.b", "1", "r.b * r.b", "0"][n / 3 % 4]);
        let removal = if n.is_multiple_of(5) {
            String::new()
        } else {
            format!("op drop{n}(r : R{n}) xs{n}.remove(r);")
        };
        format!(
            "type R{n} = {{ a : {row}, b : Int, c{} : Int }}  state xs{n} : Bag<R{n}>
            query sum{n}(a : {row}) sum [{change} | r <- xs{n}, r.a == a]
            query big{n}(a : {row}) len [r | r <- xs{n}, r.a == a, r.b > {}]
            query all{n}(b : Int) [r | r <- xs{n}, r.b {} b]
            op add{n}(r : R{n}) xs{n}.add(r);  {removal}\n",
            n % 2,
            n % 7,
            ["==", "==", "<"][n / 2 % 3],
        )
    };
    let spec = Source::new("varied.ds", &format!("Varied: {}", (0..80).map(collection).join("")));
    for backend in ["cxx", "ruby"] {
        let [alone, two, five] =
            [1, 2, 5].map(|count| with_threads(count, || passmill::compile(&spec, backend).unwrap()));
        assert!(alone.text.contains("add_2"), "no method has variants");
        assert!(alone == two && alone == five, "{backend}");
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

/// Changes a word, or drops or moves a line. Most such edits leave as many items as there were.
fn edited(text: &str, random: &mut fastrand::Rng) -> String {
    const SWAPS: [(&str, &str); 10] = [
        (" == ", " <= "),
        (" == ", " != "),
        (" + ", " - "),
        (" > ", " < "),
        ("min ", "max "),
        ("len ", "1 + len "),
        (" 0", " 1"),
        ("Bag<", "Set<"),
        (".add(", ".remove("),
        ("  query ", "  private query "),
    ];
    let (old, new) = SWAPS[random.usize(..SWAPS.len())];
    if let Some((at, _)) = random.choice(text.match_indices(old).collect_vec()) {
        return [&text[..at], new, &text[at + old.len()..]].concat();
    }
    let mut lines = text.lines().collect_vec();
    let line = lines.remove(random.usize(..lines.len()));
    if random.bool() {
        lines.push(line);
    }
    lines.join("\n")
}

#[test]
fn random_edits_give_the_code_or_the_errors_of_a_first_compile() {
    let (mut random, mut compiler, mut accepted) = (fastrand::Rng::with_seed(1), Compiler::default(), 0);
    let specs = examples().map(|spec| spec.text).chain((0..4).map(passmill::interpreter::random::spec));
    for (mut text, backend) in specs.zip(["cxx", "java", "cxx", "rust", "python"].into_iter().cycle()) {
        for _ in 0..6 {
            let spec = Source::new("edited.ds", &edited(&text, &mut random));
            let [again, first] = [compiler.compile(&spec, backend), passmill::compile(&spec, backend)];
            let [again, first] = [again, first].map(|code| code.map_err(|error| error.to_string()));
            assert!(again == first, "for {backend}:\n{}", spec.text);
            if first.is_ok() {
                (text, accepted) = (spec.text, accepted + 1);
            }
        }
    }
    assert!(accepted > 20, "{accepted}");
}
