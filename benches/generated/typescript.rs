//! Races the `typescript` back end against direct code on `Map` and the package `sorted-btree`.

use std::fs::read_to_string;
use std::path::Path;

use passmill::Source;

use crate::Result;
use crate::contestant::{Contestant, benches};

/// With one thread the JIT compiler is done after the untimed rounds, however busy the machine is.
const START: &str = "node --expose-gc --single-threaded driver.mjs";

pub const BUILD: &str = "tsc --strict --target es2022 --module nodenext --types node --skipLibCheck";

pub fn against_btree(folder: &Path) -> Result<[Contestant; 2]> {
    let packages = benches().join("node_modules");
    if !packages.is_dir() {
        return Err("run `npm ci` in benches first".into());
    }
    let read = |name| read_to_string(folder.join(name));
    let module = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "typescript")?;
    let (driver, harness) = (read("driver.mts")?, read("../workload.mts")?);
    let build = |subject: &str| -> Result<Contestant> {
        let files = [("subject.mts", subject), ("driver.mts", &driver), ("workload.mts", &harness)];
        let contestant = Contestant::build(&files, &[], START)?;
        contestant.link(&packages)?;
        contestant.prepare(&format!("{BUILD} driver.mts"))?;
        Ok(contestant)
    };
    Ok([build(&module.text)?, build(&read("direct.mts")?)?])
}
