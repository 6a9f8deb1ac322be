//! The least fixed point of a transfer function, forward or backward.

use std::collections::BTreeSet;
use std::ops::Range;

use petgraph::Direction::{self, Incoming, Outgoing};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::NodeIndex;
use petgraph::visit::{DfsPostOrder, Walker};

use super::{Graph, Lattice, Step};
use crate::Sort;

/// What an analysis found. It keeps one fact for each straight run of steps, and works out the rest on demand.
pub struct Facts<'a, B, F, Transfer> {
    graph: &'a Graph<B>,
    direction: Direction,
    transfer: Transfer,
    /// What flows into each run, if anything does.
    inputs: Vec<Option<F>>,
}

impl<B: Sort> Graph<B> {
    /// `entry` holds before step 0, and `transfer` turns the fact before a step into that after it.
    /// A step that cannot be reached has no fact, and adds to none.
    pub fn forward<F: Lattice, T: Fn(Step<B>, &mut F)>(&self, entry: F, transfer: T) -> Facts<'_, B, F, T> {
        let mut entry = Some(entry);
        let inputs = self.runs.node_indices().map(|_| entry.take()).collect();
        Facts { graph: self, direction: Outgoing, transfer, inputs }.solved()
    }

    /// `exit` holds after each [exit](Graph::is_exit), and `transfer` turns the fact after a step into that
    /// before it. Every step has a fact. The default must be the least one, from which an endless loop starts.
    pub fn backward<F, T>(&self, exit: F, transfer: T) -> Facts<'_, B, F, T>
    where
        F: Lattice + Default,
        T: Fn(Step<B>, &mut F),
    {
        let input = |run: &Range<usize>| if self.is_exit(run.end - 1) { exit.clone() } else { F::default() };
        let inputs = self.runs.node_weights().map(input).map(Some).collect();
        Facts { graph: self, direction: Incoming, transfer, inputs }.solved()
    }

    /// For each run, the number of its strongly connected component and its own, both in the order of the flow.
    fn ranks(&self, direction: Direction) -> Vec<(usize, usize)> {
        let (runs, mut ranks) = (&self.runs, vec![(0, 0); self.runs.node_count()]);
        let in_order = |late_first: usize| if direction == Outgoing { !late_first } else { late_first };
        for (at, component) in kosaraju_scc(runs).iter().enumerate() {
            component.iter().for_each(|run| ranks[run.index()].0 = in_order(at));
        }
        let (mut search, mut finished) = (DfsPostOrder::empty(runs), 0..);
        for root in runs.node_indices() {
            search.move_to(root);
            for (run, at) in (&mut search).iter(runs).zip(&mut finished) {
                ranks[run.index()].1 = in_order(at);
            }
        }
        ranks
    }
}

impl<B: Sort, F: Lattice, Transfer: Fn(Step<B>, &mut F)> Facts<'_, B, F, Transfer> {
    /// Settles each loop nest before what follows it, in sweeps: what flows against the order waits for the next.
    fn solved(mut self) -> Self {
        let (runs, ranks) = (&self.graph.runs, self.graph.ranks(self.direction));
        let task = |run: NodeIndex, sweep: usize| (ranks[run.index()].0, sweep, ranks[run.index()].1, run);
        let started = runs.node_indices().filter(|run| self.inputs[run.index()].is_some());
        let mut pending = BTreeSet::from_iter(started.map(|run| task(run, 0)));
        while let Some((component, sweep, rank, run)) = pending.pop_first() {
            let output = self.replay(run, runs[run].clone(), |_, _| ());
            for next in runs.neighbors_directed(run, self.direction) {
                if self.inputs[next.index()].join(&output) {
                    let (its_component, its_rank) = ranks[next.index()];
                    let sweep = sweep + usize::from(its_rank <= rank);
                    pending.insert(task(next, if its_component == component { sweep } else { 0 }));
                }
            }
        }
        self
    }

    /// Takes a run's input through its first steps, or going backward its last.
    fn replay(&self, run: NodeIndex, steps: Range<usize>, mut visit: impl FnMut(Step<B>, &F)) -> Option<F> {
        let mut fact = self.inputs[run.index()].clone()?;
        self.in_order(self.graph.steps[steps].iter(), |&step| {
            visit(step, &fact);
            (self.transfer)(step, &mut fact);
        });
        Some(fact)
    }

    fn in_order<T>(&self, all: impl DoubleEndedIterator<Item = T>, visit: impl FnMut(T)) {
        if self.direction == Outgoing { all.for_each(visit) } else { all.rev().for_each(visit) }
    }

    /// The fact in a run between the steps `boundary - 1` and `boundary`.
    fn at(&self, run: NodeIndex, boundary: usize) -> Option<F> {
        let Range { start, end } = self.graph.runs[run];
        self.replay(run, if self.direction == Outgoing { start..boundary } else { boundary..end }, |_, _| ())
    }

    /// The fact just before a step. It replays the step's run, so for all steps use [`each`](Self::each).
    pub fn before(&self, step: usize) -> Option<F> {
        self.at(self.graph.run_of[step], step)
    }

    /// The fact just after a step.
    pub fn after(&self, step: usize) -> Option<F> {
        self.at(self.graph.run_of[step], step + 1)
    }

    /// Shows each step with the fact that flows into it: going forward, from the first step on, with the fact
    /// before it; going backward, from the last, with the fact after it.
    pub fn each(&self, mut visit: impl FnMut(Step<B>, &F)) {
        let runs = &self.graph.runs;
        self.in_order(runs.node_indices(), |run| drop(self.replay(run, runs[run].clone(), &mut visit)));
    }
}
