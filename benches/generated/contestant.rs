//! A driver, built on generated or direct code.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use passmill::Source;
use tempfile::TempDir;

use crate::Result;

/// After this long, a measurement is not repeated.
const PATIENCE: Duration = Duration::from_secs(15);

const ABSEIL: [&str; 2] = ["-labsl_throw_delegate", "-labsl_raw_logging_internal"];

pub struct Contestant {
    folder: TempDir,
    /// What starts it, in that folder.
    start: String,
}

/// What one run printed.
#[derive(Clone, Copy)]
pub struct Run {
    pub digest: u64,
    /// The mean time of a call.
    pub ns: f64,
    /// NaN, if the target cannot tell.
    pub bytes: f64,
}

pub fn benches() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("benches")
}

impl Contestant {
    /// Writes files to a new folder, and runs commands there. Spaces separate the words of a command.
    pub fn build(files: &[(&str, &str)], commands: &[&str], start: &str) -> Result<Contestant> {
        let contestant = Contestant { folder: tempfile::tempdir()?, start: start.into() };
        files.iter().try_for_each(|(name, text)| contestant.write(name.as_ref(), text))?;
        commands.iter().try_for_each(|line| contestant.prepare(line))?;
        Ok(contestant)
    }

    pub fn write(&self, name: &Path, text: &str) -> Result<()> {
        Ok(std::fs::write(self.folder.path().join(name), text)?)
    }

    /// Gives its folder a link to another.
    pub fn link(&self, other: &Path) -> Result<()> {
        Ok(std::os::unix::fs::symlink(other, self.folder.path().join(other.file_name().unwrap_or_default()))?)
    }

    /// Runs a command in its folder.
    pub fn prepare(&self, line: &str) -> Result<()> {
        output(&mut self.command(line)).map(drop)
    }

    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = Command::new(words.next().unwrap_or_default());
        command.args(words).current_dir(&self.folder);
        command
    }

    pub fn from_spec(driver: &Path, spec: &str, flags: &[&str]) -> Result<Contestant> {
        let header = passmill::compile(&Source::new("spec.ds", spec), "cxx")?;
        Contestant::from_header(driver, &header.text, flags)
    }

    pub fn from_header(driver: &Path, header: &str, flags: &[&str]) -> Result<Contestant> {
        let folder = tempfile::tempdir()?;
        let header_path = folder.path().join("subject.h");
        std::fs::write(&header_path, header)?;
        let mut compiler = Command::new("g++");
        compiler.args(["-std=c++17", "-O2", "-DNDEBUG"]).args(flags).arg(format!("-DHEADER={header_path:?}"));
        output(compiler.arg(driver).args(ABSEIL).arg("-o").arg(folder.path().join("driver")))?;
        Ok(Contestant { folder, start: "./driver".into() })
    }

    pub fn run(&self, elements: u32, rounds: u32) -> Result<Run> {
        let mut driver = self.command(&self.start);
        let line: serde_json::Value =
            serde_json::from_slice(&output(driver.args([elements, rounds].map(|n| n.to_string())))?)?;
        let run = || {
            Some(Run {
                digest: line["digest"].as_u64()?,
                ns: line["ns"].as_f64()?,
                bytes: line["bytes"].as_f64().unwrap_or(f64::NAN),
            })
        };
        Ok(run().ok_or_else(|| format!("a driver printed {line}"))?)
    }
}

/// The fastest run of each. They take turns, so that a busy spell slows them all.
pub fn best_runs<const N: usize>(
    contestants: &[Contestant; N],
    elements: u32,
    rounds: u32,
    repeats: u32,
) -> Result<[Run; N]> {
    let mut best = [Run { digest: 0, ns: f64::INFINITY, bytes: 0.0 }; N];
    let started = Instant::now();
    for _ in (0..repeats).take_while(|_| started.elapsed() < PATIENCE) {
        for (contestant, best) in contestants.iter().zip(&mut best) {
            let run = contestant.run(elements, rounds)?;
            if run.ns < best.ns {
                *best = run;
            }
        }
    }
    Ok(best)
}

fn output(command: &mut Command) -> Result<Vec<u8>> {
    let done =
        command.output().map_err(|error| format!("cannot run {:?}: {error}", command.get_program()))?;
    if !done.status.success() {
        return Err(format!("{command:?} failed:\n{}", String::from_utf8_lossy(&done.stderr)).into());
    }
    Ok(done.stdout)
}
