//! Races the `python` and `nanobind` back ends against direct code on `dict` and `sortedcontainers`, and against SQLite.

use std::fs::read_to_string;
use std::path::Path;

use itertools::Itertools;
use passmill::Source;

use crate::Result;
use crate::contestant::Contestant;
use crate::scripts::program;

const SHARED: [&str; 3] = ["workload.py", "handle.py", "database.py"];
const OWN: [&str; 4] = ["driver.py", "driver3.py", "direct3.py", "sqlite.py"];
const DIRECT: &str = "from direct3 import *";

pub fn against_direct(folder: &Path) -> Result<[Contestant; 2]> {
    let module = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "python")?;
    Ok([around(folder, &module.text, &[], &[])?, around(folder, DIRECT, &[], &[])?])
}

pub fn native_against_direct(folder: &Path) -> Result<[Contestant; 2]> {
    Ok([native(folder)?, around(folder, DIRECT, &[], &[])?])
}

pub fn native_against_sqlite(folder: &Path) -> Result<[Contestant; 2]> {
    Ok([native(folder)?, around(folder, &format!("{DIRECT}\nfrom sqlite import *"), &[], &[])?])
}

fn native(folder: &Path) -> Result<Contestant> {
    let header = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "nanobind")?;
    let module = header.file_name.trim_end_matches(".h");
    let (_, binding) = header.companions.iter().find(|(kind, _)| *kind == "cpp").ok_or("no binding")?;
    let files = [
        (&*header.file_name, &*header.text),
        (&format!("{module}.cpp"), binding),
        ("build.py", passmill::backends::nanobind::BUILD),
    ];
    let build = format!("{} build.py {module} --this-python -O2 -DNDEBUG", python());
    around(folder, &format!("from {module} import *"), &files, &[&build])
}

/// A workload's modules, around a subject.
fn around(folder: &Path, subject: &str, others: &[(&str, &str)], build: &[&str]) -> Result<Contestant> {
    let paths =
        SHARED.map(|name| folder.join("..").join(name)).into_iter().chain(OWN.map(|name| folder.join(name)));
    let texts: Vec<String> = paths.map(read_to_string).try_collect()?;
    let modules = SHARED.into_iter().chain(OWN).zip(texts.iter().map(String::as_str));
    let files = modules.chain([("subject.py", subject)]).chain(others.iter().copied()).collect_vec();
    Contestant::build(&files, build, &format!("{} workload.py", python()))
}

fn python() -> String {
    program("PASSMILL_PYTHON", "python3")
}
