//! How fast the compiler is: `cargo bench --bench compiler -- [specs [DIR] | growth | commands | edit | threads | watch]`.

mod inputs;

use std::error::Error;
use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use cpu_time::ProcessTime;
use itertools::Itertools;
use passmill::framework::with_threads;
use passmill::{Compiler, Source};
use wait4::Wait4;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const PASSMILL: &str = env!("CARGO_BIN_EXE_passmill");

fn main() -> Result {
    let scratch = tempfile::tempdir()?;
    let arguments = std::env::args().skip(1).filter(|word| word != "--bench").collect_vec();
    let wants = |part: &str| arguments.first().is_none_or(|chosen| chosen == part);
    if wants("specs") {
        specs(Path::new(arguments.get(1).map_or("examples", String::as_str)))?;
    }
    if wants("growth") {
        growth(scratch.path())?;
    }
    if wants("commands") {
        commands(scratch.path())?;
    }
    if wants("edit") {
        // A second thread would add its waiting to the first compile.
        with_threads(1, || EDITS.into_iter().try_for_each(edit))?;
    }
    if wants("threads") {
        inputs::SHAPES[..2].iter().try_for_each(|shape| threads(scratch.path(), shape))?;
    }
    if wants("watch") {
        watch(scratch.path())?;
    }
    Ok(())
}

fn milliseconds(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// The least CPU time of a whole process in milliseconds, and its peak memory in MB.
fn measure(command: &mut Command, runs: usize) -> Result<(f64, u64)> {
    let mut best = (Duration::MAX, 0);
    for _ in 0..runs {
        let used = command.stdout(Stdio::null()).spawn()?.wait4()?;
        if !used.status.success() {
            return Err(format!("{command:?} failed").into());
        }
        best = best.min((used.rusage.utime + used.rusage.stime, used.rusage.maxrss / 1_000_000));
    }
    Ok((milliseconds(best.0), best.1))
}

fn compile(spec: &Path, runs: usize) -> Result<(f64, u64)> {
    measure(Command::new(PASSMILL).arg(spec).args(["--c++", "-"]), runs)
}

fn specs(folder: &Path) -> Result {
    let paths: Vec<_> = fs::read_dir(folder)?.map_ok(|entry| entry.path()).try_collect()?;
    let mut logarithms = Vec::new();
    for spec in paths.iter().filter(|path| path.extension().is_some_and(|found| found == "ds")).sorted() {
        let (time, _) = compile(spec, 20)?;
        println!("{time:6.1} ms  {}", spec.display());
        logarithms.push(time.ln());
    }
    println!("{:6.1} ms  geometric mean\n", (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp());
    Ok(())
}

fn growth(scratch: &Path) -> Result {
    let file = scratch.join("input");
    let row = |name: &str, most: usize, input: fn(usize) -> String, run: &dyn Fn() -> Result<(f64, u64)>| {
        print!("| {name} |");
        for size in [most / 100, most / 10, most] {
            fs::write(&file, input(size))?;
            let (time, memory) = run()?;
            print!(" {size}: {time:.0} ms, {memory} MB |");
        }
        println!();
        Result::Ok(())
    };
    for (name, most, spec) in inputs::SHAPES {
        row(name, most, spec, &|| compile(&file, 2))?;
    }
    let replay = || measure(Command::new(PASSMILL).args(["run", "examples/graph.ds"]).arg(&file), 2);
    row("calls in a trace", 1_000_000, inputs::calls, &replay)
}

/// Every command that takes a spec or a program, and the library, on specs of 20 and 200 methods.
fn commands(scratch: &Path) -> Result {
    let tools = [
        "check SPEC",
        "explain SPEC",
        "dump SPEC --all dumps",
        "opt SPEC.ir --passes schedule",
        "SPEC --c++ - --verify-each",
        "explore SPEC --output page.html",
    ];
    let targets = passmill::backends::registry();
    let targets = targets.iter().map(|backend| format!("SPEC -b {} -o -", backend.name));
    let specs = [20, 200].map(|count| (format!("{count}.ds"), inputs::methods(count)));
    let passmill = |line: &str| {
        let mut command = Command::new(PASSMILL);
        command.current_dir(scratch).args(line.split(' '));
        command
    };
    for (name, text) in &specs {
        fs::write(scratch.join(name), text)?;
        let dump = passmill(&format!("dump {name} --after name-types")).output()?;
        fs::write(scratch.join(format!("{name}.ir")), dump.stdout)?;
    }
    for line in tools.into_iter().map(String::from).chain(targets) {
        print!("| `{line}` |");
        for (name, _) in &specs {
            let (time, memory) = measure(&mut passmill(&line.replace("SPEC", name)), 3)?;
            print!(" {time:.0} ms, {memory} MB |");
        }
        println!();
    }
    print!("| `passmill::compile` |");
    for (name, text) in &specs {
        let started = ProcessTime::now();
        passmill::compile(&Source::new(name, text), "cxx")?;
        print!(" {:.0} ms |", milliseconds(started.elapsed()));
    }
    println!("\n");
    Ok(())
}

/// A spec, what is edited, its text, and the text that takes a number in its place.
type Edit = (inputs::Shape, &'static str, &'static str, &'static str);

const EDITS: [Edit; 3] = [
    (inputs::SHAPES[0], "query", "+ 51000 ", "+ N "),
    (inputs::SHAPES[1], "query", "+ 51000 ", "+ N "),
    (inputs::SHAPES[1], "op", "rows51.add(r);", "if r.id > N { rows51.add(r); }"),
];

fn edit(((name, _, spec), what, old, new): Edit) -> Result {
    let (mut compiler, spec) = (Compiler::default(), spec(1000));
    let mut time = |text: &str| {
        let (spec, started) = (Source::new("wide.ds", text), ProcessTime::now());
        compiler.compile(&spec, "cxx").map(|_| milliseconds(started.elapsed()))
    };
    let first = time(&spec)?;
    let mut again: Vec<f64> =
        (1..=21).map(|n| time(&spec.replace(old, &new.replace('N', &n.to_string())))).try_collect()?;
    again.sort_by(f64::total_cmp);
    let median = again[again.len() / 2];
    println!(
        "1,000 {name}: {first:.0} ms at first, {median:.1} ms after an edit to one {what}: {:.1} times faster",
        first / median
    );
    Ok(())
}

/// The least time on the clock, of a whole process. It needs an idle machine.
fn threads(scratch: &Path, (name, _, text): &inputs::Shape) -> Result {
    let (spec, code) = (scratch.join("wide.ds"), scratch.join("wide.h"));
    fs::write(&spec, text(1000))?;
    let (mut best, mut texts) = ([Duration::MAX; 2], Vec::new());
    for threads in [1, 2].repeat(21) {
        let mut command = Command::new(PASSMILL);
        command.arg(&spec).args(["--c++", "-"]).env("PASSMILL_THREADS", threads.to_string());
        command.stdout(fs::File::create(&code)?);
        let (started, status) = (Instant::now(), command.status()?);
        best[threads - 1] = best[threads - 1].min(started.elapsed());
        texts.push(fs::read(&code)?);
        if !status.success() || !texts.iter().all_equal() {
            return Err(format!("{command:?} failed, or wrote other bytes").into());
        }
    }
    let [one, two] = best.map(milliseconds);
    println!("1,000 {name}: {one:.0} ms on one thread, {two:.0} ms on two: {:.2} times faster", one / two);
    Ok(())
}

fn watch(scratch: &Path) -> Result {
    let (file, spec) = (scratch.join("watched.ds"), fs::read_to_string("examples/graph.ds")?);
    fs::write(&file, &spec)?;
    let mut command = Command::new(PASSMILL);
    command.arg("watch").arg(&file).arg("--c++").arg(scratch.join("watched.h"));
    let mut child = command.stderr(Stdio::piped()).spawn()?;
    let mut reports = BufReader::new(child.stderr.take().ok_or("no pipe")?).lines();
    let edits = (1..=10_000).try_for_each(|n| {
        reports
            .find(|line| line.as_ref().is_ok_and(|line| line.starts_with("compiled")))
            .ok_or("it ended")??;
        fs::write(&file, spec.replace("len leaving", &format!("{n} + len leaving")))?;
        if n % 1000 == 0 {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
            println!("{n:6} edits: {}", status.lines().filter(|line| line.starts_with("VmHWM")).join(""));
        }
        Ok(())
    });
    child.kill().and_then(|()| child.wait())?;
    edits
}
