//! `bisect`

use std::path::PathBuf;

use passmill_framework::text::{is_dump, parse_any};

use crate::process::quietly;
use crate::trial::Trial;
use crate::{Error, Result, Symptom, Workbench, files};

#[derive(clap::Args)]
pub struct Bisect {
    /// The source, or a dump of it, or - for standard input
    file: PathBuf,
    /// Examine the passes on the way to this back end, not to the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// The most steps that the program may take, as it is written
    #[arg(long, value_name = "STEPS", default_value_t = super::shared::MUCH_FUEL)]
    fuel: u64,
}

impl Bisect {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let mut trial = Trial::new(compiler, self.backend.as_deref())?;
        let source = compiler.read(&self.file)?;
        let program = match is_dump(&source.text) {
            true => {
                parse_any(&[trial.language], &source.text)
                    .map_err(|error| source.error(error.span, &error.message))?
                    .1
            }
            false => compiler.parse(&source)?,
        };
        let experiments = compiler.runner().experiments().clone();
        let search = || {
            let right = trial.behaviour(program, self.fuel)?;
            Ok(trial.blame(program, &right).map(|blame| match blame.symptom {
                Symptom::Refusal => (program, blame),
                _ => trial.shrink(program, &right, blame),
            }))
        };
        let unusable = match quietly(|| experiments.building(search)) {
            Ok(None) => return files::print("No pass changes an answer.\n"),
            Ok(Some((_, blame))) if blame.symptom == Symptom::Refusal => blame.to_string(),
            Ok(Some((shrunk, blame))) => {
                let change = quietly(|| experiments.building(|| trial.suspects.change(shrunk, &blame)));
                files::print(&format!("{blame}\n\n{}{change}", trial.text(compiler, shrunk).0))?;
                return Err(Error::Failed("a pass is at fault".to_owned()));
            }
            Err::<_, crate::Stop>(stop) => format!("{} gives no answer: {stop}", source.name),
        };
        // The program is at fault, and a pass that refuses it can say where.
        if !is_dump(&source.text) {
            compiler.run(&source, trial.suspects.passes())?;
        }
        Err(Error::Failed(unusable))
    }
}
