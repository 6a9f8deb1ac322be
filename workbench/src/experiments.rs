//! Switches for those who work on passes.

use std::path::PathBuf;

use passmill_framework::{AnyPass, without_smart_constructors};

use crate::lookup::{find_pass, numbered};
use crate::{Error, Result};

/// What to change about a pipeline, and what to report of it.
#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Experiments", about = None, long_about = None)]
pub struct Experiments {
    /// Leave out these optional passes
    #[arg(long, global = true, value_name = "PASS", value_delimiter = ',')]
    pub skip: Vec<String>,
    /// Repeat a pass, or those from FIRST to LAST, until nothing changes
    #[arg(long, global = true, value_name = "FIRST[..LAST]")]
    pub fixpoint: Option<String>,
    /// Build each form just as a pass asks for it
    #[arg(long, global = true)]
    pub no_smart_constructors: bool,
    /// Check sorts, scopes and types after each pass
    #[arg(long, global = true)]
    pub verify_each: bool,
    /// Print each pass's time, node counts and cache hits to standard error
    #[arg(long, global = true)]
    pub time_passes: bool,
    /// Write each pass's time to a file that Perfetto opens
    #[arg(long = "trace", global = true, value_name = "FILE.json", value_parser = json_path)]
    pub perfetto: Option<PathBuf>,
}

/// `--trace calls.jsonl` is an easy slip, and must not cost the user that file.
fn json_path(written: &str) -> std::result::Result<PathBuf, &'static str> {
    match written.ends_with(".json") || written == "-" {
        true => Ok(written.into()),
        false => Err("this is a file to write, whose name ends in .json"),
    }
}

impl Experiments {
    /// Refuses names that would otherwise be silently ignored.
    pub(crate) fn check(&self, catalogue: impl FnOnce() -> Result<Vec<AnyPass>>) -> Result<()> {
        if self.skip.is_empty() && self.fixpoint.is_none() {
            return Ok(());
        }
        let passes = catalogue()?;
        for name in &self.skip {
            if !passes[find_pass(&passes, name)?].optional {
                return Err(Error::Usage(format!("`{name}` is not optional; `passes` marks those that are")));
            }
        }
        self.repeated().into_iter().flatten().try_for_each(|name| find_pass(&passes, name).map(drop))
    }

    /// Runs passes with smart constructors, or without.
    pub fn building<R>(&self, run: impl FnOnce() -> R) -> R {
        if self.no_smart_constructors { without_smart_constructors(run) } else { run() }
    }

    fn repeated(&self) -> Option<[&str; 2]> {
        self.fixpoint.as_deref().map(|range| range.split_once("..").unwrap_or((range, range)).into())
    }

    pub(crate) fn arrange(&self, passes: Vec<AnyPass>) -> Result<Vec<AnyPass>> {
        let mut passes = numbered(passes);
        let is_called =
            |pass: &AnyPass, name: &str| name == pass.name || pass.name.split('.').next() == Some(name);
        passes.retain(|pass| !self.skip.iter().any(|name| is_called(pass, name)));
        let Some([first, last]) = self.repeated() else { return Ok(passes) };
        let Ok(start) = find_pass(&passes, first) else { return Ok(passes) };
        let end = find_pass(&passes[start..], last).map(|length| start + length);
        let repeated = end.ok().and_then(|end| Some((end, AnyPass::fixed_point(&passes[start..=end])?)));
        let Some((end, repeated)) = repeated else {
            let rule = "the last must come no earlier, and write the language that the first reads";
            return Err(Error::Usage(format!("cannot repeat from `{first}` to `{last}`: {rule}")));
        };
        passes.splice(start..=end, [repeated]);
        Ok(passes)
    }
}
