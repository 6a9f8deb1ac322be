//! Where each line of generated code came from.

use passmill::framework::origin::unmarked;
use passmill::workbench::{Lines, Workbench, process, traced};
use passmill::{Compiler, Source};

use crate::support::Scratch;

/// Each line of a target's code, with the lines of the spec that it came from.
struct Traced(Vec<(String, Vec<usize>)>);

impl Traced {
    /// For each target. Its code must be just what an ordinary compile gives.
    fn all(spec: &Source, targets: &[&str]) -> Vec<Traced> {
        let compiler = &mut Compiler::default();
        let trace = |compiler: &mut Compiler, target: &str| {
            let (marked, lines) = (compiler.compile(spec, target).unwrap().text, Lines::new(compiler, spec));
            Traced(
                marked.lines().map(unmarked).map(|(text, origin)| (text.into(), lines.of(origin))).collect(),
            )
        };
        let all = process::on_deep_stack(|| {
            let all: Vec<_> =
                traced(compiler, |compiler| targets.iter().map(|it| trace(compiler, it)).collect());
            for (target, Traced(lines)) in targets.iter().zip(&all) {
                let ordinary = compiler.compile(spec, target)?.text;
                let first_change = ordinary.lines().zip(lines).find(|(line, (traced, _))| line != traced);
                assert_eq!((first_change, ordinary.lines().count()), (None, lines.len()), "{target}");
            }
            Ok(all)
        });
        all.unwrap()
    }

    /// The spec's lines, for all the code that holds the text.
    #[track_caller]
    fn lines_of(&self, text: &str) -> Vec<usize> {
        let found = Vec::from_iter(self.0.iter().filter(|(line, _)| line.contains(text)));
        assert!(!found.is_empty(), "no line has `{text}`");
        let lines =
            std::collections::BTreeSet::from_iter(found.into_iter().flat_map(|(_, lines)| lines.clone()));
        Vec::from_iter(lines)
    }
}

#[test]
fn a_statement_and_a_clause_keep_their_lines_in_every_target() {
    let spec = "Tally:
        state hits : Int
        state misses : Int
        state scores : List<Int>
        query middling()
            [s + 111 | s <- scores,
                 s % 222 != 1]
        private query scaled(n : Int)
            n * 333
        query rate()
            hits - misses
        op record(hit : Bool, n : Int)
            if hit and hits < 444 {
                hits = hits + 555;
            }
            misses = scaled(n);
            scores.add_back(666);";
    let targets = Compiler::default().backends();
    for (target, code) in targets.iter().zip(Traced::all(&Source::new("tally.ds", spec), &targets)) {
        // A drawing has a whole block on one line.
        let is_right = |text, lines: &[usize]| {
            let found = code.lines_of(text);
            assert!(lines.iter().all(|line| found.contains(line)), "{text} in {target}: {found:?}");
            assert!(*target == "dot" || found.len() <= lines.len() + 1, "{text} in {target}: {found:?}");
        };
        let expected = [
            ("111", &[6][..]),
            ("222", &[7]),
            ("333", &[9, 16]),
            ("444", &[13]),
            ("555", &[14]),
            ("666", &[17]),
        ];
        expected.into_iter().for_each(|(text, lines)| is_right(text, lines));
    }
}

#[test]
fn an_index_comes_from_its_queries_and_an_update_from_its_statement_too() {
    let collection = |name| {
        format!(
            "state {name} : Bag<(Int, Long)>
            query {name}At(key : Int)
                [row | row <- {name}, row.0 == key]
            op {name}Add(row : (Int, Long))
                {name}.add(row);\n"
        )
    };
    let spec = Source::new("pets.ds", &format!("Pets:\n{}{}", collection("cats"), collection("dogs")));
    let [typed] = &Traced::all(&spec, &["cxx"])[..] else { unreachable!() };
    assert_eq!(typed.lines_of(" cats_by_part0_;"), [2, 4]);
    let container =
        typed.0.iter().find_map(|(text, _)| text.trim().strip_suffix(" cats_by_part0_;")).unwrap();
    assert_eq!(typed.lines_of(&format!("class {container} ")), [2, 4, 7, 9], "both tables have the one type");
    let updates = typed.0.iter().filter(|(text, lines)| text.contains("dogs_by_part0_.") && lines[0] == 11);
    assert_eq!(updates.map(|(_, lines)| &lines[..]).max(), Some(&[11, 9][..]));
    assert!(!typed.lines_of("dogs_by_part0_").iter().any(|line| [4, 6].contains(line)));
}

#[test]
fn a_trace_changes_no_code() {
    let spec = Source::read("tests/specs/awkward.ds".as_ref()).unwrap();
    let targets = Compiler::default().backends();
    assert_eq!(Traced::all(&spec, &targets).len(), targets.len());
}

#[test]
fn explain_cites_lines() {
    let scratch = Scratch::new();
    let spec = "Ids:\nstate xs : Bag<Int>\nquery has(x : Int)\n  x in xs\nquery odd(k : Int)\n  [x | x <- xs,\n   x % k == 1]\n";
    scratch.write("ids.ds", spec.replace('\n', "\r\n"));
    let said = scratch.ok("passmill explain ids.ds");
    let citation =
        |start| said.lines().find(|line| line.trim().starts_with(start))?.split_once("  (").map(|it| it.1);
    assert_eq!(
        [citation("has:"), citation("scans "), citation("help")],
        [Some("line 3)"), Some("line 7)"), None],
        "{said}"
    );
    assert!(citation("xs_by_value:").is_some_and(|lines| lines.starts_with("lines 2, 4")), "{said}");
}
