//! One try at meeting several conditions at once, by the breakout method: a repair is scored by the weights of
//! the conditions that it leaves false, and a condition gains weight each time that it needs one.

use passmill_framework::{collect, exists, free_names};
use passmill_ir::any::{self, *};

use super::history::Made;
use super::repairer::{Done, Repairer};
use crate::domain::World;

/// For each candidate, how many of the last repairs it may not undo.
const TABU_TENURES: [usize; 6] = [2, 0, 1, 0, usize::MAX, 0];

const MISSED: usize = 1_000;

pub struct Attempt {
    conditions: Vec<Condition>,
    /// Whether each is true in the repairer's world.
    truths: Vec<bool>,
}

struct Condition {
    holds: Expr,
    inputs: Vec<usize>,
    reads_heap: bool,
    weight: usize,
}

/// The weight of what is false; then whether it deletes, which often undoes the goal; then the size of the world.
type Score = (usize, bool, usize);

struct Candidate {
    score: Score,
    truths: Vec<bool>,
    world: World,
    made: Made,
}

impl Attempt {
    /// Starts from empty collections and zeros. None, if the effort is spent.
    pub fn new(conditions: impl Iterator<Item = Expr>, repairer: &mut Repairer<'_>) -> Option<Attempt> {
        (!repairer.is_spent()).then_some(())?;
        repairer.restore(repairer.domain.plainest());
        repairer.edits.forget();
        let condition = |holds: Expr| {
            let names =
                collect!(holds, any { StateVar(name, _) => name }).into_iter().chain(free_names(holds));
            let position =
                |name| repairer.state.iter().chain(repairer.parameter_names).position(|it| *it == name);
            let reads_heap = exists!(holds, any { Deref(..) => true });
            Condition { holds, inputs: names.filter_map(position).collect(), reads_heap, weight: 1 }
        };
        let conditions: Vec<Condition> = conditions.map(condition).collect();
        let truths = conditions.iter().map(|condition| repairer.holds(condition.holds)).collect();
        Some(Attempt { conditions, truths })
    }

    pub fn first_false(&self) -> Option<usize> {
        self.truths.iter().position(|holds| !holds)
    }

    /// Repairs one false condition. None, if there is none or the effort is spent.
    pub fn repair(&mut self, repairer: &mut Repairer<'_>) -> Done {
        let unmet: Vec<usize> = (0..self.truths.len()).filter(|at| !self.truths[*at]).collect();
        let chosen = repairer.pick(&unmet)?;
        self.conditions[chosen].weight += 1;
        let (before, holds) = (repairer.world.clone(), self.conditions[chosen].holds);
        let flawless = unmet.iter().filter(|at| **at != chosen).map(|at| self.conditions[*at].weight).sum();
        let mut best: Option<Candidate> = None;
        for tenure in TABU_TENURES {
            repairer.restore(before.clone());
            repairer.effort += before.size() as u64 / 2;
            repairer.edits.begin(holds, tenure);
            repairer.satisfy(&repairer.parameters.term(holds), true);
            repairer.finish_edits();
            let made = repairer.edits.take();
            best = self.score(chosen, made, best.as_ref().map(|best| best.score), repairer).or(best);
            if repairer.is_spent() {
                return None;
            } else if best.as_ref().is_some_and(|best| best.score.0 <= flawless) {
                break;
            }
        }
        match best {
            Some(Candidate { truths, world, made, .. }) => {
                self.truths = truths;
                repairer.restore(world);
                repairer.edits.keep(made);
            }
            None => repairer.restore(before),
        }
        Some(())
    }

    /// The repairer's world as a candidate, unless it is no better than the best so far.
    fn score(
        &self,
        chosen: usize,
        made: Made,
        best: Option<Score>,
        repairer: &mut Repairer<'_>,
    ) -> Option<Candidate> {
        made.roots().next()?;
        let (mut truths, mut score) = (self.truths.clone(), (0, made.deletes(), repairer.world.size()));
        let inputs = repairer.world.inputs.len();
        for at in (chosen..truths.len()).chain(0..chosen) {
            let Condition { holds, inputs: read, reads_heap, weight } = &self.conditions[at];
            if made.roots().any(|root| if root < inputs { read.contains(&root) } else { *reads_heap }) {
                truths[at] = repairer.holds(*holds);
            }
            // A repair that misses its aim is the last resort, or a condition that is hard to meet would never be.
            score.0 += if truths[at] {
                0
            } else if at == chosen {
                weight + MISSED
            } else {
                *weight
            };
            if best.is_some_and(|best| best <= score) {
                return None;
            }
        }
        Some(Candidate { score, truths, world: repairer.world.clone(), made })
    }
}

impl Repairer<'_> {
    fn holds(&mut self, condition: Expr) -> bool {
        self.value(&self.parameters.term(condition)).is_some_and(|holds| holds.is_true())
    }
}
