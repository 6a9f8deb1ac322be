//! `languages`

use itertools::Itertools;

use crate::compiler::{Workbench, languages_of};
use crate::lookup::position;
use crate::{Result, files};

#[derive(clap::Args)]
pub struct Languages {
    /// Print the forms of this language
    name: Option<String>,
    /// Print only what it adds to, and removes from, the language before it
    #[arg(long)]
    delta: bool,
}

impl Languages {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let mut languages = languages_of(&compiler.catalogue(None)?);
        if let Some(name) = &self.name {
            let known = languages.iter().map(|language| language.name).collect_vec();
            let name = known.iter().copied().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name);
            languages = vec![languages[position("language", name, &known)?]];
        }
        let texts = languages.iter().map(|language| match (self.delta, &self.name) {
            (true, _) => language.delta(),
            (false, Some(_)) => language.declaration(),
            (false, None) => format!("{}\n", language.name),
        });
        files::print(&texts.collect::<String>())
    }
}
