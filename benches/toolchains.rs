//! How long each target's own compiler takes: `cargo bench --bench toolchains -- SPEC [BACKEND...]`.
//!
//! It builds the class with the driver of `passmill run`, which calls every method, so none is dropped unread.

use std::error::Error;
use std::fs;
use std::process::{Command, Stdio};

use passmill::framework::emit::Memo;
use passmill::framework::{Branch, List};
use passmill::interpreter::trace::{Interface, Trace, runnable};
use passmill::passes::pipeline;
use passmill::workbench::Workbench;
use passmill::{Compiler, Emitted, Options, Source};
use wait4::Wait4;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// A line of shell for each back end. Ruby has no compiler, so it only parses.
const BUILDS: [(&str, &str); 9] = [
    ("cxx", "g++ -std=c++17 -O2 -x c++ $FILE"),
    ("java", "javac $FILE"),
    ("rust", "rustc --edition 2024 -O $FILE"),
    ("ll", "clang -O2 -Wno-override-module $FILE"),
    ("ocaml", "ocamlopt $STEM.mli $FILE"),
    ("hs", "ghc -O -main-is $STEM $FILE"),
    ("ruby", "ruby -c $FILE"),
    ("rpython", "TMPDIR=$PWD ${PASSMILL_PYTHON2:-python2} -m rpython --batch $FILE 2>&1"),
    ("monte", "${PASSMILL_MONTE:-monte} bake $FILE"),
];

fn main() -> Result {
    let mut arguments = std::env::args().skip(1).filter(|word| word != "--bench");
    let spec = Source::read(arguments.next().as_deref().unwrap_or("examples/library.ds").as_ref())?;
    let chosen = Vec::from_iter(arguments);
    println!("| back end | lines | seconds |\n|---|--:|--:|");
    for (backend, line) in BUILDS {
        if chosen.is_empty() || chosen.iter().any(|name| name == backend) {
            let program = with_driver(&spec, backend)?;
            println!("| `{backend}` | {} | {:.2} |", program.text.lines().count(), seconds(&program, line)?);
        }
    }
    Ok(())
}

fn with_driver(spec: &Source, name: &str) -> Result<Emitted> {
    let (mut compiler, options) = (Compiler::default(), Options::default());
    let backend = *passmill::backends::registry().get(name).ok_or("no such back end")?;
    let front = pipeline::to_typed(options).then(runnable());
    let interface = Interface::of(List::from_raw(compiler.run(spec, front.passes())?));
    let trace = Trace::read("", &interface).map_err(|error| error.message)?;
    let passes = (front.then(pipeline::to_loops(options)).then(trace.driver()))
        .then(pipeline::to_low(options, backend.capabilities))
        .then((backend.passes)());
    let program = List::from_raw(compiler.run(spec, passes.passes())?);
    Ok(backend.emit(program, &mut Memo::default()).map_err(|errors| format!("{errors:?}"))?)
}

/// The CPU time of the line, and of all that it starts.
fn seconds(program: &Emitted, line: &str) -> Result<f64> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join(&program.file_name);
    fs::write(&file, &program.text)?;
    program
        .companions
        .iter()
        .try_for_each(|(extension, text)| fs::write(file.with_extension(extension), text))?;
    let mut shell = Command::new("sh");
    shell
        .args(["-c", line])
        .env("FILE", &program.file_name)
        .env("STEM", file.file_stem().unwrap_or_default());
    let used = shell.current_dir(&folder).stdout(Stdio::null()).spawn()?.wait4()?;
    if !used.status.success() {
        return Err(format!("`{line}` failed").into());
    }
    Ok((used.rusage.utime + used.rusage.stime).as_secs_f64())
}
