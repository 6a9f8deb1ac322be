//! What users stored opens in every later release. The files in `tests/stored/1` were written by the first
//! release that had format 1, and are never written again.

use std::fs;

use passmill::framework::text::parse_any;
use passmill::framework::{Branch, List};
use passmill::interpreter::Rules;
use passmill::interpreter::trace::{Interface, Trace};
use passmill::ir::Capabilities;
use passmill::workbench::Workbench;
use passmill::{Compiler, Source};

use crate::support::{Scratch, files_in};

#[test]
fn a_dump_in_each_language_opens_whole() {
    let scratch = Scratch::new();
    for path in files_in("tests/stored/1", "ir") {
        let stored = fs::read_to_string(&path).unwrap();
        scratch.write("stored.ir", &stored);
        assert!(scratch.ok("passmill opt stored.ir") == stored, "{} is printed otherwise", path.display());
    }
}

#[test]
fn each_typed_dump_answers_the_stored_trace() {
    let mut compiler = Compiler::default();
    let typed = compiler.check(&Source::read("tests/stored/1/depot.ds".as_ref()).unwrap()).unwrap();
    let calls = fs::read_to_string("tests/stored/1/depot.jsonl").unwrap();
    let Ok(trace) = Trace::read(&calls, &Interface::of(typed)) else { panic!("the trace is refused") };
    let languages = Vec::from_iter(compiler.passes(None).unwrap().iter().map(|pass| pass.target));
    for path in files_in("tests/stored/1", "ir").iter().filter(|path| !path.ends_with("surface.ir")) {
        let (language, program) = parse_any(&languages, &fs::read_to_string(path).unwrap()).unwrap();
        let replay = trace.replay(List::from_raw(program), Rules::of(language, Capabilities::COLLECTED));
        let (answers, error) = trace.judge(replay);
        assert_eq!((answers.lines().count(), error), (7, None), "{}", path.display());
    }
}
