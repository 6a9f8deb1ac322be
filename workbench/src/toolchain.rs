//! Builds and runs emitted code with its target's own tools.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use passmill_framework::registry::{Emitted, Step, Tool, Toolchain};

/// How much of a failed tool's output is shown.
const LINES_SHOWN: usize = 40;
const INPUT: &str = "trace.in";

/// Why emitted code gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// A tool is not installed, or not fit for use.
    #[error("cannot use `{program}`: install {}, or name the program in {}", tool.install, tool.variable)]
    Missing {
        /// What was tried.
        program: String,
        /// What it should have been.
        tool: Tool,
    },
    /// A tool refused the code, or the code failed.
    #[error("`{program}` failed ({status}):\n{output}")]
    Failed {
        /// What ran.
        program: String,
        /// How it ended.
        status: std::process::ExitStatus,
        /// What it said.
        output: String,
    },
    /// The scratch folder could not be used.
    #[error("cannot run the generated code: {0}")]
    Scratch(#[from] io::Error),
}

impl From<Error> for crate::Error {
    fn from(error: Error) -> crate::Error {
        match error {
            Error::Missing { .. } => crate::Error::MissingTool(error.to_string()),
            _ => crate::Error::Failed(error.to_string()),
        }
    }
}

/// Builds the program in a scratch folder, runs it on `input`, and gives what it printed.
pub fn run(toolchain: &Toolchain, emitted: &Emitted, input: &str, thorough: bool) -> Result<String, Error> {
    let scratch = tempfile::Builder::new().prefix("passmill").tempdir()?;
    let folder = scratch.path();
    let file = folder.join(&emitted.file_name);
    fs::write(&file, &emitted.text)?;
    for (extension, text) in &emitted.companions {
        fs::write(file.with_extension(extension), text)?;
    }
    fs::write(folder.join(INPUT), input)?;
    let mut printed = Vec::new();
    for step in if thorough { toolchain.thorough } else { toolchain.quick } {
        printed = run_step(*step, folder, &emitted.file_name)?;
    }
    Ok(String::from_utf8_lossy(&printed).into_owned())
}

/// Fails as [`run`] would if one of the toolchain's tools is missing.
pub fn probe(toolchain: &Toolchain) -> Result<(), Error> {
    toolchain.quick.iter().try_for_each(|step| probe_step(*step))
}

fn run_step(step: Step, folder: &Path, file_name: &str) -> Result<Vec<u8>, Error> {
    let stem = file_name.rsplit_once('.').map_or(file_name, |(stem, _)| stem);
    let expand = |argument: &str| argument.replace("$FILE", file_name).replace("$STEM", stem);
    let (program, arguments) = match step {
        Step::Tool(tool, arguments) => (program_of(tool)?, arguments),
        Step::Built(name) => (folder.join(expand(name)).into(), ""),
    };
    let mut command = Command::new(&program);
    command.args(arguments.split_whitespace().map(expand)).current_dir(folder).env("TMPDIR", folder);
    let outcome = command.stdin(File::open(folder.join(INPUT))?).output();
    if !outcome.as_ref().is_ok_and(|output| output.status.success()) {
        probe_step(step)?;
    }
    let Output { status, stdout, stderr } = outcome?;
    if status.success() {
        return Ok(stdout);
    }
    let said = String::from_utf8_lossy(if stderr.is_empty() { &stdout } else { &stderr });
    Err(Error::Failed { program: program.to_string_lossy().into_owned(), status, output: abridged(&said) })
}

/// A relative path in the variable is from here, not from the scratch folder.
pub fn program_of(tool: Tool) -> io::Result<OsString> {
    match std::env::var_os(tool.variable).filter(|named| !named.is_empty()) {
        Some(named) if Path::new(&named).components().count() > 1 => Ok(std::path::absolute(named)?.into()),
        named => Ok(named.unwrap_or_else(|| tool.program.into())),
    }
}

fn probe_step(step: Step) -> Result<(), Error> {
    let Step::Tool(tool, _) = step else { return Ok(()) };
    let program = program_of(tool)?;
    match Command::new(&program).args(tool.probe).stdin(Stdio::null()).output() {
        Ok(output) if output.status.success() || tool.probe.is_empty() => Ok(()),
        _ => Err(Error::Missing { program: program.to_string_lossy().into_owned(), tool }),
    }
}

/// Compilers put the cause first, and translators and tracebacks put it last.
fn abridged(output: &str) -> String {
    let mut lines: Vec<&str> = output.lines().collect();
    if lines.len() > LINES_SHOWN {
        lines.splice(LINES_SHOWN / 2..lines.len() - LINES_SHOWN / 2, ["..."]);
    }
    lines.join("\n")
}
