//! Races the `ocaml` back end against `Hashtbl`, `Map` and `Set`, and `hs` against `containers`.

use std::fs::read_to_string;
use std::path::Path;

use passmill::Source;

use crate::Result;
use crate::contestant::Contestant;

pub fn against_stdlib(folder: &Path) -> Result<[Contestant; 2]> {
    let read = |name| read_to_string(folder.join(name));
    let module = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "ocaml")?;
    let (driver, harness) = (read("driver.ml")?, read("../workload.ml")?);
    let build = |subject: &[(&str, &str)]| {
        let files = [&[("workload.ml", &*harness)], subject, &[("driver.ml", &driver)]].concat();
        let names = Vec::from_iter(files.iter().map(|file| file.0)).join(" ");
        Contestant::build(&files, &[&format!("ocamlopt -strict-sequence {names} -o driver")], "./driver")
    };
    Ok([
        build(&[("subject.mli", &module.companions[0].1), ("subject.ml", &module.text)])?,
        build(&[("subject.ml", &read("direct.ml")?)])?,
    ])
}

/// GHC 9.0's default nursery of 1 MB would make the direct code collect far more often than it need.
const GHC: &str = "ghc +RTS -A64m -RTS -O -Wall -Werror -with-rtsopts=-A16m -rtsopts Main.hs -o driver";

pub fn against_containers(folder: &Path) -> Result<[Contestant; 2]> {
    let read = |name| read_to_string(folder.join(name));
    let module = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "hs")?;
    let (driver, harness, handle) = (read("driver.hs")?, read("../Workload.hs")?, read("../Handle.hs")?);
    let build = |subject: &str| {
        let files = [
            (&*module.file_name, subject),
            ("Main.hs", &driver),
            ("Workload.hs", &harness),
            ("Handle.hs", &handle),
        ];
        Contestant::build(&files, &[GHC], "./driver +RTS -T -RTS")
    };
    Ok([build(&module.text)?, build(&read("direct.hs")?)?])
}
