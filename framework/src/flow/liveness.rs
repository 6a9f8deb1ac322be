//! Live ranges, as a register allocator needs them.

use std::hash::Hash;
use std::ops::Range;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{BitSet, Graph, Step};
use crate::{Map, Sort};

impl<B: Sort> Graph<B> {
    /// For each location, the steps that write it or after which it is live, the last range first.
    /// Two locations may share a register if their ranges do not meet.
    ///
    /// `effects` gives the locations that a step reads, and then those that it overwrites. None is live at an exit.
    pub fn live_ranges<L: Hash + Eq>(
        &self,
        effects: impl Fn(Step<B>) -> [Vec<L>; 2],
    ) -> Map<L, Vec<Range<usize>>> {
        let mut locations = IndexSet::<L, FxBuildHasher>::default();
        let mut number =
            |some: Vec<L>| Vec::from_iter(some.into_iter().map(|it| locations.insert_full(it).0));
        let effects = Vec::from_iter(self.steps.iter().map(|&step| effects(step).map(&mut number)));
        let live = self.backward(BitSet::new(), |step, live| {
            let [reads, writes] = &effects[step.index];
            live.grow(locations.len());
            writes.iter().for_each(|&location| live.remove(location));
            reads.iter().for_each(|&location| live.insert(location));
        });
        let (mut ranges, mut later) = (vec![Vec::<Range<usize>>::new(); locations.len()], BitSet::new());
        live.each(|step, live| {
            let mut held = live.clone();
            held.extend(effects[step.index][1].iter().copied());
            // Only what changes at this step costs more than a bit.
            for location in (&held ^ &later).ones() {
                match ranges[location].last_mut() {
                    Some(range) if later[location] => range.start = step.index + 1,
                    _ => ranges[location].push(0..step.index + 1),
                }
            }
            later = held;
        });
        locations.into_iter().zip(ranges).collect()
    }
}
