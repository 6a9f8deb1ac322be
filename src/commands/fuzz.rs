//! `passmill fuzz`

use std::path::PathBuf;

use crate::bisect::Case;
use passmill_framework::Store;
use passmill_interpreter::random;

use super::bisect::find_fault;
use super::run::build;
use crate::process::catching_panics;
use crate::{Compiler, Error, Result, Source, files};

#[derive(clap::Args)]
pub struct Fuzz {
    /// The first spec's seed. A seed always gives the same spec and trace
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many specs to try
    #[arg(long, default_value_t = 100)]
    specs: usize,
    /// The most calls in a trace
    #[arg(long, default_value_t = 60)]
    calls: u16,
    /// Examine the passes on the way to this target
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Let the target's toolchain answer, and examine the passes only if it is wrong
    #[arg(long, requires = "backend")]
    build: bool,
    /// Build as `run --thorough` does
    #[arg(long, requires = "build")]
    thorough: bool,
    /// Write each case to this folder, as SEED.ds and SEED.jsonl
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

impl Fuzz {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let (settings, mut failed) = (compiler.settings(), 0);
        for seed in (self.seed..=u64::MAX).take(self.specs) {
            let try_seed = || self.try_seed(seed, &mut Compiler::new(settings.clone()));
            if let Some(report) = Store::default().enter(try_seed)? {
                files::print(&format!("seed {seed}: {report}\n"))?;
                failed += 1;
            }
        }
        match failed {
            0 => files::print(&format!("All {} specs gave the right answers.\n", self.specs)),
            _ => Err(Error::Failed(format!("{failed} of {} specs went wrong", self.specs))),
        }
    }

    fn try_seed(&self, seed: u64, compiler: &mut Compiler) -> Result<Option<String>> {
        let mut bisector = compiler.bisector(self.backend.as_deref())?;
        let spec = Source::new(format!("{seed}.ds"), &random::spec(seed));
        let keep = |name: &str, text: &str| {
            self.output.as_ref().map_or(Ok(()), |folder| files::write(folder.join(name), text.to_owned()))
        };
        keep(&spec.name, &spec.text)?;
        let trace = match compiler.check(&spec) {
            Ok(typed) => random::trace(typed, seed, self.calls.into()),
            Err(refusal) => return Ok(Some(refusal.to_string())),
        };
        keep(&format!("{seed}.jsonl"), &trace.to_text())?;
        let mut from_target = None;
        if let Some(backend) = self.backend.as_deref().filter(|_| self.build) {
            from_target = match catching_panics(|| build(backend, self.thorough, compiler, &spec, &trace)) {
                Ok(replay) => trace.judge(replay).1.map(|error| format!("{seed}.jsonl:{error}")),
                Err(error @ (Error::MissingTool(_) | Error::Usage(_))) => return Err(error),
                Err(error) => Some(error.to_string()),
            };
            if from_target.is_none() {
                return Ok(None);
            }
        }
        Ok(find_fault(compiler, &mut bisector, Case { spec: spec.text, trace }).or(from_target))
    }
}
