//! Tests of passes, each a file: a line `; passes: a,b`, an input, a line `; expect`, and the output.
//! A line `; backend: NAME` chooses the capabilities, and an output that starts with `error` is a refusal.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::commands::opt;
use crate::{Error, Result, Source, Workbench, files};

const DIVIDER: &str = "; expect\n";

/// Runs each `.ir` file of a folder as a test. With `UPDATE_EXPECT` set, it writes their outputs.
///
/// # Panics
///
/// If there are none, or any fails.
#[track_caller]
pub fn test_files(compiler: &mut impl Workbench, folder: impl AsRef<Path>) {
    let folder = folder.as_ref();
    let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let paths = entries.filter(|path| path.extension() == Some("ir".as_ref())).sorted().collect_vec();
    assert!(!paths.is_empty(), "there is no .ir file in {}", folder.display());
    let failures = paths.into_iter().filter_map(|path| test_file(compiler, path).err()).join("\n");
    assert!(failures.is_empty(), "{}", anstream::adapter::strip_str(&failures));
}

fn test_file(compiler: &mut impl Workbench, path: PathBuf) -> Result<()> {
    let Source { name, text } = Source::read(&path)?;
    let text = text.replace("\r\n", "\n");
    let (input, expected) = text.split_once(DIVIDER).unwrap_or((&text, ""));
    let setting = |key: &str| input.lines().find_map(|line| Some(line.strip_prefix(key)?.trim()));
    let passes =
        setting("; passes:").ok_or_else(|| Error::Failed(format!("{name} has no line `; passes: a,b`")))?;
    let passes = passes.split(',').map(|pass| pass.trim().to_owned()).collect_vec();
    let output = match opt::apply(compiler, &Source::new(&name, input), &passes, setting("; backend:")) {
        Err(error) if expected.starts_with("error") => {
            format!("error: {}\n", error.to_string().trim_start_matches(&format!("{name}: ")))
        }
        outcome => outcome?,
    };
    if output == expected {
        Ok(())
    } else if std::env::var_os("UPDATE_EXPECT").is_some() {
        files::write(path, format!("{}\n{DIVIDER}{output}", input.trim_end()))
    } else {
        let diff = similar::TextDiff::from_lines(expected, &output).unified_diff().to_string();
        Err(Error::Failed(format!("{name} gives another output; UPDATE_EXPECT=1 accepts it\n{diff}")))
    }
}
