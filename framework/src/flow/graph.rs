//! The steps of a list, and the edges between them.

use std::marker::PhantomData;
use std::ops::Range;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Walker};
use rustc_hash::FxHashMap;

use super::{BitSet, Step};
use crate::{Kind, List, Name, Namespace, Raw, Role, Sort, free_labels};

/// The control flow of a list of blocks, or of instructions and labels.
///
/// A node with a `def Label` is a step that heads a block, and the nodes in its fields are the next steps.
/// Any other node is one step. Control enters at step 0. It goes from a step to each label that the step
/// uses, and on to the next step unless the form is marked `-> !`.
pub struct Graph<B> {
    pub(super) steps: Vec<Step<B>>,
    labels: FxHashMap<Name, usize>,
    /// The runs of steps that are entered only at the first and left only at the last.
    pub(super) runs: DiGraph<Range<usize>, ()>,
    pub(super) run_of: Vec<NodeIndex>,
    /// The steps from which control may leave the list.
    exits: BitSet,
}

impl<B: Sort> Graph<B> {
    /// It panics if a label is declared twice, or if a block jumps or reads other than in a step.
    pub fn new(code: List<B>) -> Self {
        let (steps, labels, runs, run_of, exits) = Default::default();
        let (mut graph, mut falls_through) = (Graph { steps, labels, runs, run_of, exits }, Vec::new());
        code.iter().for_each(|node| graph.add_steps(node.raw(), &mut falls_through));
        graph.connect(&falls_through);
        graph
    }

    fn add_steps(&mut self, raw: Raw, falls_through: &mut Vec<bool>) {
        let mut step = Step { index: self.steps.len(), raw, is_head: false, sort: PhantomData };
        Step::<B>::LANGUAGE.each_exported(raw, |namespace, label, binder| {
            step.is_head |= namespace == Namespace::Labels;
            if namespace == Namespace::Labels && binder.raw().word() == raw.word() {
                let earlier = self.labels.insert(label, step.index);
                assert!(earlier.is_none(), "the label `{label}` is declared twice");
            }
        });
        self.steps.push(step);
        falls_through.push(true);
        let form = step.form();
        if step.is_head {
            assert!(form.uses | form.jumps == 0, "the block `{}` must jump and read in its steps", form.name);
            for (at, field) in form.fields.iter().enumerate() {
                field.each_leaf(form.roles[at], raw.node().word(at), &mut |role, kind, word| {
                    if matches!(kind, Kind::Sort(_)) && role != Role::Bind {
                        self.add_steps(Raw::from_word(word), falls_through);
                    }
                });
            }
        }
        falls_through[self.steps.len() - 1] &= form.falls_through;
    }

    fn connect(&mut self, falls_through: &[bool]) {
        let (count, mut edges, mut starts_run) = (self.steps.len(), Vec::new(), true);
        self.exits.grow(count);
        for step @ &Step { index, is_head, .. } in &self.steps {
            if starts_run || is_head {
                self.runs.add_node(index..index);
            }
            let run = NodeIndex::new(self.runs.node_count() - 1);
            self.runs[run].end += 1;
            self.run_of.push(run);

            let jumps = if is_head { Default::default() } else { free_labels(step.as_branch()) };
            let next = falls_through[index].then_some((index + 1 < count).then_some(index + 1));
            // `None` stands for somewhere outside the list.
            let mut targets = Vec::from_iter(jumps.iter().map(|&label| self.step_of(label)).chain(next));
            targets.sort_unstable();
            targets.dedup();
            self.exits.set(index, targets.first().is_none_or(Option::is_none));
            starts_run = targets != [Some(index + 1)];
            let leaves_run = |&target: &usize| starts_run || self.steps[target].is_head;
            edges.extend(targets.into_iter().flatten().filter(leaves_run).map(|target| (run, target)));
        }
        self.runs.extend_with_edges(edges.into_iter().map(|(run, target)| (run, self.run_of[target])));
    }

    /// Every step, by its number.
    pub fn steps(&self) -> &[Step<B>] {
        &self.steps
    }

    /// The step that declares a label.
    pub fn step_of(&self, label: Name) -> Option<usize> {
        self.labels.get(&label).copied()
    }

    /// The steps that may come straight after one, in order.
    pub fn successors(&self, step: usize) -> Vec<usize> {
        match step + 1 < self.runs[self.run_of[step]].end {
            true => vec![step + 1],
            false => self.beyond_run(step, Outgoing, |run| run.start),
        }
    }

    /// The steps that may come straight before one, in order.
    pub fn predecessors(&self, step: usize) -> Vec<usize> {
        match step > self.runs[self.run_of[step]].start {
            true => vec![step - 1],
            false => self.beyond_run(step, Incoming, |run| run.end - 1),
        }
    }

    fn beyond_run(&self, step: usize, direction: Direction, end: fn(&Range<usize>) -> usize) -> Vec<usize> {
        let neighbors = self.runs.neighbors_directed(self.run_of[step], direction);
        let mut steps = Vec::from_iter(neighbors.map(|run| end(&self.runs[run])));
        steps.sort_unstable();
        steps
    }

    /// Whether control may leave the list here: by a return, a label that is elsewhere, or the list's end.
    pub fn is_exit(&self, step: usize) -> bool {
        self.exits[step]
    }

    /// The steps that some path from step 0 reaches.
    pub fn reachable(&self) -> BitSet {
        let mut reached = BitSet::with_capacity(self.steps.len());
        let runs =
            self.run_of.first().into_iter().flat_map(|&run| Dfs::new(&self.runs, run).iter(&self.runs));
        runs.for_each(|run| reached.insert_range(self.runs[run].clone()));
        reached
    }
}
