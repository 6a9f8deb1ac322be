//! `watch`

use std::path::PathBuf;

use super::write_output;
use crate::{Result, Workbench};

#[derive(clap::Args)]
pub struct Watch {
    /// The source
    file: PathBuf,
    /// Where to write the result
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Compile for this back end, not for the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
}

impl Watch {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        crate::watch(compiler, &self.file, &[&self.output], |compiler, source| {
            write_output(compiler, &self.file, source, self.backend.as_deref(), &self.output)
        })
    }
}
