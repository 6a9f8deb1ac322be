//! Writing results. A file is replaced whole or not at all, and left alone if it would not change.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether the path is `-`, a pipe or a device, which cannot be replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Writes to standard output.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    while_read(written).map_err(Error::file("write to", Path::new("standard output")))
}

/// A closed pipe is no failure: its reader, such as `head`, has all that it wants.
fn while_read(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) })
}

/// Writes one file that was made from no other.
pub(crate) fn write(path: PathBuf, text: String) -> Result<()> {
    write_all(Path::new(""), &[(path, text)])
}

/// Writes what was made from the file `input`. No file is replaced until all are ready.
pub(crate) fn write_all(input: &Path, outputs: &[(PathBuf, String)]) -> Result<()> {
    // A shell may have redirected a file to standard input.
    let input = if is_standard_stream(input) { Path::new("/dev/stdin") } else { input };
    let mut taken = Vec::from_iter(fs::canonicalize(input).map(|path| (path, "it is the input")));
    let (mut streams, mut ready) = (Vec::new(), Vec::new());
    for (path, text) in outputs {
        if is_stream(path) {
            streams.push((path, text));
            continue;
        }
        let target = resolve(path).map_err(Error::file("write", path))?;
        if let Some((_, reason)) = taken.iter().find(|(other, _)| *other == target) {
            return Err(Error::Usage(format!("will not write {}: {reason}", path.display())));
        }
        if !fs::read(&target).is_ok_and(|old| old == text.as_bytes()) {
            ready.push((stage(&target, text).map_err(Error::file("write", path))?, target.clone()));
        }
        taken.push((target, "two outputs have that name"));
    }
    for (path, text) in streams {
        if is_standard_stream(path) {
            print(text)?;
        } else {
            while_read(fs::write(path, text)).map_err(Error::file("write", path))?;
        }
    }
    ready.into_iter().try_for_each(|(file, target)| {
        file.persist(&target).map(drop).map_err(|failure| Error::file("write", &target)(failure.error))
    })
}

/// The file that a path stands for, through any links, though it may not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    match (fs::canonicalize(path), path.file_name()) {
        (Ok(found), _) if found.is_dir() => Err(io::ErrorKind::IsADirectory.into()),
        (Err(cause), Some(name)) if cause.kind() == io::ErrorKind::NotFound => match fs::read_link(path) {
            Ok(link) => resolve(&folder.join(link)),
            Err(_) if folder.is_dir() => Ok(fs::canonicalize(folder)?.join(name)),
            Err(_) => Err(io::Error::other(format!("there is no folder {}", folder.display()))),
        },
        (result, _) => result,
    }
}

/// The new contents, beside the target, with its permissions.
fn stage(target: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = target.parent().unwrap_or(target);
    let mut file =
        tempfile::Builder::new().prefix(".passmill").make_in(folder, |path| fs::File::create_new(path))?;
    file.as_file_mut().write_all(text.as_bytes())?;
    if let Ok(old) = fs::metadata(target) {
        file.as_file().set_permissions(old.permissions())?;
    }
    Ok(file)
}
