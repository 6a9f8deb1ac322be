//! `passmill watch`

use std::path::PathBuf;

use itertools::Itertools;

use super::compile::{Outputs, write_targets};
use crate::{Compiler, Result, workbench};

#[derive(clap::Args)]
pub struct Watch {
    /// The spec
    spec: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
}

impl Watch {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let targets = self.outputs.targets(compiler)?;
        let outputs = targets.iter().map(|(_, path)| *path).collect_vec();
        workbench::watch(compiler, &self.spec, &outputs, |compiler, spec| {
            write_targets(compiler, &self.spec, spec, &targets)
        })
    }
}
