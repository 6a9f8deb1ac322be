//! Runs Z3.

use std::io::{Seek, Write};
use std::process::{Command, Output};
use std::time::Duration;

use passmill_framework::registry::Tool;

use crate::{Error, Result, toolchain};

const Z3: Tool = Tool { program: "z3", variable: "PASSMILL_Z3", probe: &[], install: "z3" };

/// What Z3 prints, given a script in SMT-LIB.
pub fn ask(script: &str, patience: Duration) -> Result<String> {
    let program = toolchain::program_of(Z3).map_err(toolchain::Error::from)?;
    let input = tempfile::tempfile().and_then(|mut file| {
        file.write_all(script.as_bytes())?;
        file.rewind().map(|()| file)
    });
    let input = input.map_err(|cause| Error::Failed(format!("cannot write the question for Z3: {cause}")))?;
    // The exit status says nothing: asking for the values after `unsat` is an error.
    let Output { stdout, stderr, .. } = Command::new(&program)
        .args(["-in", "-smt2", &format!("-T:{}", patience.as_secs())])
        .stdin(input)
        .output()
        .map_err(|_| toolchain::Error::Missing { program: program.display().to_string(), tool: Z3 })?;
    Ok(String::from_utf8_lossy(&[stdout, stderr].concat()).into_owned())
}
