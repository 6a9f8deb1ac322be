//! `fuzz`

use std::path::PathBuf;

use indexmap::IndexMap;
use passmill_framework::Raw;

use crate::process::{caught, note, quietly};
use crate::random::{Behaviour, grow};
use crate::trial::{LITTLE_FUEL, Trial};
use crate::{Blame, Error, Result, Symptom, Workbench, files, find_pass, with_own_store};

const FIRST_FUEL: u64 = 100;

#[derive(clap::Args)]
pub struct Fuzz {
    /// The first program's seed. A seed always gives the same program
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// How many programs to try
    #[arg(long, default_value_t = 100)]
    programs: usize,
    /// About how many nodes each has
    #[arg(long, value_name = "NODES", default_value_t = 60)]
    size: u16,
    /// Examine the passes on the way to this back end, not to the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Write each program to this folder, named by its seed
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
}

/// What the programs so far have shown.
#[derive(Default)]
struct Findings {
    failures: usize,
    /// Those that have been shrunk and shown. Their like are only counted.
    shown: Vec<Blame>,
    /// The first thing that each pass refused.
    refusals: IndexMap<&'static str, String>,
}

impl Fuzz {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let (experiments, mut findings) = (compiler.runner().experiments().clone(), Findings::default());
        // Mistaken arguments show even with no programs, and a pipeline that is built once outlasts the first.
        Trial::new(compiler, self.backend.as_deref())?;
        for seed in (self.seed..=u64::MAX).take(self.programs) {
            with_own_store(compiler, |compiler| {
                quietly(|| experiments.building(|| self.try_seed(seed, compiler, &mut findings)))
            })?;
        }
        for (pass, why) in findings.refusals {
            note(&format!("programs that `{pass}` refuses were left out, as for: {why}"));
        }
        match findings.failures {
            0 => files::print(&format!("All {} programs gave the right answers.\n", self.programs)),
            failures => Err(Error::Failed(format!("{failures} of {} programs went wrong", self.programs))),
        }
    }

    fn try_seed(&self, seed: u64, compiler: &mut impl Workbench, findings: &mut Findings) -> Result<()> {
        let mut trial = Trial::new(compiler, self.backend.as_deref())?;
        let last_check = compiler.hints().last_check;
        let mut checks =
            last_check.map_or(Ok(0), |name| find_pass(trial.suspects.passes(), name).map(|at| at + 1))?;
        let (program, right, blame) = loop {
            let (program, right) = self.program(&mut trial, seed, checks)?;
            match trial.blame(program, &right) {
                // With no word on which passes are checks, each that refuses is taken for one.
                Some(Blame { symptom: Symptom::Refusal, name, position, detail })
                    if last_check.is_none() && position >= checks =>
                {
                    findings.refusals.entry(name).or_insert(detail);
                    checks = position + 1;
                }
                blame => break (program, right, blame),
            }
        };
        if let Some(folder) = &self.output {
            let (text, extension) = trial.text(compiler, program);
            files::write(folder.join(format!("{seed}.{extension}")), text)?;
        }
        let Some(blame) = blame else { return Ok(()) };
        findings.failures += 1;
        if !findings.shown.iter().any(|shown| shown.is_like(&blame)) {
            let (shrunk, blame) = trial.shrink(program, &right, blame);
            files::print(&format!("seed {seed}: {blame}\n\n{}\n", trial.text(compiler, shrunk).0))?;
            findings.shown.push(blame);
        }
        Ok(())
    }

    /// A program that has an answer, and that the first so many passes do not refuse.
    fn program(&self, trial: &mut Trial, seed: u64, checks: usize) -> Result<(Raw, Behaviour)> {
        let mut why = "the declaration allows none".to_owned();
        let Trial { language, grammar, suspects, interpreter } = trial;
        // Many edits make a loop endless, so a program gets little more fuel than those before it needed.
        let mut fuel = FIRST_FUEL;
        let accept = |program| {
            let right = crate::trial::behaviour(*interpreter, language, program, fuel)
                .map_err(|stop| why = stop.to_string())
                .ok()?;
            fuel = (FIRST_FUEL + right.steps * 2).clamp(fuel, LITTLE_FUEL);
            // A panic is a fault to be found, and no reason to leave the program out.
            match caught(|| {
                suspects.passes()[..checks].iter().try_fold(program, |it, pass| pass.apply_once(it))
            }) {
                Ok(Err(errors)) => {
                    why = errors.into_iter().next().map(|error| error.message).unwrap_or_default();
                    None
                }
                _ => Some(right),
            }
        };
        let program = grow(grammar, seed, self.size.into(), accept);
        let found = program.and_then(|program| Some((program, trial.behaviour(program, LITTLE_FUEL).ok()?)));
        found.ok_or_else(|| {
            Error::Failed(format!("no random program is accepted; the last was not, because {why}"))
        })
    }
}
