//! `opt`

use std::path::PathBuf;

use passmill_framework::text::{parse_any, print_any};
use passmill_framework::{AnyPass, Language};

use crate::compiler::{Workbench, languages_of};
use crate::lookup::find_pass;
use crate::{Checks, Error, Result, Source, files};

#[derive(clap::Args)]
pub struct Opt {
    /// A program as `dump` prints it, or - for standard input
    #[arg(value_name = "FILE.ir")]
    file: PathBuf,
    /// The passes to run, in order. With none, the program is checked and printed
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    passes: Vec<String>,
    /// Give the passes the capabilities of this back end, not of the first
    #[arg(short, long, value_name = "NAME")]
    backend: Option<String>,
    /// Where to write the result
    #[arg(short, long, value_name = "PATH", default_value = "-")]
    output: PathBuf,
}

impl Opt {
    pub(crate) fn run(self, compiler: &mut impl Workbench) -> Result<()> {
        let text = apply(compiler, &Source::read(&self.file)?, &self.passes, self.backend.as_deref())?;
        files::write_all(&self.file, &[(self.output, text)])
    }
}

/// A dump after the named passes.
pub(crate) fn apply(
    compiler: &mut impl Workbench,
    dump: &Source,
    passes: &[String],
    backend: Option<&str>,
) -> Result<String> {
    let known = compiler.catalogue(backend)?;
    let (language, program) = parse_any(&languages_of(&known), &dump.text)
        .map_err(|error| dump.error(error.span, &error.message))?;
    let passes = sequence(language, passes, &known)?;
    let runner = compiler.runner();
    let in_file = |message: String| Error::Failed(format!("{}: {message}", dump.name));
    let is_source = known.first().is_some_and(|first| first.source == language);
    let check = if is_source { Checks::open } else { Checks::closed };
    check(runner.checks(), language, program).map_err(in_file)?;
    let passes = runner.arrange(passes)?;
    let (mut language, mut program) = (language, program);
    for run in passes.chunk_by(|pass, next| pass.target == next.source) {
        let AnyPass { name, source, .. } = run[0];
        let refusal =
            |why| format!("`{name}` needs an earlier pass: {why}. {}", bridge(language, source, &known));
        source.check_forms(program).map_err(|why| in_file(refusal(why)))?;
        program = runner.run(run, program, drop).map_err(|errors| {
            in_file(errors.into_iter().map(|error| error.message).collect::<Vec<_>>().join("\n"))
        })?;
        language = run[run.len() - 1].target;
    }
    Ok(print_any(language, program, None))
}

/// The named passes, each of which must read the language that is there when it runs, or a part of it.
fn sequence(mut language: &'static Language, names: &[String], known: &[AnyPass]) -> Result<Vec<AnyPass>> {
    let (mut passes, mut giver) = (Vec::new(), "the file is in".to_owned());
    for name in names {
        let pass = &known[find_pass(known, name)?];
        if pass.source != language && !pass.source.narrows(language) {
            let problem = format!("`{name}` reads {}, but {giver} {}", pass.source.name, language.name);
            return Err(Error::Usage(format!("{problem}. {}", bridge(language, pass.source, known))));
        }
        (language, giver) = (pass.target, format!("`{name}` writes"));
        passes.push(pass.clone());
    }
    Ok(passes)
}

/// Says which passes lead from one language to another.
fn bridge(from: &'static Language, to: &'static Language, known: &[AnyPass]) -> String {
    let (mut language, mut names) = (from, Vec::new());
    for pass in known.iter().filter(|pass| !pass.optional) {
        if language != to && pass.source == language {
            names.push(pass.name);
            language = pass.target;
        }
    }
    match language == to {
        true => format!("Run these first: {}", names.join(",")),
        false => format!("No pass leads back from {} to {}", from.name, to.name),
    }
}
