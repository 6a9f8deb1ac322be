//! `passmill SPEC --backend NAME --output PATH`

use std::path::{Path, PathBuf};

use super::cozy::CozyFlags;
use crate::workbench::Workbench;
use crate::{Compiler, Emitted, Error, Result, Source, files};

#[derive(clap::Args)]
pub struct Compile {
    /// The spec, or - for standard input
    #[arg(default_value = "-", hide_default_value = true)]
    spec: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
    #[command(flatten)]
    cozy: CozyFlags,
}

#[derive(clap::Args)]
pub struct Outputs {
    /// A target, as `passmill backends` lists them. Each goes with one --output
    #[arg(short, long, value_name = "NAME")]
    backend: Vec<String>,
    /// Where to write it, or - for standard output
    #[arg(short, long, value_name = "PATH")]
    output: Vec<PathBuf>,
    /// Short for --backend cxx --output PATH
    #[arg(long = "c++", value_name = "PATH")]
    cxx: Option<PathBuf>,
    /// Short for --backend java --output PATH
    #[arg(long, value_name = "PATH")]
    java: Option<PathBuf>,
    /// Short for --backend ruby --output PATH
    #[arg(long, value_name = "PATH")]
    ruby: Option<PathBuf>,
    /// Short for --backend ll --output PATH
    #[arg(long, value_name = "PATH")]
    output_ll: Option<PathBuf>,
}

/// A back end's name, and where its output goes.
pub type Target<'a> = (&'a str, &'a Path);

impl Compile {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let targets = self.outputs.targets(compiler)?;
        self.cozy.explain();
        compiler.runner().expect_no_edits();
        write_targets(compiler, &self.spec, &Source::read(&self.spec)?, &targets)
    }
}

impl Outputs {
    pub fn targets(&self, compiler: &Compiler) -> Result<Vec<Target<'_>>> {
        if self.backend.len() != self.output.len() {
            return Err(Error::Usage("give one --output PATH for each --backend NAME".to_owned()));
        }
        let pairs = self.backend.iter().map(String::as_str).zip(self.output.iter().map(PathBuf::as_path));
        let short = [("cxx", &self.cxx), ("java", &self.java), ("ruby", &self.ruby), ("ll", &self.output_ll)];
        let short = short.into_iter().filter_map(|(backend, path)| Some((backend, path.as_deref()?)));
        let targets: Vec<Target> = pairs.chain(short).collect();
        if targets.is_empty() {
            let advice = "give --backend NAME --output PATH, or a command; `passmill --help` lists them";
            return Err(Error::Usage(format!("nothing to write: {advice}")));
        }
        targets.iter().try_for_each(|(backend, _)| compiler.backend(backend).map(drop))?;
        Ok(targets)
    }
}

/// Writes every target, or none if one fails.
pub fn write_targets(compiler: &mut Compiler, path: &Path, spec: &Source, targets: &[Target]) -> Result<()> {
    let mut outputs = Vec::new();
    for (backend, output) in targets {
        outputs.extend(files_of(compiler.compile(spec, backend)?, output));
    }
    files::write_all(path, &outputs)
}

/// The main file and, unless that goes to a stream, its companions beside it.
pub fn files_of(emitted: Emitted, path: &Path) -> Vec<(PathBuf, String)> {
    let companions = emitted.companions.into_iter().filter(|_| !files::is_stream(path));
    let companions = companions.map(|(extension, text)| (path.with_extension(extension), text));
    companions.chain([(path.to_owned(), emitted.text)]).collect()
}
