//! What the scheduler is told of a program.

use std::ops::BitOr;

use smallvec::SmallVec;

use crate::Branch;

/// Where a value goes, between the first point at which it can be computed and its first use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Placement {
    /// At the first point.
    Early,
    /// At its first use.
    Late,
    /// As late as it can be, but outside the loops that it does not depend on.
    #[default]
    Smart,
}

impl std::str::FromStr for Placement {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Placement, Self::Err> {
        match name {
            "early" => Ok(Placement::Early),
            "late" => Ok(Placement::Late),
            "smart" => Ok(Placement::Smart),
            _ => Err("the policies are early, late and smart"),
        }
    }
}

/// A set of mutable locations. Two locations may share a number, which only keeps values from moving.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Locations(pub u128);

impl Locations {
    pub(super) fn meets(self, other: Locations) -> bool {
        self.0 & other.0 != 0
    }
}

impl BitOr for Locations {
    type Output = Locations;

    fn bitor(self, other: Locations) -> Locations {
        Locations(self.0 | other.0)
    }
}

/// How a step runs its bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Once, as the scope of a variable.
    Always,
    /// One of them, or none.
    Branch,
    /// Any number of times.
    Loop,
    /// Likewise, with the step's own values computed again each time.
    TestedLoop,
}

/// What the scheduler must know of a step. It computes its values, then writes, then runs its bodies.
pub struct StepFacts<P: Program> {
    /// Its own values.
    pub values: SmallVec<[P::Value; 2]>,
    /// What it writes or declares, its bodies aside.
    pub writes: Locations,
    /// Whether it leaves a loop or the function, its bodies aside.
    pub exits: bool,
    /// Its bodies.
    pub bodies: SmallVec<[P::Step; 2]>,
    /// How they run.
    pub control: Control,
}

/// What the scheduler must know of a value, its operands aside.
pub struct ValueFacts<P: Program> {
    /// Its operands.
    pub operands: SmallVec<[P::Value; 3]>,
    /// How many of those, from the first, are always computed.
    pub strict: usize,
    /// What it reads.
    pub reads: Locations,
    /// What it costs. A value that costs less than 2, with its operands, is not worth a name.
    pub cost: u32,
    /// Whether it is safe, or cheap, only where it stands.
    pub can_fail: bool,
    /// Whether it has an effect, so that neither it nor what holds it may move or be shared.
    pub pinned: bool,
}

/// A structured program, as the scheduler sees it.
pub trait Program: Sized {
    /// A statement.
    type Step: Branch;
    /// An expression, with structural equality.
    type Value: Branch;

    /// The steps of a body, in order.
    fn steps(body: Self::Step) -> SmallVec<[Self::Step; 8]>;
    /// Describes a step.
    fn step(&mut self, step: Self::Step) -> StepFacts<Self>;
    /// Describes a value.
    fn value(&mut self, value: Self::Value) -> ValueFacts<Self>;
    /// Whether a variable can hold the value at no cost.
    fn can_name(&self, value: Self::Value) -> bool;
    /// A new variable for a value.
    fn variable(&mut self, value: Self::Value) -> Self::Value;
    /// The steps in order, as one.
    fn sequence(&mut self, steps: Vec<Self::Step>) -> Self::Step;
    /// A step with other bodies, and with the second of each pair for the first in its own values.
    fn rebuild(
        &mut self,
        step: Self::Step,
        names: &[[Self::Value; 2]],
        bodies: Vec<Self::Step>,
    ) -> Self::Step;
    /// Binds a variable around a step. Its value has the second of each pair for the first.
    fn bind(&mut self, named: [Self::Value; 2], names: &[[Self::Value; 2]], rest: Self::Step) -> Self::Step;
}
