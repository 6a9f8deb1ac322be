//! A function's steps, as a tree.

use smallvec::SmallVec;
use typed_arena::Arena;

use super::program::{Places, Program, StepFacts};

/// Most functions need no more of any list.
pub(super) const USUAL: usize = 28;

/// A step, with a summary of all that it holds.
pub(super) struct Node<'a, P: Program> {
    pub(super) id: usize,
    /// The steps that it holds have the ids up to this.
    pub(super) end: usize,
    pub(super) step: P::Step,
    pub(super) facts: StepFacts<P>,
    pub(super) bodies: Vec<&'a [Node<'a, P>]>,
    pub(super) all_writes: Places,
    pub(super) any_exits: bool,
}

impl<'a, P: Program> Node<'a, P> {
    /// The tree lasts for one function, so it is built in an arena and freed at once.
    pub(super) fn region(
        program: &mut P,
        steps: Vec<P::Step>,
        scratch: &'a Arena<Self>,
        count: &mut usize,
    ) -> &'a [Self] {
        let node = |step| {
            let (id, mut facts) = (*count, program.step(step));
            *count += 1;
            let region = |body| Node::region(program, body, scratch, count);
            let bodies: Vec<_> = std::mem::take(&mut facts.bodies).into_iter().map(region).collect();
            let inner = || bodies.iter().copied().flatten();
            let all_writes = inner().fold(facts.writes, |all, inner| all | inner.all_writes);
            let any_exits = facts.exits || inner().any(|inner| inner.any_exits);
            Node { id, end: *count, step, facts, bodies, all_writes, any_exits }
        };
        scratch.alloc_extend(steps.into_iter().map(node).collect::<SmallVec<[Self; 2]>>())
    }
}
