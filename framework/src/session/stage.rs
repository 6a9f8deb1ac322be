//! One pass of a pipeline, from run to run.
//!
//! Salsa remembers every job. But after an edit nearly every job is where it was, and seeing that is
//! many times cheaper than asking about each. Only one that asked for an analysis can be out of date.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use super::Value;
use super::scene::{Input, Memory, Scene, Seat};
use crate::parallel::in_ranges;
use crate::pass::{Contexts, Jobs, Made};
use crate::{AnyPass, Diagnostics, Name, Raw, origin};

#[derive(Default)]
pub(super) struct Stage {
    input: Arc<OnceLock<Input>>,
    /// The program that salsa's input holds.
    program: Option<Raw>,
    outcome: Option<(Result<Raw, Diagnostics>, usize)>,
    last: Option<(Arc<Jobs>, Results)>,
}

/// What a run of a stage did.
pub(super) struct Report {
    pub(super) output: Result<Raw, Diagnostics>,
    pub(super) jobs: usize,
    /// The inputs of the jobs that were not remembered.
    pub(super) redone: Vec<Raw>,
}

/// Those of some jobs in a row.
#[derive(Default)]
struct Results {
    items: Vec<Raw>,
    /// For each job, where its items end, and whether an equal job could take just those.
    ends: Vec<(u32, bool)>,
    fresh_names: Vec<Name>,
    errors: Diagnostics,
    redone: Vec<Raw>,
}

#[salsa::interned(revisions = usize::MAX)]
struct Job<'db> {
    stage: Input,
    #[returns(copy)]
    input: Raw,
    context: Value,
}

/// The first of equal contexts, which then compare in no time.
#[salsa::interned(revisions = usize::MAX)]
struct SharedContext<'db> {
    context: Value,
}

/// The outcome, and whether the job asked for an analysis.
#[salsa::tracked]
fn run_job<'db>(db: &'db dyn salsa::Database, job: Job<'db>) -> (Result<Made, Diagnostics>, bool) {
    let seat = Seat::current();
    seat.has_run.set(true);
    seat.has_asked.set(false);
    (seat.scene.pass.run(job.input(db), job.context(db)), seat.has_asked.get())
}

impl Stage {
    /// Unless it `expects_edits`, it remembers only the last whole program.
    pub(super) fn run(
        &mut self,
        pass: &AnyPass,
        program: Raw,
        memory: &mut Memory,
        expects_edits: bool,
    ) -> Report {
        if pass.keeps(program) {
            return Report { output: Ok(program), jobs: 0, redone: Vec::new() };
        }
        let mut like = program;
        if self.program.replace(program) != Some(program) {
            like = self.outcome.take().and_then(|(output, _)| output.ok()).unwrap_or(program);
            self.input.get().into_iter().for_each(|&input| memory.set(input, program));
        }
        if let Some((output, jobs)) = self.outcome.clone() {
            return Report { output, jobs, redone: Vec::new() };
        }
        let _span = tracing::info_span!("pass", name = pass.name).entered();
        let scene =
            Scene { pass: pass.clone(), program, memory: memory.clone(), input: Arc::clone(&self.input) };
        let (jobs, mut results) = self.run_jobs(&Arc::new(scene), expects_edits);
        let output = match results.errors.is_empty() {
            true => pass.join(like, &mut results.items, &results.fresh_names),
            false => Err(std::mem::take(&mut results.errors)),
        };
        if let (true, Ok(output)) = (origin::is_tracing(), &output) {
            origin::settle((pass.source, program), (pass.target, *output));
        }
        let report = Report { output, jobs: jobs.inputs.len(), redone: std::mem::take(&mut results.redone) };
        self.outcome = Some((report.output.clone(), report.jobs));
        self.last = expects_edits.then_some((jobs, results));
        report
    }

    fn run_jobs(&self, scene: &Arc<Scene>, expects_edits: bool) -> (Arc<Jobs>, Results) {
        let seat = Seat::new(scene);
        let mut jobs = seat.take(|| scene.pass.split(scene.program));
        if let (true, Contexts::Shared(context)) = (expects_edits, &mut jobs.contexts) {
            *context =
                seat.with_database(|db, _| SharedContext::new(db, context.clone()).context(db).clone());
        }
        if let Contexts::Shared(context) = &jobs.contexts {
            // Once it is known, no job holds on to the context for it.
            context.highest_serial();
        }
        let (jobs, runs) = (Arc::new(jobs), &mut Vec::new());
        let unknown: Arc<[usize]> = self.match_last_time(&jobs, runs).into();
        let asked = Arc::clone(&unknown);
        let (count, scene, all_jobs) = (unknown.len(), Arc::clone(scene), Arc::clone(&jobs));
        let run_range = move |range: Range<usize>| {
            let (seat, mut results) = (Seat::new(&scene), Results::with_capacity(range.len()));
            seat.take(|| {
                for &at in &unknown[range] {
                    match all_jobs.inputs[at] {
                        input if scene.pass.leaves_alone(input) => results.add_items(&[input], true),
                        input => run_one(&seat, (input, &all_jobs.context(at)), expects_edits, &mut results),
                    }
                }
            });
            results
        };
        let mut new = Results::with_capacity(count);
        in_ranges(count, &|at| jobs.inputs[asked[at]].size(), run_range)
            .into_iter()
            .for_each(|results| new.append(results));
        match &self.last {
            Some((_, known)) => (jobs, new.among(known, runs)),
            None => (jobs, new),
        }
    }

    /// Gives the jobs that must be asked about. The others are as far from the start, or from the end, as they were.
    fn match_last_time(&self, jobs: &Jobs, runs: &mut Vec<Run>) -> Vec<usize> {
        let count = jobs.inputs.len();
        let Some((last, known)) = &self.last else { return (0..count).collect() };
        let (mut unknown, mut at) = (Vec::new(), 0);
        while at < count {
            let from = |old: usize| {
                let allowed = known.ends.get(old..)?.iter().map(|(_, can_be_taken)| *can_be_taken);
                Some(old..old + jobs.count_same(at, last, old, allowed)).filter(|run| !run.is_empty())
            };
            if let Some(old) = from(at).or_else(|| from((at + last.inputs.len()).wrapping_sub(count))) {
                at += old.len();
                runs.push(Run { follows: unknown.len(), old });
            } else {
                unknown.push(at);
                at += 1;
            }
        }
        unknown
    }
}

/// Jobs of the last run, whose results go after those of so many others.
struct Run {
    follows: usize,
    old: Range<usize>,
}

#[inline]
fn run_one(seat: &Seat, (input, context): (Raw, &Value), expects_edits: bool, results: &mut Results) {
    if !expects_edits {
        results.redone.push(input);
        return results.add(&seat.scene.pass.run(input, context), false);
    }
    seat.with_database(|db, stage| {
        let (outcome, has_asked) = run_job(db, Job::new(db, stage, input, context.clone()));
        results.add(outcome, !has_asked);
    });
    results.redone.extend(seat.has_run.take().then_some(input));
}

impl Results {
    fn with_capacity(jobs: usize) -> Results {
        Results { items: Vec::with_capacity(jobs), ends: Vec::with_capacity(jobs), ..Results::default() }
    }

    #[inline]
    fn add_items(&mut self, items: &[Raw], can_be_taken: bool) {
        self.items.extend(items.iter().copied());
        self.ends.push((self.items.len() as u32, can_be_taken));
    }

    #[inline]
    fn add(&mut self, outcome: &Result<Made, Diagnostics>, stands_alone: bool) {
        match outcome {
            Ok(Made { items, fresh_names }) => {
                self.fresh_names.extend(fresh_names.iter().copied());
                self.add_items(items, stands_alone && fresh_names.is_empty());
            }
            Err(errors) => {
                self.errors.extend_from_slice(errors);
                self.add_items(&[], false);
            }
        }
    }

    /// Adds the items of some of another's jobs.
    fn copy(&mut self, from: &Results, jobs: Range<usize>) {
        let end_before = |job: usize| job.checked_sub(1).map_or(0, |before| from.ends[before].0);
        let (start, end, own) = (end_before(jobs.start), end_before(jobs.end), self.items.len() as u32);
        self.items.extend_from_slice(&from.items[start as usize..end as usize]);
        self.ends
            .extend(from.ends[jobs].iter().map(|&(end, can_be_taken)| (end - start + own, can_be_taken)));
    }

    /// These, with runs of the `known` ones between them.
    fn among(self, known: &Results, runs: &[Run]) -> Results {
        let (mut all, mut done) = (Results::with_capacity(known.ends.len() + self.ends.len()), 0);
        for Run { follows, old } in runs {
            all.copy(&self, done..*follows);
            all.copy(known, old.clone());
            done = *follows;
        }
        all.copy(&self, done..self.ends.len());
        Results { items: all.items, ends: all.ends, ..self }
    }

    fn append(&mut self, more: Results) {
        self.copy(&more, 0..more.ends.len());
        self.fresh_names.extend(more.fresh_names);
        self.errors.extend(more.errors);
        self.redone.extend(more.redone);
    }
}
