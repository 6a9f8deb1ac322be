//! What several commands need.

use std::path::Path;

use crate::{Error, Result, Source, Workbench, files};

/// The steps that a program of the user's may take, unless they say otherwise.
pub const MUCH_FUEL: u64 = 100_000_000;

/// Compiles the source that was read from `input`.
pub(crate) fn write_output(
    compiler: &mut impl Workbench,
    input: &Path,
    source: &Source,
    backend: Option<&str>,
    output: &Path,
) -> Result<()> {
    let backend = backend.unwrap_or(compiler.backends()[0]);
    let text = compiler.output(source, backend)?;
    let text = text.ok_or_else(|| Error::Usage(format!("the back end `{backend}` has no output")))?;
    files::write_all(input, &[(output.to_owned(), text)])
}

/// Rows whose columns line up.
pub fn table<const COLUMNS: usize>(rows: impl Iterator<Item = [String; COLUMNS]>) -> String {
    let rows: Vec<_> = rows.collect();
    let widths: [usize; COLUMNS] =
        std::array::from_fn(|at| rows.iter().map(|row| row[at].len()).fold(0, usize::max));
    let line = |row: &[String; COLUMNS]| {
        let cells: String = row.iter().zip(widths).map(|(cell, width)| format!("{cell:width$}  ")).collect();
        format!("{}\n", cells.trim_end())
    };
    rows.iter().map(line).collect()
}
