//! `interpret`

use std::path::PathBuf;

use crate::trial::interpreter_of;
use crate::{Error, Fuel, Result, Workbench, files, find_pass};

#[derive(clap::Args)]
pub struct Interpret {
    /// The source, or - for standard input
    file: PathBuf,
    /// Run the program as this pass leaves it, not as it is written
    #[arg(long, value_name = "PASS")]
    after: Option<String>,
    /// Use the passes of this back end, not of the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// The most steps that it may take
    #[arg(long, value_name = "STEPS", default_value_t = super::shared::MUCH_FUEL)]
    fuel: u64,
}

impl Interpret {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let (interpreter, passes) = (interpreter_of(compiler)?, compiler.passes(self.backend.as_deref())?);
        let first =
            passes.first().ok_or_else(|| Error::Usage("there is no pass to tell the language".to_owned()))?;
        let count = self.after.map_or(Ok(0), |name| find_pass(&passes, &name).map(|at| at + 1))?;
        let language = passes[..count].last().map_or(first.source, |last| last.target);
        let source = compiler.read(&self.file)?;
        match interpreter(language, compiler.run(&source, &passes[..count])?, &mut Fuel(self.fuel)) {
            Ok(answer) => files::print(&format!("{}\n", answer.strip_suffix('\n').unwrap_or(&answer))),
            Err(stop) => {
                // A pass that refuses the program says why, and where, better than the interpreter.
                compiler.run(&source, &passes)?;
                Err(Error::Failed(format!("{} gives no answer: {stop}", source.name)))
            }
        }
    }
}
