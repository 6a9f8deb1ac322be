//! The search for a counterexample, in two ways. Short random walks among the worlds that meet the invariants and
//! assumptions find what goes wrong in small ones. Then each way to go wrong is a goal, and a world is repaired
//! until it meets that too, however many rows and links it takes.

use itertools::iproduct;
use passmill_framework::{collect, exists};
use passmill_ir::Keyword;
use passmill_ir::any::{self, Expr};

use super::domain::Domain;
use super::domain::World;
use super::goals::Goals;
use super::mutate::Mutator;
use super::problem::Problem;
use super::repair::{Attempt, Repairer};
use super::trial::{Trial, Verdict};

const STEPS: usize = 60;
const WALKS_FOR_EACH_UNKNOWN: usize = 3;
const MOST_WALKS: usize = 40;
/// The steps that a walk may take to meet the conditions again.
const STEPS_BEFORE_BACKTRACKING: usize = 8;
/// The fuel of all walks. Like the rest, it is counted and not timed, so verdicts repeat.
const EFFORT: u64 = 60_000;
/// For each attempt at a goal, how many repairs it may make for each condition.
const ATTEMPTS: [usize; 6] = [2, 3, 2, 5, 3, 4];
const MOST_ROWS: u64 = 100_000;

pub enum Found {
    Counterexample(World),
    Nothing,
    /// No world met the invariants and assumptions.
    NoCall,
}

pub fn search(problem: &Problem) -> Found {
    let domain = Domain::new(problem);
    let focus = (0..problem.focus).chain(problem.state.len()..domain.inputs.len()).collect();
    Trial::with(problem, &domain, |trial| {
        let mut search =
            Search { domain: &domain, trial, mutator: Mutator::new(&domain), focus, called: false };
        match search.small_worlds().or_else(|| search.toward_goals(problem)) {
            Some(world) => Found::Counterexample(world),
            None if search.called => Found::Nothing,
            None => Found::NoCall,
        }
    })
}

struct Search<'a, 'b> {
    domain: &'a Domain,
    trial: &'a mut Trial<'b>,
    mutator: Mutator<'a>,
    /// The inputs to vary while nothing needs repair.
    focus: Vec<usize>,
    called: bool,
}

impl Search<'_, '_> {
    fn small_worlds(&mut self) -> Option<World> {
        let plainest = self.domain.plainest();
        let walks = (WALKS_FOR_EACH_UNKNOWN * self.domain.breadth()).clamp(1, MOST_WALKS);
        (0..walks).find_map(|walk| {
            let mut start = plainest.clone();
            if walk % 2 == 1 {
                for (val, shape) in start.heap[1..].iter_mut().zip(&self.domain.vals) {
                    *val = self.mutator.draw(*shape);
                }
            }
            self.walk(start)
        })
    }

    fn toward_goals(&mut self, problem: &Problem) -> Option<World> {
        let goals = Goals::of(problem);
        Repairer::with(problem, self.domain, &goals, |repairer| {
            repairer.most_effort = repairing_effort(&goals);
            iproduct!(ATTEMPTS, &goals.goals)
                .find_map(|(repairs, goal)| self.toward(*goal, &goals.conditions, repairs, repairer))
        })
    }

    /// Repairs an empty world until it meets the conditions and the goal.
    fn toward(
        &mut self,
        goal: Expr,
        conditions: &[Expr],
        repairs: usize,
        repairer: &mut Repairer<'_>,
    ) -> Option<World> {
        let mut attempt = Attempt::new(conditions.iter().copied().chain([goal]), repairer)?;
        for _ in 0..=repairs * (conditions.len() + 1) {
            // A world that misses only the goal shows that the method can be called.
            if attempt.first_false().is_none_or(|first| first == conditions.len() && !self.called) {
                let before = self.trial.effort;
                match self.trial.judge(&repairer.world) {
                    Verdict::Fails(_) => return Some(repairer.world.clone()),
                    verdict => self.called |= verdict == Verdict::Holds,
                }
                repairer.effort += self.trial.effort - before;
            }
            attempt.repair(repairer)?;
        }
        None
    }

    fn walk(&mut self, mut next: World) -> Option<World> {
        let (mut here, mut unmet, mut to_repair) = (next.clone(), usize::MAX, None);
        let (mut last_good, mut lost) = (None, 0);
        for _ in 0..STEPS {
            if self.trial.effort > EFFORT {
                break;
            }
            match self.trial.judge(&next) {
                Verdict::Fails(_) => return Some(next),
                Verdict::Holds => (here, unmet, to_repair, self.called) = (next, 0, None, true),
                Verdict::Unmet { count, first } if unmet == 0 && self.mutator.one_in(2) => {
                    last_good = Some(std::mem::replace(&mut here, next));
                    (unmet, to_repair, lost) = (count, Some(first), 0);
                }
                Verdict::Unmet { count, first } if count <= unmet => {
                    (here, unmet, to_repair) = (next, count, Some(first))
                }
                Verdict::Unmet { .. } => {}
            }
            lost += 1;
            if let Some(good) = last_good.take_if(|_| unmet > 0 && lost > STEPS_BEFORE_BACKTRACKING) {
                (here, unmet, to_repair) = (good, 0, None);
            }
            let inputs = to_repair.map_or(&self.focus[..], |condition| self.trial.inputs_of(condition));
            if inputs.is_empty() {
                break;
            }
            let input = *self.mutator.pick(inputs);
            next = here.clone();
            self.mutator.mutate(&mut next.inputs[input], self.domain.inputs[input], &mut next.heap);
        }
        None
    }
}

/// The fuel for all attempts. It grows with the conditions, and with the rows that the spec's constants may call for.
fn repairing_effort(goals: &Goals) -> u64 {
    let code = goals.code();
    let counts = exists!(code, any { Prefix(Keyword::Len | Keyword::Sum, _) => true });
    let sizes = collect!(code, any { Int(n) if counts => u64::from(n.unsigned_abs()) });
    let rows = sizes.into_iter().filter(|size| *size <= MOST_ROWS).max().unwrap_or(0);
    (1_000 * code.len().pow(2) as u64).clamp(12_000, 150_000) + 4_000 * rows.min(40) + 4 * rows
}
