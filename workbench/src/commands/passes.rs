//! `passes`

use crate::compiler::Workbench;
use crate::{Result, files};

#[derive(clap::Args)]
pub struct Passes {
    /// List those that lead to this back end, not to the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
}

impl Passes {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let passes = compiler.passes(self.backend.as_deref())?;
        files::print(&super::table(passes.iter().map(|pass| {
            let languages = match (pass.source.name, pass.target.name) {
                (source, target) if source != target => format!("{source} -> {target}"),
                (same, _) if pass.optional => format!("{same}, optional"),
                (same, _) => same.to_owned(),
            };
            [pass.name.to_owned(), languages, pass.description.to_owned()]
        })))
    }
}
