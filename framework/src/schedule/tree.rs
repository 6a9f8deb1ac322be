//! A function's steps, as a tree.

use typed_arena::Arena;

use super::program::{Locations, Program, StepFacts};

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
    pub(super) all_writes: Locations,
    pub(super) any_exits: bool,
}

impl<'a, P: Program> Node<'a, P> {
    /// The tree lasts for one function, so it is built in an arena and freed at once.
    pub(super) fn region(
        program: &mut P,
        body: P::Step,
        scratch: &'a Arena<Self>,
        count: &mut usize,
    ) -> &'a [Self] {
        match P::steps(body)[..] {
            [] => &[],
            [only] => std::slice::from_ref(scratch.alloc(Node::new(program, only, scratch, count))),
            ref steps => scratch.alloc_extend(Vec::from_iter(
                steps.iter().map(|&step| Node::new(program, step, scratch, count)),
            )),
        }
    }

    #[inline]
    fn new(program: &mut P, step: P::Step, scratch: &'a Arena<Self>, count: &mut usize) -> Self {
        let (id, facts) = (*count, program.step(step));
        *count += 1;
        let (mut all_writes, mut any_exits, mut bodies) =
            (facts.writes, facts.exits, Vec::with_capacity(facts.bodies.len()));
        for &body in &facts.bodies {
            let region = Node::region(program, body, scratch, count);
            for inner in region {
                (all_writes, any_exits) = (all_writes | inner.all_writes, any_exits || inner.any_exits);
            }
            bodies.push(region);
        }
        Node { id, end: *count, step, facts, bodies, all_writes, any_exits }
    }
}
