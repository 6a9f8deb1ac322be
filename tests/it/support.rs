//! Running `passmill` in a scratch folder.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use passmill::Source;
use passmill::backends::Backend;
use passmill::framework::registry::Toolchain;
use tempfile::TempDir;

pub const PASSMILL: &str = env!("CARGO_BIN_EXE_passmill");

pub const TALLY: &str = "\
Tally:
    state xs : Bag<Int>
    query total() sum xs
    query count(x : Int) len [y | y <- xs, y == x]
    op add(x : Int) xs.add(x);
    op take(x : Int) assume x in xs; xs.remove(x);
";

/// The files with an extension, in a folder of the repository.
pub fn files_in(folder: &str, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension().is_some_and(|found| found == extension)).collect();
    assert!(!paths.is_empty(), "{folder} has no .{extension}");
    paths.sort();
    paths
}

pub fn examples() -> impl Iterator<Item = Source> {
    files_in("examples", "ds").into_iter().map(|path| Source::read(&path).unwrap())
}

/// The back ends whose code can run. A missing toolchain fails the tests that use it.
pub fn runnable_backends() -> Vec<(Backend, Toolchain)> {
    let registry = passmill::backends::registry();
    let all = registry.iter().filter_map(|backend| Some((*backend, backend.toolchain?)));
    // No registry has Monte's runtime, and it is slow. The tests that use it are ignored unless asked for.
    all.filter(|(backend, _)| backend.name != "monte").collect()
}

/// What `runnable_backends` leaves out.
pub fn monte() -> Vec<(Backend, Toolchain)> {
    let backend = passmill::backends::monte::BACKEND;
    Vec::from_iter(backend.toolchain.map(|tools| (backend, tools)))
}

/// A folder that holds `tally.ds` and a copy of `examples`.
pub struct Scratch(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn new() -> Scratch {
        let scratch = Scratch(TempDir::new().unwrap());
        scratch.write("tally.ds", TALLY);
        copy_folder(Path::new("examples"), &scratch.path("examples"));
        scratch
    }

    /// With these files of `tests/clients` too, by their last names.
    pub fn with_clients(paths: &[&str]) -> Scratch {
        let scratch = Scratch::new();
        for path in paths {
            let name = path.rsplit('/').next().unwrap();
            scratch.write(name, fs::read(Path::new("tests/clients").join(path)).unwrap());
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Runs a line of shell, in which `passmill` is the one under test.
    pub fn sh(&self, line: &str) -> Outcome {
        let folder = Path::new(PASSMILL).parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        let output = shell
            .args(["-c", line])
            .current_dir(&self.0)
            .env("PATH", path)
            .env("NO_COLOR", "1")
            .output()
            .unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    /// What a line prints. It must succeed.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let outcome = self.sh(line);
        assert_eq!(outcome.code, Some(0), "{line}\n{}", outcome.stderr);
        outcome.stdout
    }

    /// The line must end with that code, and say those words.
    #[track_caller]
    pub fn fails(&self, line: &str, code: i32, words: &str) -> Outcome {
        let outcome = self.sh(line);
        assert!(outcome.code == Some(code) && outcome.stderr.contains(words), "{line}\n{outcome:#?}");
        outcome
    }
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap).filter(|entry| entry.file_name() != "target")
    {
        match entry.path().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}
