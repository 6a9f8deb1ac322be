//! Compiles a file again each time that it is saved.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use notify::{EventKind, RecursiveMode, Watcher};
use passmill_framework::Raw;

use crate::compiler::with_own_store;
use crate::process::{catching_panics, tell};
use crate::{Error, Result, Source, Workbench, files};

/// An editor may save in several steps. This much quiet means that it has finished.
const QUIET: Duration = Duration::from_millis(5);
/// No event tells of a folder or link that was replaced on the way to a file, so this often the files are looked at.
const POLL: Duration = Duration::from_millis(200);
/// What a compiler remembers is freed after this many edits, or sooner if they were large.
const MOST_EDITS: usize = 200;
const MOST_GROWTH: usize = 8;

/// Calls `compile`, which writes the `outputs`, now and after each save of a file. Only an error ends it.
pub fn watch<W: Workbench>(
    compiler: &mut W,
    file: &Path,
    outputs: &[&Path],
    mut compile: impl FnMut(&mut W, &Source) -> Result<()>,
) -> Result<()> {
    if files::is_stream(file) {
        return Err(Error::Usage("only a file can be watched".to_owned()));
    }
    let mut saves = Saves::of(file, outputs)?;
    loop {
        with_own_store(compiler, |compiler| recompile(compiler, &mut saves, &mut compile))?;
    }
}

/// Compiles after each save, until it is time to free what the compiler remembers.
fn recompile<W: Workbench>(
    compiler: &mut W,
    saves: &mut Saves,
    mut compile: impl FnMut(&mut W, &Source) -> Result<()>,
) -> Result<()> {
    let mut first_size = None;
    for _ in 0..MOST_EDITS {
        let source = saves.next(|path| compiler.read(path));
        let started = Instant::now();
        let written = source.and_then(|source| catching_panics(|| compile(compiler, &source)));
        saves.destinations = saves.find_destinations();
        let mut has_grown = false;
        match written {
            Ok(()) => {
                let (time, redone) = (started.elapsed(), compiler.runner().session().recomputed().len());
                tell(&format!("compiled {} in {time:.1?}; jobs run: {redone}", saves.file.display()));
                has_grown = Raw::allocated() > MOST_GROWTH * *first_size.get_or_insert(Raw::allocated());
            }
            Err(error @ Error::Usage(_)) => return Err(error),
            Err(error) => drop(error.report()),
        }
        compiler.runner().report()?;
        if has_grown {
            break;
        }
    }
    Ok(())
}

/// The versions of a file, as it is saved.
struct Saves<'a> {
    file: &'a Path,
    outputs: &'a [&'a Path],
    working_folder: Option<PathBuf>,
    /// None, while the file has no folder that can be watched.
    watcher: Option<notify::RecommendedWatcher>,
    sender: Sender<()>,
    changes: Receiver<()>,
    /// What was read last: the text, or why there was none.
    seen: Option<std::result::Result<Source, String>>,
    /// The outputs, as the last compile left them.
    destinations: Vec<Destination>,
}

/// What tells that an output has gone, or that its path now leads elsewhere.
#[derive(PartialEq)]
struct Destination {
    file: Option<PathBuf>,
    folder_created: Option<Option<SystemTime>>,
}

impl<'a> Saves<'a> {
    fn of(file: &'a Path, outputs: &'a [&'a Path]) -> Result<Saves<'a>> {
        let (sender, changes) = channel();
        let (watcher, working_folder) = (Some(subscribe(file, sender.clone())?), env::current_dir().ok());
        Ok(Saves {
            file,
            outputs,
            working_folder,
            watcher,
            sender,
            changes,
            seen: None,
            destinations: Vec::new(),
        })
    }

    /// Waits until the file or a destination differs from the last time. Gives the file, or why it cannot be read.
    fn next(&mut self, read: impl Fn(&Path) -> Result<Source>) -> Result<Source> {
        while self.seen.is_some() {
            let was_told = self.changes.recv_timeout(POLL).is_ok();
            if was_told {
                self.wait_for_quiet();
            } else if let Some(folder) = &self.working_folder {
                // The working folder itself may have been replaced.
                let _ = env::set_current_dir(folder);
            }
            let now = read(self.file).map_err(|error| error.to_string());
            if self.seen != Some(now) || self.destinations != self.find_destinations() {
                if !was_told {
                    self.watcher = subscribe(self.file, self.sender.clone()).ok();
                    self.wait_for_quiet();
                }
                break;
            }
        }
        let read = read(self.file);
        self.seen = Some(read.as_ref().cloned().map_err(Error::to_string));
        read
    }

    fn wait_for_quiet(&self) {
        while self.changes.recv_timeout(QUIET).is_ok() {}
    }

    fn find_destinations(&self) -> Vec<Destination> {
        let outputs = self.outputs.iter().copied().filter(|path| !files::is_stream(path));
        let destination = |path| Destination {
            file: fs::canonicalize(path).ok(),
            folder_created: fs::metadata(files::folder_of(path)).ok().map(|folder| folder.created().ok()),
        };
        outputs.map(destination).collect()
    }
}

/// Watches the folder, not the file, since many editors save by renaming a new file over the old.
fn subscribe(path: &Path, changes: Sender<()>) -> Result<notify::RecommendedWatcher> {
    let real = fs::canonicalize(path).map_err(Error::file("read", path))?;
    let paths = [std::path::absolute(path).map_err(Error::file("read", path))?, real];
    let names = paths.clone().map(|path| path.file_name().map(ToOwned::to_owned));
    let on_event = move |event: notify::Result<notify::Event>| {
        let is_ours = |path: &PathBuf| names.iter().any(|name| name.as_deref() == path.file_name());
        let is_other = |event: notify::Event| {
            matches!(event.kind, EventKind::Access(_))
                || !event.need_rescan() && !event.paths.iter().any(is_ours)
        };
        if !event.is_ok_and(is_other) {
            let _ = changes.send(());
        }
    };
    let failed = |cause| Error::Failed(format!("cannot watch {}: {cause}", path.display()));
    let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
    for folder in paths.iter().filter_map(|path| path.parent()) {
        watcher.watch(folder, RecursiveMode::NonRecursive).map_err(failed)?;
    }
    Ok(watcher)
}
