//! Runs pipelines under salsa, which remembers each item after each pass.

mod last_run;

use std::hash::{Hash, Hasher};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use salsa::plumbing::{AsId, FromId};
use salsa::{Database as _, DatabaseKeyIndex, EventKind, Setter};

use self::last_run::LastRun;
use crate::{AnyPass, Branch, Diagnostics, List, Name, Pipeline, Raw, Sort};

/// A compiler's memory. Run the same pipeline on an edited program, and only what changed is redone.
pub struct Session {
    database: Database,
    program: Option<Program>,
    expects_edits: bool,
    executed: Arc<Mutex<Vec<DatabaseKeyIndex>>>,
    statistics: Vec<Statistics>,
}

/// What one pass did in one run.
pub struct Statistics {
    /// The pass.
    pub name: &'static str,
    /// When it began.
    pub started: Instant,
    /// How long it took.
    pub time: Duration,
    /// How many nodes it built.
    pub built: usize,
    /// How many jobs it split the program into.
    pub jobs: usize,
    /// How many of those were remembered.
    pub cached: usize,
    output: Raw,
}

impl Statistics {
    /// The size of the program that the pass left, as a tree.
    pub fn nodes(&self) -> usize {
        self.output.size()
    }
}

#[salsa::db]
#[derive(Clone)]
struct Database {
    storage: salsa::Storage<Self>,
    last_runs: Arc<LastRuns>,
}

/// By stage.
type LastRuns = Mutex<FxHashMap<salsa::Id, LastRun>>;

#[salsa::db]
trait Db: salsa::Database {
    fn last_runs(&self) -> &LastRuns;
}

#[salsa::db]
impl Db for Database {
    fn last_runs(&self) -> &LastRuns {
        &self.last_runs
    }
}

#[salsa::db]
impl salsa::Database for Database {}

/// A node in the database. Its equality is structural, which is what lets salsa cut off.
#[derive(Clone, Copy)]
struct Stored(u32);

impl Stored {
    fn raw(self) -> Raw {
        Raw::from_word(self.0)
    }
}

impl From<Raw> for Stored {
    fn from(raw: Raw) -> Stored {
        Stored(raw.word())
    }
}

impl PartialEq for Stored {
    fn eq(&self, other: &Stored) -> bool {
        self.raw() == other.raw()
    }
}

impl Eq for Stored {}

impl Hash for Stored {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.raw().hash(state);
    }
}

#[salsa::input]
struct Program {
    #[returns(copy)]
    items: Stored,
    #[returns(copy)]
    may_change: bool,
}

/// A pass, with all that ran before it.
#[salsa::interned(revisions = usize::MAX)]
struct Stage<'db> {
    pass: AnyPass,
    #[returns(copy)]
    previous: Option<Stage<'db>>,
}

/// A job that `LastRun` keeps answering looks unused to salsa, which must not collect it.
#[salsa::interned(revisions = usize::MAX)]
struct Job<'db> {
    pass: AnyPass,
    #[returns(copy)]
    input: [Stored; 2],
}

/// The program, and the number of jobs that made it.
#[salsa::tracked]
fn after_stage<'db>(
    db: &'db dyn Db,
    program: Program,
    stage: Stage<'db>,
) -> Result<(Stored, usize), Diagnostics> {
    let items = match stage.previous(db) {
        Some(previous) => after_stage(db, program, previous).clone()?.0,
        None => program.items(db),
    };
    let pass = stage.pass(db);
    if !program.may_change(db) {
        return pass.apply_counting(items.raw()).map(|(output, jobs)| (output.into(), jobs));
    }
    let last_runs = || db.last_runs().lock().unwrap_or_else(PoisonError::into_inner);
    let (last, mut this) = (last_runs().remove(&stage.as_id()).unwrap_or_default(), LastRun::default());
    let memoized = |job: [Raw; 2], count: usize, items: &mut Vec<u32>| {
        let job = job.map(Stored::from);
        let results = match last.get(job, this.len(), count) {
            Some(results) => Ok(results),
            None => run_job(db, Job::new(db, pass.clone(), job)).as_deref(),
        };
        this.push(job, results.ok());
        results.map(|results| items.extend(results.iter().map(|item| item.0))).map_err(Clone::clone)
    };
    let (outcome, jobs) = (pass.apply(items.raw(), memoized), this.len());
    last_runs().insert(stage.as_id(), this);
    Ok((outcome?.into(), jobs))
}

#[salsa::tracked]
fn run_job<'db>(db: &'db dyn Db, job: Job<'db>) -> Result<Vec<Stored>, Diagnostics> {
    Ok(job.pass(db).run(job.input(db).map(Stored::raw))?.into_iter().map(Stored::from).collect())
}

impl Default for Session {
    fn default() -> Session {
        let executed = Arc::new(Mutex::new(Vec::new()));
        let log = Arc::clone(&executed);
        let storage = salsa::Storage::new(Some(Box::new(move |event| {
            if let EventKind::WillExecute { database_key } = event.kind {
                log.lock().unwrap_or_else(PoisonError::into_inner).push(database_key);
            }
        })));
        Session {
            database: Database { storage, last_runs: Arc::default() },
            program: None,
            expects_edits: true,
            executed,
            statistics: Vec::new(),
        }
    }
}

impl Session {
    /// Before the first run: remembers only whole programs, which is quicker where there will be no edit.
    pub fn expect_no_edits(&mut self) {
        self.expects_edits = false;
    }

    /// The program after the whole pipeline.
    pub fn run<A: Sort, B: Sort>(
        &mut self,
        pipeline: &Pipeline<A, B>,
        program: List<A>,
    ) -> Result<List<B>, Diagnostics> {
        self.run_passes(pipeline.passes(), program.raw(), |_, _| Ok(())).map(List::from_raw)
    }

    /// Runs passes whose languages meet, and shows `observe` the program after each.
    pub fn run_passes(
        &mut self,
        passes: &[AnyPass],
        mut items: Raw,
        mut observe: impl FnMut(&AnyPass, Raw) -> Result<(), Diagnostics>,
    ) -> Result<Raw, Diagnostics> {
        let executed = || self.executed.lock().unwrap_or_else(PoisonError::into_inner);
        executed().clear();
        self.statistics.clear();
        let program = *self
            .program
            .get_or_insert_with(|| Program::new(&self.database, items.into(), self.expects_edits));
        if program.items(&self.database) != items.into() {
            program.set_items(&mut self.database).to(items.into());
        }
        let mut previous = None;
        for pass in passes {
            let stage = Stage::new(&self.database, pass.clone(), previous);
            let (started, nodes_before, executed_before) =
                (Instant::now(), Raw::allocated(), executed().len());
            let (output, jobs) = after_stage(&self.database, program, stage).clone()?;
            items = output.raw();
            // Of what salsa executed, one is the stage itself.
            let cached = match executed().len() - executed_before {
                1 if !program.may_change(&self.database) => 0,
                count => jobs.saturating_sub(count.saturating_sub(1)),
            };
            let (time, built) = (started.elapsed(), Raw::allocated() - nodes_before);
            self.statistics.push(Statistics {
                name: pass.name,
                started,
                time,
                built,
                jobs,
                cached,
                output: items,
            });
            observe(pass, items)?;
            previous = Some(stage);
        }
        Ok(items)
    }

    /// What each pass of the last run did.
    pub fn statistics(&self) -> &[Statistics] {
        &self.statistics
    }

    /// The jobs that salsa's events say the last run executed: the pass, and the item if it was just one.
    pub fn recomputed(&self) -> Vec<(&'static str, Option<Name>)> {
        let db = &self.database;
        let executed = self.executed.lock().unwrap_or_else(PoisonError::into_inner);
        let jobs =
            executed.iter().filter(|key| db.ingredient_debug_name(key.ingredient_index()) == "run_job");
        jobs.map(|key| Job::from_id(key.key_index()))
            .map(|job| (job.pass(db).name, job.pass(db).source.item_name(job.input(db)[0].raw())))
            .collect()
    }
}
