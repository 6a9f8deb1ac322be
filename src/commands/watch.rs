//! `passmill watch`

use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs};

use notify::{EventKind, RecursiveMode, Watcher};
use passmill_framework::{Raw, Store};

use super::compile::{Outputs, Target, write_targets};
use crate::error::{catching_panics, tell};
use crate::workbench::Workbench;
use crate::{Compiler, Error, Result, Source, files};

/// An editor may save in several steps. This much quiet means that it has finished.
const QUIET: Duration = Duration::from_millis(5);
/// No event tells of a folder or link that was replaced on the way to a file, so this often the files are looked at.
const POLL: Duration = Duration::from_millis(200);
/// A compiler forgets nothing, so it is replaced after this many edits, or sooner if they were large.
const MOST_EDITS: usize = 200;
const MOST_GROWTH: usize = 8;

#[derive(clap::Args)]
pub struct Watch {
    /// The spec
    spec: PathBuf,
    #[command(flatten)]
    outputs: Outputs,
}

impl Watch {
    pub fn run(self, compiler: &mut Compiler) -> Result<()> {
        let targets = self.outputs.targets(compiler)?;
        if files::is_stream(&self.spec) {
            return Err(Error::Usage("only a file can be watched".to_owned()));
        }
        let mut saves = Saves::of(&self.spec, &targets)?;
        let settings = compiler.settings();
        loop {
            Store::default()
                .enter(|| self.recompile(Compiler::new(settings.clone()), &targets, &mut saves))?;
        }
    }

    /// Compiles after each save, until it is time for a new compiler.
    fn recompile(&self, mut compiler: Compiler, targets: &[Target], saves: &mut Saves) -> Result<()> {
        let mut first_size = None;
        for _ in 0..MOST_EDITS {
            let spec = saves.next();
            let started = Instant::now();
            let written = spec.and_then(|spec| {
                catching_panics(|| write_targets(&mut compiler, &self.spec, &spec, targets))
            });
            saves.destinations = saves.find_destinations();
            match written {
                Ok(()) => {
                    let (time, redone) = (started.elapsed(), compiler.runner().session().recomputed().len());
                    tell(&format!("compiled {} in {time:.1?}; jobs run: {redone}", self.spec.display()));
                    if Raw::allocated() > MOST_GROWTH * *first_size.get_or_insert(Raw::allocated()) {
                        break;
                    }
                }
                Err(error @ Error::Usage(_)) => return Err(error),
                Err(error) => drop(error.report()),
            }
            compiler.runner().report()?;
        }
        Ok(())
    }
}

/// The versions of a file, as it is saved.
struct Saves<'a> {
    spec: &'a Path,
    targets: &'a [Target<'a>],
    working_folder: Option<PathBuf>,
    /// None, while the spec has no folder that can be watched.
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
    fn of(spec: &'a Path, targets: &'a [Target<'a>]) -> Result<Saves<'a>> {
        let (sender, changes) = channel();
        let (watcher, working_folder) = (Some(watch(spec, sender.clone())?), env::current_dir().ok());
        Ok(Saves {
            spec,
            targets,
            working_folder,
            watcher,
            sender,
            changes,
            seen: None,
            destinations: Vec::new(),
        })
    }

    /// Waits until the file or a destination differs from the last time. Gives the file, or why it cannot be read.
    fn next(&mut self) -> Result<Source> {
        while self.seen.is_some() {
            let was_told = self.changes.recv_timeout(POLL).is_ok();
            if was_told {
                self.wait_for_quiet();
            } else if let Some(folder) = &self.working_folder {
                // The working folder itself may have been replaced.
                let _ = env::set_current_dir(folder);
            }
            let now = Source::read_spec(self.spec).map_err(|error| error.to_string());
            if self.seen != Some(now) || self.destinations != self.find_destinations() {
                if !was_told {
                    self.watcher = watch(self.spec, self.sender.clone()).ok();
                    self.wait_for_quiet();
                }
                break;
            }
        }
        let read = Source::read_spec(self.spec);
        self.seen = Some(read.as_ref().cloned().map_err(Error::to_string));
        read
    }

    fn wait_for_quiet(&self) {
        while self.changes.recv_timeout(QUIET).is_ok() {}
    }

    fn find_destinations(&self) -> Vec<Destination> {
        let outputs = self.targets.iter().map(|(_, path)| *path).filter(|path| !files::is_stream(path));
        let destination = |path| Destination {
            file: fs::canonicalize(path).ok(),
            folder_created: fs::metadata(files::folder_of(path)).ok().map(|folder| folder.created().ok()),
        };
        outputs.map(destination).collect()
    }
}

/// Watches the folder, not the file, since many editors save by renaming a new file over the old.
fn watch(path: &Path, changes: Sender<()>) -> Result<notify::RecommendedWatcher> {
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
