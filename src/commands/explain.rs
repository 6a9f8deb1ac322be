//! `passmill explain`

use std::path::PathBuf;

use passmill_workbench::{Lines, Workbench, traced};

use crate::inputs::read_spec;
use crate::{Compiler, Result, files};

#[derive(clap::Args)]
pub struct Explain {
    /// The spec, or - for standard input
    spec: PathBuf,
}

impl Explain {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let spec = &read_spec(&self.spec)?;
        traced(compiler, |compiler| {
            let marked = compiler.explain(spec)?.unwrap_or_default();
            files::print(&Lines::new(compiler, spec).cite(&marked))
        })
    }
}
