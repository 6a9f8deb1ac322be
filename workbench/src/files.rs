//! Writing results. A file is replaced whole or not at all, and left alone if it would not change.

use std::fs;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::{Error, Result};

/// Whether the path is `-`.
pub fn is_standard_stream(path: &Path) -> bool {
    path.as_os_str() == "-"
}

/// Whether the path is `-`, a pipe or a device, which cannot be replaced.
pub fn is_stream(path: &Path) -> bool {
    is_standard_stream(path) || fs::metadata(path).is_ok_and(|found| !found.is_file() && !found.is_dir())
}

/// Writes to standard output.
pub fn print(text: &str) -> Result<()> {
    let mut out = io::stdout().lock();
    let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    while_read(written).map_err(Error::file("write to", Path::new("standard output")))
}

/// A closed pipe is no failure: its reader, such as `head`, has all that it wants.
fn while_read(written: io::Result<()>) -> io::Result<()> {
    written.or_else(|cause| if cause.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cause) })
}

/// Writes one file that was made from no other.
pub fn write(path: PathBuf, text: String) -> Result<()> {
    write_all(Path::new(""), &[(path, text)])
}

/// Writes what was made from the file `input`. No file is replaced until all are ready.
pub fn write_all(input: &Path, outputs: &[(PathBuf, String)]) -> Result<()> {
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
        if !start_of(&target, text.len() + 1).is_ok_and(|old| old == text.as_bytes()) {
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

/// For an output that the user did not name: refuses it, if a file is there whose first line is not the compiler's.
pub fn refuse_foreign(path: &Path, is_ours: impl Fn(&str) -> bool) -> Result<()> {
    const LONGEST_LINE: usize = 1024;
    let is_free = !is_stream(path)
        && match start_of(path, LONGEST_LINE) {
            Ok(start) => String::from_utf8_lossy(&start).lines().next().is_none_or(is_ours),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => true,
            Err(cause) => return Err(Error::file("write", path)(cause)),
        };
    let advice =
        "the compiler did not write the file that is there. Move it, or give the output another name";
    if is_free { Ok(()) } else { Err(Error::file("write", path)(io::Error::other(advice))) }
}

/// The folder that holds a file.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."))
}

fn start_of(path: &Path, most_bytes: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    fs::File::open(path)?.take(most_bytes as u64).read_to_end(&mut bytes).map(|_| bytes)
}

/// The file that a path stands for, through any links, though it may not exist yet.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let folder = folder_of(path);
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
