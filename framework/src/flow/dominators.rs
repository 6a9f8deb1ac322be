//! Which steps are on every path to which.

use std::ops::Range;

use petgraph::algo::dominators::simple_fast;
use petgraph::graph::NodeIndex;

use super::Graph;
use crate::Sort;

/// The dominator tree of a [`Graph`]. It holds only the steps that can be reached.
pub struct Dominators {
    parents: Vec<Option<usize>>,
    /// Where each step's subtree lies in a preorder of the tree.
    subtrees: Vec<Range<usize>>,
}

impl<B: Sort> Graph<B> {
    /// Finds the dominators of every step.
    pub fn dominators(&self) -> Dominators {
        let count = self.steps.len();
        let (mut parents, mut children) = (vec![None; count], vec![Vec::new(); count]);
        let mut pending = Vec::from_iter((count > 0).then_some(0));
        if count > 0 {
            let tree = simple_fast(&self.runs, NodeIndex::new(0));
            for step in self.reachable().ones().skip(1) {
                let run = self.run_of[step];
                let above = tree.immediate_dominator(run).filter(|_| step == self.runs[run].start);
                let parent = above.map_or(step, |above| self.runs[above].end) - 1;
                parents[step] = Some(parent);
                children[parent].push(step);
            }
        }
        let (mut subtrees, mut preorder) = (vec![0..0; count], Vec::new());
        while let Some(step) = pending.pop() {
            subtrees[step] = preorder.len()..preorder.len() + 1;
            preorder.push(step);
            pending.extend(&children[step]);
        }
        for &step in preorder.iter().rev() {
            if let Some(parent) = parents[step] {
                subtrees[parent].end = subtrees[parent].end.max(subtrees[step].end);
            }
        }
        Dominators { parents, subtrees }
    }
}

impl Dominators {
    /// The nearest other step that is on every path to this one.
    pub fn immediate(&self, step: usize) -> Option<usize> {
        self.parents[step]
    }

    /// Whether `step` can be reached, and only through `dominator`. A step dominates itself. It takes constant time.
    pub fn dominates(&self, dominator: usize, step: usize) -> bool {
        !self.subtrees[step].is_empty() && self.subtrees[dominator].contains(&self.subtrees[step].start)
    }
}
