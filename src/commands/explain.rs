//! `passmill explain`

use std::path::PathBuf;

use passmill_workbench::Workbench;

use crate::inputs::read_spec;
use crate::{Compiler, Result, files};

#[derive(clap::Args)]
pub struct Explain {
    /// The spec, or - for standard input
    spec: PathBuf,
}

impl Explain {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        files::print(&compiler.explain(&read_spec(&self.spec)?)?.unwrap_or_default())
    }
}
