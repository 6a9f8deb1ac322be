//! `dump`

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::compiler::Workbench;
use crate::difference::{Format, PRETTY_HEADING, Stage};
use crate::lookup::{find_pass, position};
use crate::process::catching_panics;
use crate::{Error, Result, files};

/// What the program before the first pass is called.
const PARSED: &str = "parse";

#[derive(clap::Args)]
#[command(group(clap::ArgGroup::new("what").required(true).multiple(true).args(["after", "all", "diff"])))]
pub struct Dump {
    /// The source, or - for standard input
    file: PathBuf,
    /// Use the passes of this back end, not of the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Print the program after this pass, or after `parse`
    #[arg(long, value_name = "PASS", conflicts_with = "all")]
    after: Option<String>,
    /// Write a numbered file for each pass into this folder, or all of them to -
    #[arg(long, value_name = "DIR")]
    all: Option<PathBuf>,
    /// Show what each pass changed, and leave out those that changed nothing
    #[arg(long)]
    diff: bool,
    /// Print in the language's notation, as --diff does by default
    #[arg(long, conflicts_with = "plain")]
    pretty: bool,
    /// Print all of each node, as `opt` reads it; the default without --diff
    #[arg(long)]
    plain: bool,
    /// Show only the item of this name
    #[arg(long, value_name = "NAME")]
    item: Option<String>,
}

impl Dump {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let mut passes = compiler.passes(self.backend.as_deref())?;
        let first = passes.first().map(|pass| (PARSED, pass.source));
        match self.after.as_deref() {
            Some(PARSED) => passes.clear(),
            Some(name) => passes.truncate(find_pass(&passes, name)? + 1),
            None => {}
        }
        let (source, mut programs) = (compiler.read(&self.file)?, Vec::new());
        let outcome = catching_panics(|| compiler.gather_stages(&source, &passes, &mut programs));
        let names = first.into_iter().chain(passes.iter().map(|pass| (pass.name, pass.target)));
        let stages = names.zip(programs).map(|((name, language), program)| Stage { name, language, program });
        let stages = stages.collect_vec();
        // The stages before a failure are what its user needs most.
        if outcome.is_ok() {
            self.check_item(&stages)?;
        } else if stages.is_empty() || self.after.is_some() && stages.len() <= passes.len() {
            return outcome;
        }
        self.show(&stages).and(outcome)
    }

    fn show(&self, stages: &[Stage]) -> Result<()> {
        let shown = if self.after.is_some() { stages.len().saturating_sub(1) } else { 0 }..stages.len();
        let dumps = shown.filter_map(|at| Some((at, stages[at].name, self.text(&stages[..=at])?)));
        match self.all.as_deref().filter(|folder| !files::is_standard_stream(folder)) {
            Some(folder) => self.write(folder, dumps),
            None if self.diff || self.after.is_some() => files::print(&dumps.map(|dump| dump.2).join("")),
            None => files::print(&dumps.map(|(_, name, text)| format!("; after {name}\n{text}")).join("\n")),
        }
    }

    fn check_item(&self, stages: &[Stage]) -> Result<()> {
        let Some(item) = &self.item else { return Ok(()) };
        let names = stages.iter().flat_map(|stage| stage.language.item_names(stage.program));
        position("item", item, &names.map(|name| name.as_str()).unique().collect_vec()).map(drop)
    }

    /// What to show of the last of these stages, if anything.
    fn text(&self, stages: &[Stage]) -> Option<String> {
        match stages {
            [.., before, after] if self.diff => {
                before.difference(*after, self.format(), self.item.as_deref())
            }
            _ => stages.last().filter(|_| !self.diff).map(|it| it.text(self.format(), self.item.as_deref())),
        }
    }

    fn format(&self) -> Format {
        if self.pretty || self.diff && !self.plain { Format::Pretty } else { Format::Plain }
    }

    fn write(&self, folder: &Path, dumps: impl Iterator<Item = (usize, &'static str, String)>) -> Result<()> {
        let (extension, opening) = match self.format() {
            _ if self.diff => ("diff", "--- "),
            Format::Pretty => ("txt", PRETTY_HEADING),
            Format::Plain => ("ir", "passmill-ir "),
        };
        let outputs =
            dumps.map(|(at, name, text)| (folder.join(format!("{at:02}-{name}.{extension}")), text));
        let outputs = outputs.collect_vec();
        outputs
            .iter()
            .try_for_each(|(path, _)| files::refuse_foreign(path, |line| line.contains(opening)))?;
        std::fs::create_dir_all(folder).map_err(Error::file("create", folder))?;
        files::write_all(&self.file, &outputs)
    }
}
