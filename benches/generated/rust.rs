//! Races the `rust` and `ll` back ends against direct code on Rust's standard collections, with `rustc-hash` as the hasher.

use std::fs::read_to_string;
use std::path::Path;

use passmill::Source;

use crate::Result;
use crate::contestant::Contestant;

const MANIFEST: &str = r#"
package = { name = "driver", edition = "2024" }
bin = [{ name = "driver", path = "workload.rs" }]
dependencies = { rustc-hash = "2" }
profile = { release = { codegen-units = 1 } }
workspace = {}
"#;

pub fn against_std(folder: &Path) -> Result<[Contestant; 2]> {
    let module = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "rust")?;
    Ok([in_rust(folder, &module.text)?, direct(folder)?])
}

/// The C++ driver calls through the C header. The two are compiled apart, so no call is inlined.
pub fn llvm_against_std(folder: &Path) -> Result<[Contestant; 2]> {
    let module = passmill::compile(&Source::read(&folder.join("spec.ds"))?, "ll")?;
    let read = |name| read_to_string(folder.join(name));
    let files = [
        ("spec.ll", &*module.text),
        ("spec.h", &module.companions[0].1),
        ("driver.cpp", &read("driver.cpp")?.replace("../workload.h", "workload.h")),
        ("through_c.h", &read("through_c.h")?),
        ("workload.h", &read("../workload.h")?),
        ("c_api.h", &read("../c_api.h")?),
    ];
    let build =
        "clang++ -std=c++17 -O2 -Wno-override-module -DHEADER=\"through_c.h\" driver.cpp spec.ll -o driver";
    Ok([Contestant::build(&files, &[build], "./driver")?, direct(folder)?])
}

fn direct(folder: &Path) -> Result<Contestant> {
    in_rust(folder, &read_to_string(folder.join("direct.rs"))?)
}

fn in_rust(folder: &Path, subject: &str) -> Result<Contestant> {
    let read = |name| read_to_string(folder.join(name));
    let files = [
        ("Cargo.toml", MANIFEST),
        ("subject.rs", subject),
        ("driver.rs", &read("driver.rs")?),
        ("workload.rs", &read("../workload.rs")?),
    ];
    // The hasher is one of passmill's own dependencies, so it is at hand.
    Contestant::build(&files, &["cargo build --release --offline --target-dir ."], "./release/driver")
}
