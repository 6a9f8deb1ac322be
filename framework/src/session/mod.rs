//! Runs pipelines under salsa, which remembers each job and each analysis.

mod analysis;
mod scene;
mod stage;
mod value;

use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;

pub use self::analysis::{Answer, ask, program};
use self::scene::Memory;
pub(crate) use self::scene::{in_isolation, running_pass};
use self::stage::{Report, Stage};
pub use self::value::Data;
pub(crate) use self::value::Value;
use crate::{AnyPass, Branch, Diagnostics, Language, List, Name, Pipeline, Raw, Sort, origin};

/// A compiler's memory. Run the same pipeline on an edited program, and only what changed is redone.
///
/// Its nodes are those of the current [`Store`](crate::Store), which must last as long as it is used.
#[derive(Default)]
pub struct Session {
    memory: Memory,
    /// By pass, and how often that came before in its pipeline.
    stages: FxHashMap<(AnyPass, usize), Stage>,
    expects_no_edits: bool,
    statistics: Vec<Statistics>,
    /// For each pass of the last run, the inputs of the jobs that it had to do.
    redone: Vec<(&'static str, &'static Language, Vec<Raw>)>,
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
    /// How many jobs it split the program into: none, if that held none of its forms.
    pub jobs: usize,
    /// How many of those were remembered, or held none of its forms.
    pub cached: usize,
    output: Raw,
}

impl Statistics {
    /// The size of the program that the pass left, as a tree.
    pub fn nodes(&self) -> usize {
        self.output.size()
    }
}

impl AnyPass {
    /// Runs the pass on a program of its source language, remembering nothing.
    pub fn apply_once(&self, program: Raw) -> Result<Raw, Diagnostics> {
        Stage::default().run(self, program, &mut Memory::default(), false).output
    }
}

/// If an error has no span, runs the passes again in a trace, where it gets that of what its case matched.
#[cold]
fn with_spans(errors: Diagnostics, passes: &[AnyPass], parsed: Raw) -> Diagnostics {
    let language = passes[0].source;
    let has_spans = || language.items(parsed).any(|item| origin::first_span(language, item).is_some());
    if origin::is_tracing() || errors.iter().all(|error| !error.labels.is_empty()) || !has_spans() {
        return errors;
    }
    let run = || {
        let seeded = origin::seeded(language, parsed, |_| None);
        passes.iter().try_fold(seeded, |program, pass| pass.apply_once(program)).err()
    };
    origin::trace(run).unwrap_or(errors)
}

impl Session {
    /// Before the first run: remembers only whole programs, which is quicker where there will be no edit.
    pub fn expect_no_edits(&mut self) {
        self.expects_no_edits = true;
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
        let parsed = items;
        self.statistics.clear();
        self.redone.clear();
        for (at, pass) in passes.iter().enumerate() {
            let repeats = passes[..at].iter().filter(|earlier| *earlier == pass).count();
            let stage = self.stages.entry((pass.clone(), repeats)).or_default();
            let (started, nodes_before) = (Instant::now(), Raw::allocated());
            let Report { output, jobs, redone } =
                stage.run(pass, items, &mut self.memory, !self.expects_no_edits);
            let (time, built, cached) =
                (started.elapsed(), Raw::allocated() - nodes_before, jobs - redone.len());
            self.redone.push((pass.name, pass.source, redone));
            items = output.map_err(|errors| with_spans(errors, &passes[..=at], parsed))?;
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
        }
        Ok(items)
    }

    /// What each pass of the last run did.
    pub fn statistics(&self) -> &[Statistics] {
        &self.statistics
    }

    /// The jobs that the last run had to do: the pass, and the item if it was just one.
    pub fn recomputed(&self) -> Vec<(&'static str, Option<Name>)> {
        let passes = self.redone.iter();
        passes
            .flat_map(|(pass, source, inputs)| inputs.iter().map(|&input| (*pass, source.item_name(input))))
            .collect()
    }
}
