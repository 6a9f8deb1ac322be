//! Compiling from a build script.

use std::path::{Path, PathBuf};

use crate::commands::compile::files_of;
use crate::inputs::read_spec;
use crate::{Result, files};

/// Compiles a spec from a `build.rs`, and gives the path of the result: `name`, in `OUT_DIR`.
///
/// Cargo runs the script again when the spec changes. If the spec is at fault, Cargo shows why, and the
/// script ends.
///
/// ```no_run
/// passmill::build("src/library.ds", "rust", "library.rs");
/// ```
pub fn build(spec: impl AsRef<Path>, backend: &str, name: &str) -> PathBuf {
    let spec = spec.as_ref();
    println!("cargo::rerun-if-changed={}", spec.display());
    write(spec, backend, name).unwrap_or_else(|error| {
        for line in error.to_string().lines() {
            println!("cargo::error={}", line.strip_prefix("error: ").unwrap_or(line));
        }
        // Cargo fails the build for those lines. With any other code, it would print them twice.
        std::process::exit(0)
    })
}

fn write(spec: &Path, backend: &str, name: &str) -> Result<PathBuf> {
    let folder = std::env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR for a build script");
    let output = Path::new(&folder).join(name);
    files::write_all(spec, &files_of(crate::compile(&read_spec(spec)?, backend)?, &output)?)?;
    Ok(output)
}
