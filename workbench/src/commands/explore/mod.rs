//! `explore`: a whole compile as one page. The page has no script. Its controls are radio
//! buttons, which the style sheet reads, so it works by keyboard and a source's text cannot run.

mod changes;
mod definitions;
mod lineage;
mod missing;
mod omissions;
mod owners;
mod page;
mod stages;

use std::path::PathBuf;

use itertools::Itertools;
use passmill_framework::{AnyPass, Language, Raw};

use self::definitions::families_of_lines;
use self::lineage::Lineage;
use self::omissions::Omissions;
use self::page::{Content, Page, View};
use crate::compiler::Workbench;
use crate::{Result, Source, files};

#[derive(clap::Args)]
pub struct Explore {
    /// The source, or - for standard input
    file: PathBuf,
    /// The page to write, or - for standard output
    #[arg(short, long, value_name = "PAGE.html")]
    output: PathBuf,
    /// Show the passes of this back end, not of the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
}

/// All that a compiler makes of a source.
struct Compilation {
    passes: Vec<AnyPass>,
    /// Before the first pass, and after each.
    programs: Vec<Raw>,
    outputs: Vec<Output>,
}

struct Output {
    group: &'static str,
    name: &'static str,
    about: &'static str,
    text: String,
}

impl Compilation {
    fn of(compiler: &mut impl Workbench, source: &Source, backend: Option<&str>) -> Result<Compilation> {
        let passes = compiler.passes(backend)?;
        let programs = compiler.stages(source, &passes)?;
        let about = "What is stored, and what each method costs.";
        let plan =
            compiler.explain(source)?.map(|text| Output { group: "Plan", name: "indexes", about, text });
        let mut outputs = Vec::from_iter(plan);
        for name in compiler.backends() {
            // One target's refusal, say of an extern that has no text for it, should not hide the others.
            let code = compiler.output(source, name).unwrap_or_else(|error| Some(error.to_string()));
            outputs.extend(code.map(|text| Output {
                group: "Output",
                name,
                about: "The generated code.",
                text,
            }));
        }
        Ok(Compilation { passes, programs, outputs })
    }

    fn stages(&self) -> impl Iterator<Item = (&'static Language, Raw)> {
        let first = self.passes.first().map(|first| first.source);
        first.into_iter().chain(self.passes.iter().map(|pass| pass.target)).zip(self.programs.iter().copied())
    }
}

impl Explore {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let (source, backend) = (&compiler.read(&self.file)?, self.backend.as_deref());
        let whole = &Compilation::of(compiler, source, backend)?;
        let stages = &stages::printed(whole.stages());
        let declared = stages.iter().take(1).flat_map(|stage| &stage.items).map(|item| item.name.clone());
        let starts = compiler.item_starts(source, &declared.collect_vec());
        let (owners, lineage) = (&owners::owners(&source.text, &starts), &Lineage::new(stages));
        let output_families =
            &whole.outputs.iter().map(|output| families_of_lines(&output.text, lineage)).collect_vec();
        let omissions = Omissions { source, backend, owners, whole, stages, lineage, output_families };
        let marks = omissions.marks(compiler, &starts);

        let mut views = Vec::new();
        for (&Output { group, name, about, ref text }, families) in whole.outputs.iter().zip(output_families)
        {
            views.push(View { group, name, about, content: Content::Text(text, families) });
        }
        for (pass, after) in whole.passes.iter().zip(stages.iter().skip(1)) {
            let content = Content::Changes(changes::leading_to(after, lineage));
            views.push(View { group: pass.target.name, name: pass.name, about: pass.description, content });
        }
        let page = Page { source, owners, lineage, marks, views };
        files::write_all(&self.file, &[(self.output, page.render())])
    }
}
