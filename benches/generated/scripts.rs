//! Races the `ruby`, `rpython` and `monte` back ends against direct code on each language's lists and maps.

use std::fs::read_to_string;
use std::path::Path;

use itertools::Itertools;
use passmill::Source;

use crate::Result;
use crate::contestant::Contestant;

/// Elements, and rounds. None of these languages has a tree, and direct code on sorted lists would take hours
/// at the size that the other targets have.
pub fn sizes(backend: &str) -> Option<[(u32, u32); 2]> {
    match backend {
        "ruby" | "python" | "nanobind" | "sqlite" => Some([(1_000, 20), (30_000, 1)]),
        "rpython" => Some([(1_000, 200), (30_000, 1)]),
        "monte" => Some([(1_000, 2), (10_000, 1)]),
        _ => None,
    }
}

pub fn ruby(folder: &Path) -> Result<[Contestant; 2]> {
    let start = format!("{} workload.rb", program("PASSMILL_RUBY", "ruby"));
    field(folder, "ruby", "rb", &["workload"], &[], &start)
}

pub fn rpython(folder: &Path) -> Result<[Contestant; 2]> {
    let translate =
        format!("{} -m rpython --batch --output race workload.py", program("PASSMILL_PYTHON2", "python2"));
    field(folder, "rpython", "py", &["workload", "ranking"], &[&translate], "./race")
}

pub fn monte(folder: &Path) -> Result<[Contestant; 2]> {
    let start = format!("{} eval workload.mt", program("PASSMILL_MONTE", "monte"));
    field(folder, "monte", "mt", &["workload", "ranking"], &[], &start)
}

pub fn program(variable: &str, usual: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| usual.to_owned())
}

/// A workload's driver and the `shared` modules, around each subject.
fn field(
    folder: &Path,
    backend: &str,
    extension: &str,
    shared: &[&str],
    build: &[&str],
    start: &str,
) -> Result<[Contestant; 2]> {
    let name = |stem: &str| format!("{stem}.{extension}");
    let read =
        |folder: &Path, stem: &str| read_to_string(folder.join(name(stem))).map(|text| (name(stem), text));
    let shared = shared.iter().map(|stem| read(&folder.join(".."), stem));
    let modules: Vec<(String, String)> = shared.chain([read(folder, "driver")]).try_collect()?;
    let around = |subject: String| {
        let subject = (name("subject"), subject);
        let files = modules.iter().chain([&subject]).map(|(name, text)| (&**name, &**text)).collect_vec();
        Contestant::build(&files, build, start)
    };
    let generated = passmill::compile(&Source::read(&folder.join("spec.ds"))?, backend)?;
    Ok([around(generated.text)?, around(read(folder, "direct")?.1)?])
}
