//! `explore`: a whole compile as one page, on which each line of code knows its source. The page's own files are
//! in `workbench/page`.

mod changes;
mod page;

use std::panic::resume_unwind;
use std::path::PathBuf;
use std::thread;

use passmill_framework::{AnyPass, Raw, Session, with_threads};

use self::page::Page;
use crate::process::on_deep_stack;
use crate::{Experiments, Lines, Result, Source, Workbench, files, traced};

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

/// A text whose lines have marks.
struct Output {
    group: &'static str,
    name: &'static str,
    about: &'static str,
    text: String,
}

impl Explore {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let (source, passes) = (compiler.read(&self.file)?, compiler.passes(self.backend.as_deref())?);
        let page = traced(compiler, |compiler| page_of(compiler, &source, &passes))?;
        files::write_all(&self.file, &[(self.output, page)])
    }
}

fn page_of(compiler: &mut impl Workbench, source: &Source, passes: &[AnyPass]) -> Result<String> {
    let (programs, experiments) =
        (&compiler.stages(source, passes)?, &compiler.runner().experiments().clone());
    // A trace has one thread. What needs no origins is done on another meanwhile.
    let untraced = || Ok((measure(passes, programs[0], experiments), changes::of(passes, programs)));
    let (outputs, untraced) = thread::scope(|scope| {
        let helper = scope.spawn(|| on_deep_stack(untraced));
        (outputs(compiler, source), helper.join().unwrap_or_else(|panic| resume_unwind(panic)))
    });
    let (outputs, (figures, changes)) = (outputs?, untraced?);
    let mut page = Page::new(source, Lines::new(compiler, source));
    passes.first().into_iter().for_each(|first| page.declare(first.source, programs[0]));
    for Output { group, name, about, text } in &outputs {
        page.add_output([group, name, about], text);
    }
    page.add_passes(passes, &figures, &changes);
    Ok(page.html())
}

fn outputs(compiler: &mut impl Workbench, source: &Source) -> Result<Vec<Output>> {
    let about = "What is stored, and what each method costs.";
    let plan = compiler.explain(source)?.map(|text| Output { group: "Plan", name: "indexes", about, text });
    let targets = compiler.backends().into_iter().filter_map(|name| {
        // One target's refusal, say of an extern that has no text for it, should not hide the others.
        let (about, text) = match compiler.output(source, name) {
            Ok(code) => ("The generated code.", code?),
            Err(error) => ("This target refuses the source.", error.to_string()),
        };
        Some(Output { group: "Output", name, about, text })
    });
    Ok(plan.into_iter().chain(targets).collect())
}

/// Each pass's milliseconds and nodes in an ordinary run, since a trace is slower.
fn measure(passes: &[AnyPass], program: Raw, experiments: &Experiments) -> Vec<(f64, usize)> {
    let mut session = Session::default();
    session.expect_no_edits();
    _ = experiments.building(|| with_threads(1, || session.run_passes(passes, program, |_, _| Ok(()))));
    session.statistics().iter().map(|pass| (pass.time.as_secs_f64() * 1e3, pass.nodes())).collect()
}
