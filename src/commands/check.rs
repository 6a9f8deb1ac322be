//! `passmill check`

use std::path::PathBuf;
use std::time::Duration;

use passmill_passes::check::prove::{Answer, Obligation, obligations};

use crate::workbench::Workbench;
use crate::{Compiler, Error, Result, Source, files, solver};

#[derive(clap::Args)]
pub struct Check {
    /// The spec, or - for standard input
    spec: PathBuf,
    /// Also ask Z3, which misses nothing up to the size that it reports
    #[arg(long)]
    prove: bool,
    /// The most elements in each collection
    #[arg(long, value_name = "N", default_value_t = 4, requires = "prove", value_parser = clap::value_parser!(u8).range(1..))]
    size: u8,
    /// How long Z3 may take over one question, before a smaller size is tried
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "prove", value_parser = clap::value_parser!(u16).range(1..))]
    timeout: u16,
}

impl Check {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let spec = Source::read_spec(&self.spec)?;
        let program = compiler.check(&spec)?;
        if !self.prove {
            return Ok(());
        }
        let (mut rows, mut refusals, mut open) = (Vec::new(), Vec::new(), 0);
        for obligation in obligations(program) {
            let (answer, size) = self.settle(&obligation)?;
            open += usize::from(matches!(answer, Answer::Unconfirmed | Answer::Unknown));
            let verdict = match answer {
                Answer::Proved => format!("proved, for collections of size up to {size}"),
                Answer::Refuted(refusal) => {
                    refusals.push(refusal);
                    "refuted".to_owned()
                }
                Answer::Unconfirmed => "not proved: it depends on what an extern gives".to_owned(),
                Answer::Unknown => "not proved: Z3 gave up".to_owned(),
            };
            rows.push([
                obligation.method().map_or("(an invariant)".to_owned(), |name| name.to_string()),
                verdict,
            ]);
        }
        rows.push([
            "(the rest)".to_owned(),
            "proved, for any size: nothing there can break a rule".to_owned(),
        ]);
        files::print(&super::table(rows.into_iter()))?;
        match open {
            _ if !refusals.is_empty() => Err(compiler.refusal(&spec, refusals)),
            0 => Ok(()),
            _ => Err(Error::Failed(format!("{open} of the checks could be neither proved nor refuted"))),
        }
    }

    /// The answer at the largest size that has one.
    fn settle(&self, obligation: &Obligation) -> Result<(Answer, u8)> {
        for size in (1..=self.size).rev() {
            let Some(question) = obligation.question(size.into()) else { continue };
            let reply = solver::ask(&question.text, Duration::from_secs(self.timeout.into()))?;
            match question.answer(&reply) {
                Some(Answer::Unknown) => {}
                Some(answer) => return Ok((answer, size)),
                None => return Err(Error::Failed(format!("Z3 gave no answer:\n{reply}"))),
            }
        }
        Ok((Answer::Unknown, 0))
    }
}
