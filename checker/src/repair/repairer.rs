//! The state of a repair.

use passmill_framework::{Name, collect};
use passmill_ir::any::{self, *};
use rustc_hash::FxHashMap;

use super::history::Edits;
use super::terms::{Scope, Term};
use crate::domain::Domain;
use crate::domain::World;
use crate::goals::Goals;
use crate::mutate::Mutator;
use crate::problem::Problem;
use crate::trial::ExternStubs;
use passmill_interpreter::{Machine, Program, Routine, Rules};

/// So many joins can double a collection too often for rules that let it grow without limit.
const MOST_DOUBLINGS: usize = 6;
/// Numbers stay this small, unless the spec's own are larger. Their products then do not overflow.
const MODEST: f64 = 40_000.0;

/// Some, if an edit was made that should help.
pub type Done = Option<()>;

pub struct Repairer<'a> {
    pub(super) domain: &'a Domain,
    pub(super) program: &'a Program,
    pub(super) machine: Machine<'a>,
    /// The code of each expression that has been evaluated, and its free variables.
    pub(super) routines: FxHashMap<Expr, (Vec<Name>, Routine)>,
    pub(super) state: Vec<Name>,
    pub(super) parameter_names: &'a [Name],
    pub(super) parameters: Scope,
    pub(super) random: Mutator<'a>,
    pub(super) largest: f64,
    pub(super) edits: Edits,
    pub world: World,
    /// The work so far, in the units of the interpreter's fuel, and what it may come to.
    pub effort: u64,
    pub most_effort: u64,
}

impl Repairer<'_> {
    pub fn with<R>(
        problem: &Problem,
        domain: &Domain,
        goals: &Goals,
        work: impl FnOnce(&mut Repairer<'_>) -> R,
    ) -> R {
        let code = goals.code();
        let is_single = |xs: Expr| matches!(xs.view(), Comprehension(rows) if matches!(rows.view(), One(_)));
        let doublings =
            |expr: Expr| collect!(expr, any { Join(a, b) if !is_single(a) && !is_single(b) => this }).len();
        let rules = if code.iter().all(|expr| doublings(expr) <= MOST_DOUBLINGS) {
            Rules::Total
        } else {
            Rules::Checked
        };
        let program = Program::new(
            problem.state.iter().map(|(name, ty)| passmill_ir::typed::state(*name, *ty)).collect(),
            rules,
        );
        let externs = ExternStubs::new(domain);
        let answer = |name, arguments: &[_], ty| externs.answer(name, arguments, ty);
        let mut machine = Machine::new(&program);
        machine.externs = Some(&answer);
        let constants = collect!(code, any { Int(n) => n.into(), Long(n) => n as f64, Float(x) => x.into() });
        let parameters = (goals.parameters.iter().zip(problem.state.len()..))
            .fold(Scope::default(), |scope, (name, at)| scope.with(*name, Term::input(at, domain)));
        work(&mut Repairer {
            domain,
            program: &program,
            machine,
            routines: FxHashMap::default(),
            state: problem.state.keys().copied().collect(),
            parameter_names: &goals.parameters,
            parameters,
            random: Mutator::new(domain),
            largest: constants.into_iter().map(|constant: f64| 4.0 * constant.abs()).fold(MODEST, f64::max),
            edits: Edits::default(),
            world: domain.plainest(),
            effort: 0,
            most_effort: 0,
        })
    }

    pub fn is_spent(&self) -> bool {
        self.effort > self.most_effort
    }

    /// Tries the ways, numbered from 0, until one works. Which comes first is random.
    pub(super) fn one_of(&mut self, ways: usize, mut way: impl FnMut(&mut Self, usize) -> Done) -> Done {
        let first = self.random.rng.usize(..ways.max(1));
        (first..ways).chain(0..first).find_map(|at| if self.is_spent() { None } else { way(self, at) })
    }

    pub(super) fn pick<T: Clone>(&mut self, choices: &[T]) -> Option<T> {
        self.random.rng.choice(choices).cloned()
    }
}
