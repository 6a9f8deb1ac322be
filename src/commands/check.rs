//! `passmill check`

use std::path::PathBuf;
use std::time::Duration;

use passmill_checker::prove::{Answer, Nonsense, Obligation, default_breaks_invariant, obligations};
use passmill_ir::typed;

use crate::inputs::read_spec;
use crate::process::note;
use crate::workbench::Workbench;
use crate::{Compiler, Error, Result, files, solver};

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
        let spec = read_spec(&self.spec)?;
        let program = compiler.check(&spec)?;
        if passmill_framework::exists!(program, typed { CostLimit(..) => true }) {
            compiler.optimize(&spec)?;
        }
        if !self.prove {
            return Ok(());
        }
        let (mut rows, mut refusals, mut open) = (Vec::new(), Vec::new(), 0);
        for obligation in obligations(program) {
            let (answer, size) = self.settle(&obligation)?;
            open += usize::from(!matches!(answer, Answer::Proved | Answer::Refuted(_)));
            let verdict = match answer {
                Answer::Proved => {
                    let loops = obligation.bounds_loops().then(|| format!(" and a `while` of up to {} rounds", u32::from(size) + 1));
                    let nulls = if obligation.excludes_null() { ", if the client passes no null handle" } else { "" };
                    format!("proved, for collections of size up to {size}{}{nulls}", loops.unwrap_or_default())
                }
                Answer::DependsOnExtern | Answer::DependsOnChoice if let Some(part) = obligation.opaque_part() => {
                    format!("not proved: it depends on what {part} gives")
                }
                Answer::Refuted(refusal) => {
                    refusals.push(refusal);
                    "refuted".to_owned()
                }
                Answer::DependsOnExtern => "not proved: it depends on what an extern gives".to_owned(),
                Answer::DependsOnChoice => {
                    "not proved: it depends on a tie, on the order of a Bag or Set, or on how Floats are summed".to_owned()
                }
                Answer::Vacuous if obligation.bounds_loops() => format!(
                    "not proved: with collections of size up to {size}, no call that is allowed ends its `while` in {} rounds",
                    u32::from(size) + 1
                ),
                Answer::Vacuous => format!(
                    "not proved: with collections of size up to {size}, nothing meets the invariants and assumptions"
                ),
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
        if default_breaks_invariant(program) {
            note(
                "the default state breaks an invariant, so this holds only for a structure that is given its state",
            );
        }
        match open {
            _ if !refusals.is_empty() => Err(compiler.refusal(&spec, refusals)),
            0 => Ok(()),
            _ => Err(Error::Failed(format!("{open} of the checks could be neither proved nor refuted"))),
        }
    }

    /// The answer at the largest size that has one.
    fn settle(&self, obligation: &Obligation) -> Result<(Answer, u8)> {
        let z3 =
            |script: &str| solver::ask(script, Duration::from_secs(self.timeout.into())).map_err(Unanswered);
        for size in (1..=self.size).rev() {
            match obligation.answer(size.into(), &z3).map_err(|Unanswered(error)| error)? {
                Answer::Unknown => {}
                answer => return Ok((answer, size)),
            }
        }
        Ok((Answer::Unknown, 0))
    }
}

/// Why there is no answer: Z3 did not run, or made no sense.
struct Unanswered(Error);

impl From<Nonsense> for Unanswered {
    fn from(Nonsense(reply): Nonsense) -> Unanswered {
        Unanswered(Error::Failed(format!("Z3 gave no answer:\n{reply}")))
    }
}
