//! Decides where each pure value is computed. Steps keep their order. Equal values that see the same
//! writes become one, which gets a name if it is used twice or moves.
//!
//! A value never moves across a write of what it reads, nor out of a branch. One that can fail also stays
//! below each exit, and inside each loop, since a loop may not run.

mod place;
mod program;
mod rebuild;
mod tree;

use typed_arena::Arena;

pub use program::{Control, Locations, Placement, Program, StepFacts, ValueFacts};
use tree::{Node, USUAL};

/// A body with its values placed, unless they are best as they are.
pub fn schedule<P: Program>(program: &mut P, body: P::Step, placement: Placement) -> Option<P::Step> {
    let scratch = Arena::with_capacity(USUAL);
    let tree = Node::region(program, body, &scratch, &mut 0);
    let classes = place::classes(program, tree, placement);
    rebuild::with_names(program, tree, classes)
}
